// Everything on the page that looks or acts interactive.

const MOST_CONTROLS = 400;
const IRREVERSIBLE =
  /(sign|log)\s*-?(out|off)|\b(delete|close|deactivate|remove)\b.{0,12}\b(account|profile)|^pay\b|\bpay now|place (my |your )?order|(complete|confirm) (purchase|order|payment)|buy now|check ?out|donate|đăng xuất|thanh toán|x[oó][aá] tài khoản/i;
const DONE_WORDS = /^\W*(\w+ed|sent|done|thanks?|following|in (cart|bag|basket))\b|^đã |[✓✔✅]/i;
const DECLARES_BEHAVIOUR =
  /^(data-(bs-)?(toggle|dismiss|slide|action|target|modal|dropdown|collapse)|hx-|x-on|@|wire:|phx-|on:|uk-)/;

/** @param {El} el */
const isIrreversible = (el) =>
  IRREVERSIBLE.test(nameOf(el)) || Boolean(el.form?.querySelector('[autocomplete^=cc-], [name*=cvc i], [name*=cvv i]'));

/** @param {El} el */
function isDisabled(el) {
  if (
    is(el, ':disabled') ||
    within(el, '[aria-disabled=true], [inert], [aria-busy=true]') ||
    el.hasAttribute('disabled')
  )
    return true;
  const byClass = (/** @type {El | null} */ other) =>
    [...(other?.classList ?? [])].some((name) =>
      /(^|[_-])(disabled|locked|cooldown|cooling|unavailable|unaffordable)$/i.test(name),
    );
  return byClass(el) || byClass(parentOf(el)) || styleOf(el).cursor === 'not-allowed';
}

/**
 * Whether it shows the state that it would lead to, as the open tab and the current page do.
 * @param {El} el
 */
function isCurrent(el) {
  const marked =
    '[aria-current]:not([aria-current=false]), [aria-selected=true], [data-state=active], .active, .selected, .current, .is-active, input[type=radio]:checked';
  const parent = parentOf(el);
  return is(el, marked) || Boolean(parent && parent.childElementCount === 1 && is(parent, marked));
}

/**
 * Whether the control just pressed now says that its work is done, as "Added" does.
 * @param {El} el
 */
function saysDone(el) {
  const pressed = watch.control;
  const stem = (/** @type {El} */ other) => fold(nameOf(other)).replace(/^\W+/, '').slice(0, 3);
  const isRedrawn = pressed && !pressed.isConnected && stem(pressed) === stem(el);
  return Boolean(el === pressed || isRedrawn) && DONE_WORDS.test(nameOf(el));
}

/**
 * Whether it is the control that was pressed last, or was drawn in its place.
 * @param {El} el
 */
function isPressedAgain(el) {
  const box = el.getBoundingClientRect();
  return el === watch.control || (watch.control?.isConnected === false && watch.place === `${box.x} ${box.y}`);
}

