// Forms, with or without a form element: their fields, plausible values, and what the page says after.

const TEXT_FIELDS =
  'textarea, input:not([type]), input:is([type=text], [type=email], [type=tel], [type=url], [type=search], [type=password], [type=number])';
const SUBMIT_WORDS =
  /send|submit|subscribe|sign ?(up|in)|log ?in|join|register|add|create|save|post|search|calculate|convert|book|reserve|apply|notify|get |request|^go$|gửi|đăng|thêm|lưu|tìm|đặt/i;
const ASIDE_WORDS =
  /cancel|close|back|reset|clear|delete|remove|forgot|show|hide|copy|cart|google|github|facebook|hủy|huỷ|x[oó][aá]/i;

/** @param {El} el */
function isFillable(el) {
  if (!is(el, FIELDS) || el.disabled || el.readOnly || !isLaidOut(standIn(el))) return false;
  // A trap for robots is hidden from people.
  return !(
    is(el, TEXT_FIELDS) &&
    (styleOf(el).opacity === '0' || within(el, '[aria-hidden=true]') || /honey|bot field|gotcha/.test(markupWords(el)))
  );
}

/**
 * The box that holds a control's fields: its form, or else the nearest ancestor that has any.
 * @param {El} el
 * @returns {El | undefined}
 */
function formOf(el) {
  const form = el.localName === 'form' ? el : (el.form ?? within(el, 'form'));
  if (form) return form;
  const wanted = is(el, FIELDS)
    ? (/** @type {El} */ inner) => is(inner, 'button, [role=button], [type=button], [type=submit]')
    : (/** @type {El} */ inner) => is(inner, TEXT_FIELDS) && !inner.form && isFillable(inner);
  return lineage(el)
    .slice(0, 5)
    .find((around) => around.localName !== 'html' && allElements(around).some(wanted));
}

/** @param {El} form */
function fieldsOf(form) {
  const fields =
    form.localName === 'form'
      ? new Set([...allElements(form), ...document.querySelectorAll(`[form="${CSS.escape(attribute(form, 'id'))}"]`)])
      : allElements(form).filter((el) => !el.form);
  return /** @type {El[]} */ ([...fields]).filter(isFillable);
}

/**
 * @param {El} form
 * @returns {El | undefined}
 */
function submitterOf(form) {
  const owned =
    form.localName === 'form'
      ? allElements().filter((el) => el.form === form || (is(el, 'a, [role=button]') && form.contains(el)))
      : allElements(form).filter((el) => !el.form);
  const buttons = owned.filter(
    (el) =>
      (is(el, 'button, [role=button], input:is([type=submit], [type=button], [type=image])') ||
        isPlaceholderLink(el)) &&
      isLaidOut(el),
  );
  const real = buttons.filter((el) => el.form && /submit|image/.test(el.type));
  const fitting = (/** @type {El} */ el) => SUBMIT_WORDS.test(nameOf(el)) && !ASIDE_WORDS.test(nameOf(el));
  const plain = buttons.filter((el) => !ASIDE_WORDS.test(nameOf(el)) && !el.hasAttribute('aria-haspopup'));
  const lone =
    plain.length === 1 && plain[0].localName !== 'a' && !fieldsOf(form).every(isQuantity) ? plain[0] : undefined;
  return (
    real.find((el) => el.hasAttribute('type')) ?? real.find(fitting) ?? real.at(-1) ?? buttons.find(fitting) ?? lone
  );
}

/** @param {El} el */
function submits(el) {
  const form = formOf(el);
  const isSent = (/** @type {El} */ field) => !isQuantity(field) && !searchesWithout(field, el);
  return Boolean(form && fieldsOf(form).some(isSent) && submitterOf(form) === el);
}

/** @param {El} el */
const isSearchBox = (el) => el.type === 'search' || /^(search|filter|tìm)/i.test(nameOf(el));

/**
 * A search box belongs to no "Add" button that happens to stand beside it.
 * @param {El} field
 * @param {El | undefined} button
 */
const searchesWithout = (field, button) =>
  !field.form && isSearchBox(field) && !(button && /search|go|find|filter|apply|tìm|^\W*$/i.test(nameOf(button)));

/**
 * A field that Enter submits, having no button.
 * @param {El} el
 */
function isLoneField(el) {
  if (!is(el, TEXT_FIELDS) || el.localName === 'textarea' || !isFillable(el)) return false;
  const form = formOf(el);
  const button = form && submitterOf(form);
  if (searchesWithout(el, button)) return true;
  if (button && submits(button) && fieldsOf(/** @type {El} */ (formOf(button))).includes(el)) return false;
  return el.form ? fieldsOf(el.form)[0] === el : handlersOf(el, [...KEYS, ...EDITS]).length > 0;
}

