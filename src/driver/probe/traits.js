// What one element's markup, state and listeners say about it.

import { CLICKS, EDITS, KEYS, handlersOf, ownHandlers } from './listeners.js';
import { lastingClasses } from './locate.js';
import { FIELDS, markupWords, nameOf, privateOf, roleOf } from './names.js';
import { fold, perPass } from './native.js';
import { attribute, boxOf, fits, is, lineage, ownText, parentOf, styleOf, textOf, within } from './tree.js';
import { watch } from './watch.js';

const DECLARES_BEHAVIOUR =
  /^(data-(bs-)?(toggle|dismiss|slide|action|target|modal|dropdown|collapse)|hx-|x-on|@|wire:|phx-|on:|uk-)/;

/** @param {El} el */
export function isDisabled(el) {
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
export function isCurrent(el) {
  const marked =
    '[aria-current]:not([aria-current=false]), [aria-selected=true], [role*=radio][aria-checked=true], [data-state=active], .active, .selected, .current, .is-active, input[type=radio]:checked';
  const parent = parentOf(el);
  return is(el, marked) || Boolean(parent && parent.childElementCount === 1 && is(parent, marked));
}

/**
 * Whether it is on, if it says so in a way that a screen reader gets too.
 * @param {El} el
 */
export function isOn(el) {
  if (is(el, 'input:is([type=checkbox], [type=radio])')) return el.checked;
  const state = ['checked', 'pressed', 'selected'].map((name) => attribute(el, `aria-${name}`)).find(Boolean);
  return state ? state === 'true' : null;
}

/**
 * Whether it is the control that was pressed last, or was drawn in its place.
 * @param {El} el
 */
export function isPressedAgain(el) {
  const box = el.getBoundingClientRect();
  return el === watch.control || (watch.control?.isConnected === false && watch.place === `${box.x} ${box.y}`);
}

/** @param {El} el */
export function isPlaceholderLink(el) {
  return el.localName === 'a' && /^(#!?|#0|javascript:.*|)$/is.test(attribute(el, 'href').trim());
}

/**
 * A link to a fragment is the links layer's, and one to this very page has nowhere to go.
 * @param {El} el
 */
export const staysHere = (el) =>
  el.pathname === location.pathname && (!/^#!?\//.test(el.hash) || el.hash === (location.hash || '#/'));

/** @param {El} el */
export function looksLikeButton(el) {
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
export const isNotForClicking = (el) =>
  el.hasAttribute('aria-roledescription') ||
  attribute(el, 'draggable') === 'true' ||
  /grab|move|resize|help|text/.test(styleOf(el).cursor) ||
  (/tooltip|\b(info|help|drag|handle)\b/.test(
    `${markupWords(el).replace(/\b(btn|text|bg) (outline )?info/g, '')} ${el.getAttributeNames().join(' ')} ${attribute(el, 'data-bs-toggle')}`,
  ) &&
    textOf(el).length < 3);

/** @param {El} el */
function eventsOf(el) {
  return is(el, FIELDS) ? ['click', ...EDITS, ...KEYS] : roleOf(el) === 'slider' ? [...CLICKS, ...KEYS] : CLICKS;
}

/**
 * The functions that pressing this control should run.
 * @param {El} el
 */
export function controlHandlers(el) {
  const onSubmit = el.form && (el.type === 'submit' || is(el, FIELDS)) ? handlersOf(el.form, ['submit']) : [];
  const action = el.form && privateOf(el.form, '__reactProps$')?.action;
  return [...handlersOf(el, eventsOf(el)), ...onSubmit, ...(typeof action === 'function' ? [action] : [])];
}

/**
 * Whether something other than a listener that we can see may give it behaviour.
 * @param {El} el
 */
export function declaresBehaviour(el) {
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
export function shapeOf(el) {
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
 * @param {string[]} avoided
 */
export function isAvoided(el, avoided) {
  const looksLikeSelector = (/** @type {string} */ rule) => /[#.[>]/.test(rule);
  return avoided.some(
    (rule) =>
      fold(nameOf(el)).includes(fold(rule)) ||
      (looksLikeSelector(rule) && lineage(el).some((around) => fits(around, rule))),
  );
}

/** For each parent, how many of its children have each tag and first class. */
const childKinds = perPass((/** @type {Element} */ parent) => Map.groupBy(parent.children, kindOfChild));
const kindOfChild = (/** @type {Element} */ el) => `${el.localName}.${el.classList[0] ?? ''}`;

/**
 * The siblings that are made like this one, itself included.
 * @param {El} el
 */
export const alikeSiblings = (el) => (el.parentElement && childKinds(el.parentElement).get(kindOfChild(el))) || [el];

/** @param {El} el */
export const isRow = (el) =>
  is(el, 'li, tbody > tr, [role=listitem], [role=row]') ||
  (el.childElementCount > 0 && is(el, 'article, div[class], a[class]') && alikeSiblings(el).length >= 3);

/**
 * The item of a list, a table or a grid of cards that holds the element.
 * @param {El} el
 */
export const rowOf = (el) => lineage(el).slice(0, 7).find(isRow);

/**
 * Whether it stands in a header, a footer or a menu that pages share.
 * @param {El} el
 */
export function isShared(el) {
  const zone = within(el, 'header, nav, footer, [role=banner], [role=navigation], [role=contentinfo]');
  return Boolean(zone && !within(zone, 'main, article'));
}

/**
 * Whether a `#` link is placed as a logo, a menu's first entry or a way back to the top is, which do lead there.
 * @param {El} el
 */
export function leadsToTop(el) {
  const words = `${markupWords(el)} ${markupWords(parentOf(el) ?? el)}`;
  const isFirstIn = (/** @type {El | undefined} */ box) => box?.querySelector('a') === el;
  if (/\b(brand|logo)\b/.test(words) || (isFirstIn(within(el, 'header, nav')) && !within(el, 'li'))) return true;
  if (attribute(el, 'href') !== '#' || el.target) return false;
  const isMenu = within(el, 'header, nav') && !within(el, 'li li');
  const standsAlone = parentOf(el)?.querySelectorAll('a').length === 1 && !rowOf(el) && !looksLikeButton(el);
  return (
    Boolean(isMenu && isFirstIn(within(el, 'ul, ol, nav')) && !looksLikeButton(el)) ||
    /\b(to ?top|scroll ?top)\b|[↑▲⬆]/.test(`${words} ${el.textContent}`) ||
    (standsAlone && boxOf(el).top + scrollY > innerHeight)
  );
}
