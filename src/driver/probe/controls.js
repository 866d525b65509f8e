// Everything on the page that looks or acts interactive.

import { bringIntoView } from './aim.js';
import { consentBanner } from './consent.js';
import { coverOf, isShutOut } from './cover.js';
import { BUTTONS, fieldsOf, formOf, hasCaptcha, isLoneField, submits, submittersOf } from './forms.js';
import { hoverHost } from './hover.js';
import { CLICKS, EDITS, KEYS, delegatedSelectors, handlersOf, isRoot, ownHandlers, sourceOf } from './listeners.js';
import { selectorOf, standIn, targetOf } from './locate.js';
import { FIELDS, PRESSED_ROLES, TEXT_FIELDS, markupWords, nameOf, roleOf } from './names.js';
import { clip, hash, oneLine, perPass } from './native.js';
import { isQuantity } from './numbers.js';
import {
  alikeSiblings,
  controlHandlers,
  declaresBehaviour,
  isAvoided,
  isCurrent,
  isDisabled,
  isNotForClicking,
  isOn,
  isPlaceholderLink,
  isPressedAgain,
  isShared,
  leadsToTop,
  looksLikeButton,
  rowOf,
  shapeOf,
  staysHere,
} from './traits.js';
import {
  PRESSABLE,
  allElements,
  attribute,
  byId,
  fits,
  holds,
  is,
  isLaidOut,
  isShown,
  lineage,
  parentOf,
  pathOf,
  styleOf,
  textOf,
  within,
} from './tree.js';
import { anotherValue } from './values.js';

/** Of controls that are made alike, and of all. */
const MOST_ALIKE = 40;
const MOST_CONTROLS = 800;

const delegatedBy = perPass(delegatedSelectors);
const bannerOf = perPass((/** @type {Document} */ _root) => consentBanner());

/**
 * @param {El} el
 * @returns {Kind | null}
 */
function kindOfField(el) {
  if (is(el, '[aria-hidden=true]')) return null;
  if (el.type === 'file') return 'choice';
  const acts = handlersOf(el, ['click', ...EDITS]).length > 0;
  if (
    isQuantity(el) ||
    (el.type === 'number' && el.value && acts && !el.form && !el.readOnly && handlersOf(el, KEYS).length === 0)
  )
    return 'quantity';
  if (isLoneField(el)) return 'form';
  const isChoice =
    is(el, '[type=checkbox], [type=radio]') || (is(el, 'select, [type=range]') && anotherValue(el) !== null);
  const waitsForSubmit = el.form && submittersOf(el.form).buttons.length > 0 && el.type !== 'range';
  return isChoice && (acts || !waitsForSubmit) ? 'choice' : null;
}

/**
 * @param {El} el
 * @returns {Kind | null}
 */
export function kindOf(el) {
  const role = roleOf(el);
  if (is(el, FIELDS)) return kindOfField(el);
  if (role === 'slider') return 'choice';
  if (is(el, 'a[href], area[href]') && !isPlaceholderLink(el)) return 'link';
  if (is(el, 'a[href]') || (PRESSED_ROLES.test(role) && el.localName !== 'option'))
    return submits(el) ? 'form' : 'button';
  const parent = parentOf(el);
  if (
    !parent ||
    !el.checkVisibility() ||
    isRoot(el) ||
    is(
      el,
      'canvas, iframe, video, audio, form, option, dialog, details, svg *, [role=dialog], [role=menu], [role=listbox], [role=tablist], [role=tabpanel]',
    ) ||
    (el.localName === 'label' && (el.control || !(isListenedTo(el) || handlersOf(el, ['dblclick']).length))) ||
    within(
      parent,
      'a[href], button, summary, label, select, [role=button], [role=option], [role^=menuitem], [role=tab]',
    )
  )
    return null;
  const listens = isListenedTo(el);
  const points = styleOf(el).cursor === 'pointer' && styleOf(parent).cursor !== 'pointer';
  if (!listens && !points) return null;
  const holdsControls = el.querySelector(`${PRESSABLE}, [role=slider], [role=option]`);
  if (!holdsControls && /(^| )(btn|button|cta)( |$)/.test(markupWords(el))) return 'button';
  if (points && !holdsControls && looksLikeButton(el)) return 'button';
  if (listens) return holdsControls && !points ? null : 'listener';
  return holdsControls ? null : 'pointer';
}