/** @param {El} el */
function isPlaceholderLink(el) {
  return el.localName === 'a' && /^(#!?|#0|javascript:.*|)$/is.test(attribute(el, 'href').trim());
}

/**
 * A link to a fragment is the links layer's, and one to this very page has nowhere to go.
 * @param {El} el
 */
const staysHere = (el) =>
  el.pathname === location.pathname && (!/^#!?\//.test(el.hash) || el.hash === (location.hash || '#/'));

/**
 * A `#` link does go to the top, which is all that a logo or "Back to top" promises.
 * @param {El} el
 */
function leadsHome(el) {
  const words = `${nameOf(el)} ${markupWords(el)} ${markupWords(parentOf(el) ?? el)}`;
  const isFirstInHeader = within(el, 'header, nav')?.querySelector('a') === el && !within(el, 'li');
  return (
    /\b(brand|logo)\b/i.test(words) ||
    isFirstInHeader ||
    (attribute(el, 'href') === '#' && /\b(to top|top$|home|totop|trang chủ|đầu trang)/i.test(nameOf(el))) ||
    (attribute(el, 'href') === '#' && /\b(back ?to ?top|scroll ?(to ?)?top|to ?top)\b/.test(words))
  );
}

/**
 * @typedef {'button' | 'link' | 'form' | 'choice' | 'quantity' | 'listener' | 'pointer'} Kind
 * @param {El} el
 * @param {ReturnType<typeof delegations>} delegated
 * @returns {Kind | null}
 */
function kindOf(el, delegated) {
  const role = roleOf(el);
  if (is(el, FIELDS)) {
    if (isQuantity(el)) return 'quantity';
    if (isLoneField(el)) return 'form';
    const isChoice =
      is(el, '[type=checkbox], [type=radio]') || (is(el, 'select, [type=range]') && anotherValue(el) !== null);
    const acts = () => !el.form || handlersOf(el, ['click', ...EDITS]).length > 0 || mustShowAtOnce(el);
    return isChoice && acts() ? 'choice' : null;
  }
  if (is(el, 'a[href], area[href]') && !isPlaceholderLink(el)) return 'link';
  if (is(el, 'a[href]') || (PRESSED_ROLES.test(role) && el.localName !== 'option'))
    return submits(el) ? 'form' : 'button';
  const parent = parentOf(el);
  if (
    !parent ||
    isRoot(el) ||
    is(el, 'label, canvas, iframe, video, audio, form, option, dialog, details') ||
    within(parent, 'a[href], button, summary, label, select, [role=button]')
  )
    return null;
  const listens =
    ownHandlers(el, CLICKS).length > 0 ||
    delegated.some(({ scope, selector }) => scope !== el && scope.contains(el) && fits(el, selector));
  if (!el.checkVisibility()) return null;
  const points = styleOf(el).cursor === 'pointer' && styleOf(parent).cursor !== 'pointer';
  if (!listens && !points) return null;
  const holdsControls = el.querySelector(PRESSABLE);
  if (!holdsControls && /(^| )(btn|button|cta)( |$)/.test(markupWords(el))) return 'button';
  if (points && !holdsControls && looksLikeButton(el)) return 'button';
  if (listens) return holdsControls && !points ? null : 'listener';
  return holdsControls ? null : 'pointer';
}

/** @param {El} el */
function looksLikeButton(el) {
  const { backgroundColor, backgroundImage, paddingLeft } = styleOf(el);
  const filled = !/, 0\)$/.test(backgroundColor) || backgroundImage !== 'none';
  return (
    filled &&
    parseFloat(paddingLeft) >= 12 &&
    el.offsetHeight < 70 &&
    el.childElementCount <= 1 &&
    /^.{2,30}$/.test(ownText(el))
  );
}

/**
 * Whether it is there to be dragged, or to show a tip.
 * @param {El} el
 */
const isNotForClicking = (el) =>
  el.hasAttribute('aria-roledescription') ||
  attribute(el, 'draggable') === 'true' ||
  /grab|move|resize|help|text/.test(styleOf(el).cursor) ||
  (/tooltip|\b(info|help|drag|handle)\b/.test(
    `${markupWords(el).replace(/\b(btn|text|bg) (outline )?info/g, '')} ${el.getAttributeNames().join(' ')} ${attribute(el, 'data-bs-toggle')}`,
  ) &&
    textOf(el).length < 3);

/** @param {El} el */
function eventsOf(el) {
  return is(el, FIELDS) ? ['click', ...EDITS, ...KEYS] : CLICKS;
}

/**
 * The functions that pressing this control should run.
 * @param {El} el
 */
function controlHandlers(el) {
  const onSubmit = el.form && (el.type === 'submit' || is(el, FIELDS)) ? handlersOf(el.form, ['submit']) : [];
  const action = el.form && privateOf(el.form, '__reactProps$')?.action;
  return [...handlersOf(el, eventsOf(el)), ...onSubmit, ...(typeof action === 'function' ? [action] : [])];
}

/**
 * Whether something other than a listener that we can see may give it behaviour.
 * @param {El} el
 */
function declaresBehaviour(el) {
  const names = el.getAttributeNames();
  const otherInput = ownHandlers(el, ['dblclick', 'dragstart', 'touchstart', 'mouseenter', 'mouseover']).length > 0;
  return (
    otherInput ||
    is(el, '[type=reset], summary') ||
    Boolean(el.popoverTargetElement ?? el.commandForElement) ||
    names.some((name) => DECLARES_BEHAVIOUR.test(name))
  );
}

/** @param {El} el */
function shapeOf(el) {
  const shape = (/** @type {El | null} */ other) =>
    other
      ? other.localName +
        lastingClasses(other)
          .map((name) => `.${name}`)
          .join('')
      : '';
  return `${shape(parentOf(el))}>${shape(el)}`;
}

/**
 * @param {El} el
 * @param {Kind} kind
 * @param {Entry[]} index
 */
function describeControl(el, kind, index) {
  const handlers = controlHandlers(el);
  const listensEverywhere = [window, document, document.body].some(
    (target) => ownHandlers(target, ['click']).length > 0,
  );
  const host = !isLaidOut(standIn(el)) && hoverHost(el);
  const zone = within(el, 'header, nav, footer, [role=banner], [role=navigation], [role=contentinfo]');
  return {
    target: targetOf(el, index),
    hover: host ? targetOf(host, index) : null,
    kind,
    name: nameOf(el),
    words: markupWords(el),
    shape: shapeOf(el),
    href: kind === 'link' ? attribute(el, 'href') : '',
    wiring: handlers.length > 0 ? hash(handlers.map(sourceOf).join()) : 0,
    declared: declaresBehaviour(el),
    delegated: listensEverywhere && (el.hasAttribute('id') || Object.keys(el.dataset ?? {}).length > 0),
    shared: Boolean(zone && !within(zone, 'main, article')),
    mayRest:
      isCurrent(el) ||
      saysDone(el) ||
      (isPlaceholderLink(el) && leadsHome(el)) ||
      (kind === 'link' && staysHere(el)) ||
      isNotForClicking(el) ||
      (kind === 'listener' && styleOf(el).cursor !== 'pointer'),
    repeated: isPressedAgain(el),
    setsMode: is(el, '[aria-pressed], [role=switch]') || /\bmode\b/i.test(nameOf(el)),
    onKeypad:
      [...(lineage(el)[2] ?? el).querySelectorAll('button, [onclick]')].filter((key) =>
        /^\d$/.test(oneLine(key.textContent)),
      ).length >= 6,
    nearFields: kind !== 'form' && Boolean(formOf(el)),
    disabled: isDisabled(el),
    behind: isBehindSomething(standIn(el)),
    captcha: kind === 'form' && hasCaptcha(el),
    value: is(el, 'select, [type=range]') || kind === 'quantity' ? anotherValue(el) : null,
  };
}

/**
 * Links that simply lead somewhere are the links layer's; a few of each shape are pressed to see that they can be.
 * @param {string[]} avoided
 * @param {boolean} inBanner Whether to list the consent banner's controls rather than the page's.
 */
function controls(avoided, inBanner) {
  const banner = consentBanner();
  if (inBanner && !banner) return { list: [], avoided: [], more: 0 };
  const index = nameIndex();
  const delegated = delegations(index.map(({ el }) => el));
  /** @type {Map<string, number>} */
  const linksByShape = new Map();
  /** @type {[El, Kind][]} */
  const found = [];
  for (const { el } of index) {
    const kind = kindOf(el, delegated);
    if (!kind || Boolean(banner && holds(banner, el)) !== inBanner) continue;
    const seen =
      kind === 'link' && !/\b(cart|basket|bag|check ?out)\b|giỏ/i.test(attribute(el, 'href') + el.textContent)
        ? (linksByShape.get(shapeOf(el)) ?? 0)
        : 0;
    if (seen >= (ownHandlers(el, CLICKS).length > 0 ? 6 : 1)) continue;
    if (!isLaidOut(standIn(el)) && (kind !== 'button' || !hoverHost(el))) continue;
    if (kind === 'link') linksByShape.set(shapeOf(el), seen + 1);
    found.push([el, kind]);
  }
  const spared = found.filter(([el]) => isAvoided(el, avoided));
  const wanted = found.filter((entry) => !spared.includes(entry));
  return {
    list: wanted.slice(0, MOST_CONTROLS).map(([el, kind]) => describeControl(el, kind, index)),
    avoided: spared.map(([el]) => nameOf(el) || selectorOf(el)),
    more: Math.max(wanted.length - MOST_CONTROLS, 0),
  };
}

/**
 * @param {El} el
 * @param {string[]} avoided
 */
function isAvoided(el, avoided) {
  const looksLikeSelector = (/** @type {string} */ rule) => /[#.[>]/.test(rule);
  return avoided.some(
    (rule) =>
      fold(nameOf(el)).includes(fold(rule)) ||
      (looksLikeSelector(rule) && lineage(el).some((around) => fits(around, rule))),
  );
}
