// Forms, with or without a form element: their fields, and the buttons that submit them.

import { EDITS, KEYS, handlersOf } from './listeners.js';
import { locate, standIn } from './locate.js';
import { FIELDS, PRESSED_ROLES, TEXT_FIELDS, markupWords, roleOf } from './names.js';
import { perPass } from './native.js';
import { isQuantity } from './numbers.js';
import { isPlaceholderLink, rowOf } from './traits.js';
import { allElements, attribute, holds, is, isLaidOut, lineage, styleOf, within } from './tree.js';

export const BUTTONS = 'button, [role=button], input:is([type=submit], [type=button], [type=image])';
/** Lists, boxes and date pickers that are made of buttons. */
export const PICKERS =
  '[role=combobox]:not(select), [aria-haspopup=listbox], form [aria-haspopup=dialog], [role=checkbox], [role=radio]';

/** @param {El} el */
export function isFillable(el) {
  if (!is(el, FIELDS) || el.disabled || el.readOnly || !isLaidOut(standIn(el))) return false;
  if (is(el, '[aria-hidden=true]')) return false;
  // A trap for robots is hidden from people.
  return !(
    is(el, TEXT_FIELDS) &&
    (styleOf(el).opacity === '0' || within(el, '[aria-hidden=true]') || /honey|bot field|gotcha/.test(markupWords(el)))
  );
}

const holdsButton = perPass((/** @type {El} */ box) => allElements(box).some((el) => is(el, BUTTONS)));
const holdsLooseField = perPass((/** @type {El} */ box) =>
  allElements(box).some((el) => is(el, TEXT_FIELDS) && !el.form && isFillable(el)),
);

/**
 * The box that holds a control's fields: its form, or else the nearest ancestor that has any.
 * @param {El} el
 * @returns {El | undefined}
 */
export function formOf(el) {
  const form = el.localName === 'form' ? el : (el.form ?? within(el, 'form'));
  if (form) return form;
  const fits = is(el, FIELDS) ? holdsButton : holdsLooseField;
  return lineage(el)
    .slice(0, 5)
    .find((around) => around.localName !== 'html' && fits(around));
}

export const fieldsOf = perPass((/** @type {El} */ form) => {
  const fields =
    form.localName === 'form'
      ? new Set([...allElements(form), ...document.querySelectorAll(`[form="${CSS.escape(attribute(form, 'id'))}"]`)])
      : allElements(form).filter((el) => !el.form);
  return /** @type {El[]} */ ([...fields]).filter(isFillable);
});

/**
 * The buttons that may submit a form. It is `sure` if the markup names one, or there is no other.
 * @type {(form: El) => { buttons: El[], sure: boolean }}
 */
export const submittersOf = perPass((form) => {
  const isForm = form.localName === 'form';
  const owned = isForm
    ? [...new Set([...allElements(form), ...form.elements])]
    : allElements(form).filter((el) => !el.form);
  const buttons = owned.filter((el) => (is(el, BUTTONS) || isPlaceholderLink(el)) && !is(el, PICKERS) && isLaidOut(el));
  const real = buttons.filter((el) => el.form && /submit|image/.test(el.type));
  const named = real.find((el) => el.hasAttribute('type')) ?? (real.length === 1 ? real[0] : undefined);
  if (named) return { buttons: [named], sure: true };
  const last = fieldsOf(form).findLast((field) => is(field, TEXT_FIELDS));
  const follows = (/** @type {El} */ el) =>
    !last || last.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING;
  const isApart = (/** @type {El} */ el) =>
    Boolean(last && rowOf(el) && is(rowOf(el) ?? el, 'li, tr') && !holds(rowOf(el) ?? el, last));
  const plain = buttons.filter(
    (el) =>
      follows(el) &&
      !isApart(el) &&
      !is(
        el,
        '[type=reset], [aria-haspopup], [aria-pressed], [role=tab], [role=switch], [role^=menuitem], [role=option]',
      ),
  );
  const [first] = plain;
  const together = plain.filter((el) => el.parentNode === first.parentNode);
  const found = real.length > 0 ? real : together.length > 3 ? [] : together;
  return { buttons: found, sure: found.length === 1 && plain.length === 1 && first.localName !== 'a' };
});

/** @param {El} el */
export function submits(el) {
  const form = formOf(el);
  const isSent = (/** @type {El} */ field) =>
    !isQuantity(field) && (Boolean(field.form) || field.type !== 'search' || field.parentNode === el.parentNode);
  return Boolean(form && submittersOf(form).buttons.includes(el) && fieldsOf(form).some(isSent));
}

/**
 * A field that acts by itself: on Enter, or as it is typed into.
 * @param {El} el
 */
export function isLoneField(el) {
  if (!is(el, TEXT_FIELDS) || el.localName === 'textarea' || !isFillable(el)) return false;
  const form = formOf(el);
  const { buttons, sure } = form ? submittersOf(form) : { buttons: [], sure: false };
  const hasButton = buttons.some(
    (button) => submits(button) && fieldsOf(/** @type {El} */ (formOf(button))).includes(el),
  );
  if (el.form) return !hasButton && fieldsOf(el.form)[0] === el;
  if (hasButton) return !sure && handlersOf(el, KEYS).length > 0;
  return el.type === 'search' || handlersOf(el, [...KEYS, ...EDITS]).length > 0;
}

/** @param {El} el */
export const hasCaptcha = (el) =>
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
export function chosenForm(target) {
  if (Object.keys(target).length === 0) {
    const forms = new Set(
      allElements()
        .filter(isFillable)
        .map((field) => formOf(field) ?? field),
    );
    const [form] = [...forms].sort((a, b) => fieldsOf(b).length - fieldsOf(a).length);
    return form && { form, named: form };
  }
  const named = locate({ role: 'form', ...target }) ?? locate(target);
  if (!named) return undefined;
  if (named.localName === 'form' || (is(named, FIELDS) && !named.form && isLoneField(named)))
    return { form: named, named };
  const own = (is(named, FIELDS) || PRESSED_ROLES.test(roleOf(named))) && formOf(named);
  const form =
    own ||
    (lineage(named)
      .map((around) => around.querySelector('form'))
      .find(Boolean) ??
      formOf(named));
  return form && { form: /** @type {El} */ (form), named };
}