/** @param {El} el */
const isListenedTo = (el) => ownHandlers(el, [...CLICKS, 'dblclick']).length > 0 || isDelegatedTo(el);

/** @param {El} el */
const isDelegatedTo = (el) =>
  [document, ...lineage(el).slice(1)].some((scope) =>
    delegatedBy(scope).some((selector) => fits(el, selector) && scope.contains(el)),
  );

const hashOf = perPass(hash);
const wiringOf = perPass((/** @type {El} */ el) => {
  const source = controlHandlers(el).map(sourceOf).join();
  return source ? hashOf(source) : 0;
});

/** The lists of three or more items of one kind, each of which says something. */
const listsIn = perPass((/** @type {Document} */ root) =>
  allElements(root).filter((list) => {
    if (list.childElementCount < 3 || within(list, 'nav, footer, select, thead')) return false;
    const items = alikeSiblings(/** @type {El} */ (list.lastElementChild));
    const says = (/** @type {Element} */ item) =>
      !is(item, 'button, a:not(:has(*)), label, p, section') && textOf(item).length > 8 && isLaidOut(item);
    return items.length >= 3 && items.slice(0, 5).every(says);
  }),
);

/**
 * Whether it stands just above a list, with no button between that could put it to use.
 * @param {El} el
 */
function headsList(el) {
  const isAfter = (/** @type {Node} */ first, /** @type {Node} */ second) =>
    first.compareDocumentPosition(second) === Node.DOCUMENT_POSITION_FOLLOWING;
  const list = listsIn(document).find((other) => isAfter(el, other));
  const box =
    list &&
    lineage(el)
      .slice(0, 5)
      .find((around) => around.contains(list));
  if (!list || !box || el.form || within(el, 'li, tr')) return false;
  return !allElements(box).some((other) => is(other, BUTTONS) && isAfter(other, list) && !isShared(other));
}

const holdsKeypad = perPass(
  (/** @type {El} */ box) =>
    [...box.querySelectorAll('button, [onclick]')].filter((key) => /^\d$/.test(oneLine(key.textContent))).length >= 6,
);

/** What sets a row's markup apart from its neighbours'. */
const makeOf = perPass((/** @type {El} */ row) =>
  [row, ...allElements(row)]
    .slice(0, 40)
    .map((el) => `${el.localName}.${el.classList[0] ?? ''} ${el.getAttributeNames()}`)
    .join(),
);

/** @param {El} link */
function opensView(link) {
  const anchor = byId(link, link.hash.slice(1));
  return link.hash.length > 1 && link.pathname === location.pathname && !(anchor && isLaidOut(anchor));
}

/** @param {El} el */
function columnUnder(el) {
  const heading = within(el, 'th');
  const rows = heading ? [...(within(el, 'table')?.querySelectorAll('tbody tr') ?? [])].slice(0, 50) : [];
  return (
    heading && {
      order: attribute(heading, 'aria-sort'),
      values: new Set(rows.map((row) => row.children[heading.cellIndex]?.textContent)).size,
    }
  );
}

/**
 * `Control` in Rust.
 * @param {El} el
 * @param {Kind | null} kind
 */