/** @param {El} el */
const hasCaptcha = (el) =>
  (Boolean(el.form) || !is(el, FIELDS)) &&
  Boolean(
    formOf(el)?.querySelector(
      '[class*=captcha i], [id*=captcha i], [name*=captcha i], .cf-turnstile, [data-sitekey], iframe[src*=captcha], [data-netlify-recaptcha]',
    ),
  );

/**
 * The form that a target means; with none named, the one with the most fields.
 * @param {Target} target
 */
function chosenForm(target) {
  if (Object.keys(target).length > 0) {
    const el = locate({ role: 'form', ...target }) ?? locate(target);
    const nearest =
      el &&
      lineage(el)
        .map((around) =>
          around === el && (is(el, FIELDS) || PRESSED_ROLES.test(roleOf(el)))
            ? formOf(el)
            : around.querySelector('form'),
        )
        .find(Boolean);
    return (
      el && {
        form:
          el.localName === 'form'
            ? el
            : is(el, FIELDS) && !el.form && isLoneField(el)
              ? el
              : /** @type {El} */ (nearest ?? formOf(el)),
        named: el,
      }
    );
  }
  const forms = [
    ...new Set(
      allElements()
        .filter(isFillable)
        .map((field) => formOf(field) ?? field),
    ),
  ];
  const [form] = forms.sort((a, b) => fieldsOf(b).length - fieldsOf(a).length);
  return form && { form, named: form };
}

/**
 * @param {Target} target
 */
function planForm(target) {
  const chosen = chosenForm(target);
  if (!chosen?.form) return null;
  const { form, named } = chosen;
  const fields = is(form, FIELDS) ? [form] : fieldsOf(form);
  const button =
    PRESSED_ROLES.test(roleOf(named)) && !is(named, FIELDS) ? named : is(form, FIELDS) ? undefined : submitterOf(form);
  const used = new Set();
  const pickers = is(form, FIELDS)
    ? []
    : allElements(form).filter(
        (el) => is(el, 'button[role=combobox], [role=checkbox][aria-checked=false]') && isLaidOut(el),
      );
  return {
    fields: fields.map((field) => planField(field, used)).filter(Boolean),
    pickers: pickers.map(refer),
    submitter: refer(button ?? fields.find((field) => is(field, TEXT_FIELDS)) ?? form),
    byEnter: !button,
    captcha: hasCaptcha(named),
    reference: refer(form),
    action: form.localName === 'form' ? attribute(form, 'action') : null,
    hostHandles:
      is(form, '[netlify], [data-netlify], [data-static-form-name]') || Boolean(form.querySelector('[name=form-name]')),
    search:
      Boolean(within(form, '[role=search], search')) ||
      fields.some(
        (field) => field.type === 'search' || /search|filter|query|tìm/i.test(`${nameOf(field)} ${markupWords(field)}`),
      ),
    live:
      !button &&
      !named.form &&
      (isSearchBox(named)
        ? handlersOf(named, [...KEYS, ...EDITS, 'focus', 'click']).length > 0 ||
          declaresBehaviour(named) ||
          Boolean(named.list)
        : handlersOf(named, KEYS).length === 0),
    hasFile: allElements(form).some((el) => el.type === 'file'),
  };
}

const REFUSAL =
  /required|invalid|must |at least|please (enter|fill|select|choose|provide|agree|accept|check|complete)|incorrect|wrong|not match|too (short|long)|vui lòng|không hợp lệ|bắt buộc/i;

/**
 * Why the form would not take our values, if it says so.
 * @param {number} reference
 */
function refusalOf(reference) {
  const form = references[reference];
  const fields = form?.isConnected ? [form, ...allElements(form)].filter((el) => is(el, FIELDS)) : [];
  const flagged = fields.find((field) => is(field, '[aria-invalid=true]') || watch.invalid.has(field));
  return flagged
    ? `${nameOf(flagged) || 'a field'} was not accepted`
    : (watch.texts.find((text) => text.length < 200 && REFUSAL.test(text)) ?? null);
}

/** The page's text in blocks, so that what a submission adds can be told apart. */
function textBlocks() {
  return (document.body?.innerText ?? '')
    .split('\n')
    .concat(
      watch.texts,
      allElements().flatMap((el) =>
        shadowOf(el) || el.localName === 'iframe'
          ? allElements(shadowOf(el) ?? el.contentDocument ?? el)
              .filter(isLaidOut)
              .map(ownText)
          : [],
      ),
    )
    .map(oneLine)
    .filter(Boolean)
    .slice(0, 3000)
    .map((text) => clip(text, 500));
}

installers.push((win) => capture(win, ['invalid'], ({ target }) => watch.invalid.add(target)));