export function describeControl(el, kind) {
  const listensEverywhere = [window, document, document.body].some(
    (target) => ownHandlers(target, ['click']).length > 0,
  );
  const [face, row, form, banner] = [standIn(el), rowOf(el), formOf(el), bannerOf(document)];
  const host = !isLaidOut(face) && hoverHost(el);
  const fields = kind === 'form' && form && !is(el, FIELDS) ? fieldsOf(form) : [];
  const takesValue = is(el, 'select, [type=range], [role=slider]') || kind === 'quantity';
  return {
    target: targetOf(el),
    hover: host ? targetOf(host) : null,
    kind: kind ?? 'other',
    name: nameOf(el),
    words: markupWords(el),
    shape: shapeOf(el),
    make: hash(
      `${row ? makeOf(row) : ''} ${[...new Set(fields.filter((field) => !within(field, 'li, tr')).map(nameOf))]}`,
    ),
    path: pathOf(el),
    href: kind === 'link' ? el.href : '',
    wiring: wiringOf(el),
    declared: declaresBehaviour(el),
    delegated: listensEverywhere && (el.hasAttribute('id') || Object.keys(el.dataset ?? {}).length > 0),
    doubleClicks: handlersOf(el, ['dblclick']).length > 0,
    shared: isShared(el),
    inBanner: Boolean(banner && holds(banner, el)),
    inRow: Boolean(row),
    current: isCurrent(el) || (kind === 'link' && staysHere(el)),
    leadsToTop: isPlaceholderLink(el) && leadsToTop(el),
    handle: isNotForClicking(el) || (kind === 'listener' && styleOf(el).cursor !== 'pointer'),
    pressedLast: isPressedAgain(el),
    toggles: is(el, '[aria-pressed], [role=switch], [type=checkbox]'),
    on: isOn(el),
    onKeypad: holdsKeypad(lineage(el)[2] ?? el),
    nearFields: kind !== 'form' && Boolean(form),
    optionalFields: fields
      .filter((field) => is(field, TEXT_FIELDS) && !field.required)
      .slice(0, 3)
      .map(targetOf),
    routes: kind === 'link' && opensView(el),
    headsList: is(el, 'select, [type=checkbox]') && headsList(el),
    expanded: el.hasAttribute('aria-expanded') ? attribute(el, 'aria-expanded') === 'true' : null,
    column: columnUnder(el) ?? null,
    disabled: isDisabled(el),
    shutOut: isShutOut(face),
    cover: isShown(face) ? coverOf(face) : null,
    captcha: kind === 'form' && hasCaptcha(el),
    range: el.type === 'range' ? [Number(el.min), Number(el.max || 100)] : null,
    value: takesValue ? anotherValue(el) : null,
    optionText: el.localName === 'select' ? clip(el.selectedOptions[0]?.text ?? '', 80) : null,
  };
}

/**
 * The controls, and how many copies of each were left out.
 * @param {string[]} avoided
 * @param {boolean} [scrolling] Whether to bring each into view, to see what covers it.
 */
export function listControls(avoided, scrolling = false) {
  const found = allElements().flatMap((el) => {
    const kind = kindOf(el);
    return kind && (isLaidOut(standIn(el)) || (kind === 'button' && hoverHost(el))) ? [{ el, kind }] : [];
  });
  const { spared = [], wanted = [] } = Object.groupBy(found, ({ el }) =>
    isAvoided(el, avoided) ? 'spared' : 'wanted',
  );
  const families = Map.groupBy(
    wanted,
    ({ el, kind }) => `${kind} ${shapeOf(el)} ${wiringOf(el)} ${hash(makeOf(rowOf(el) ?? el))}`,
  );
  const mostOf = (/** @type {Kind} */ kind) => (kind === 'link' ? 8 : MOST_ALIKE);
  const kept = new Set([...families.values()].flatMap((family) => family.slice(0, mostOf(family[0].kind))));
  const listed = wanted.filter((entry) => kept.has(entry));
  const controls = listed.slice(0, MOST_CONTROLS).map(({ el, kind }) => describeControl(el, kind));
  if (scrolling) {
    const [left, top] = [scrollX, scrollY];
    const faces = listed.slice(0, 120).map(({ el }) => standIn(el));
    // A box that cuts off its content scrolls for us, though not for a visitor.
    const boxes = [...new Set(faces.flatMap(lineage))].map((el) => ({ el, left: el.scrollLeft, top: el.scrollTop }));
    faces.forEach((face, at) => {
      if (isLaidOut(face) && bringIntoView(face)) controls[at].cover = coverOf(face);
    });
    for (const { el, left, top } of boxes)
      if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: 'instant' });
    scrollTo({ left, top, behavior: 'instant' });
  }
  const isUnlisted = (/** @type {(typeof wanted)[0]} */ entry) => entry.kind !== 'link' && !kept.has(entry);
  return {
    controls,
    avoided: spared.map(({ el }) => nameOf(el) || selectorOf(el)),
    unlisted: wanted.filter(isUnlisted).length + listed.length - controls.length,
  };
}
