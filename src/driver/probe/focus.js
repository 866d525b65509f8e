// What a walk with the Tab key shows: where the focus goes, whether it can be seen, and what it never reaches.

import { bringIntoView } from './aim.js';
import { advance } from './clock.js';
import { kindOf } from './controls.js';
import { openModals } from './cover.js';
import { BUTTONS } from './forms.js';
import { CLICKS, KEYS, handlersOf, ownHandlers, sourceOf, stageHandlers } from './listeners.js';
import { standIn } from './locate.js';
import { TEXT_FIELDS, markupWords, nameOf, roleOf } from './names.js';
import { capture, hash, installers, native } from './native.js';
import { finishAnimations, nextPaint } from './settle.js';
import { controlHandlers, declaresBehaviour, isDisabled, shapeOf } from './traits.js';
import {
  MODALS,
  allElements,
  attribute,
  focused,
  holds,
  is,
  isPinned,
  isShown,
  lineage,
  parentOf,
  refer,
  references,
  styleOf,
  textOf,
  within,
} from './tree.js';

const FOCUSABLE =
  'a[href], button, input:not([type=hidden]), select, textarea, summary, iframe, [tabindex], [contenteditable]';
/** Tab moves among the parts of these without the page seeing it. */
const MANY_PARTS =
  'iframe, audio, video, object, embed, input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week])';

/** @type {(El | null)[]} Where the focus was after each Tab; null is outside the page. */
let tabStops = [];
/** @type {Set<El>} Stops that showed no outline. */
const unmarkedStops = new Set();
/** @type {El | null} What held the focus as the walk began, if only a script can put it there. */
let parked = null;
let walking = false;
let tabsSwallowed = 0;

/** @param {El} el */
function hasOutline(el) {
  const { outlineStyle, outlineWidth, outlineColor } = styleOf(el);
  return outlineStyle !== 'none' && parseFloat(outlineWidth) > 0 && !/, 0\)$/.test(outlineColor);
}

installers.push((win) => {
  capture(win, ['keydown'], (event) => {
    if (walking && event.key === 'Tab') native.setTimeout(() => (tabsSwallowed += Number(event.defaultPrevented)), 0);
  });
});

/** Whether a dialog, menu or list holds the focus, so that what it hides behind itself is rightly hidden. */
export function isInModalWidget() {
  const el = focused();
  const locksPage = openModals(document).length > 0 && styleOf(document.body).pointerEvents === 'none';
  return locksPage || Boolean(el && (within(el, MODALS) || is(el, '[role=combobox][aria-expanded=true]')));
}

/**
 * Whether it is only there to catch the focus and hand it on.
 * @param {El} el
 */
export const isFocusGuard = (el) => !el.hasChildNodes() && is(el, 'span, div') && ownHandlers(el, ['focus']).length > 0;

function noteTabStop() {
  const el = focused();
  const stop = el && !is(el, 'body, html') ? el : null;
  const hasCaret = stop && (is(stop, TEXT_FIELDS) || stop.isContentEditable);
  if (stop && stop !== parked && !is(stop, MANY_PARTS) && !((hasOutline(stop) || hasCaret) && isShown(stop)))
    unmarkedStops.add(stop);
  if (!stop || stop !== tabStops.at(-1) || !is(stop, MANY_PARTS)) tabStops.push(stop);
}

installers.push((win) => capture(win, ['keyup'], (event) => walking && event.key === 'Tab' && noteTabStop()));

export function beginWalk() {
  [walking, tabStops, tabsSwallowed] = [true, [], 0];
  parked = (focused()?.tabIndex ?? 0) < 0 ? focused() : null;
  return allElements().filter(isTabbable).length;
}

/** @param {El} el */
const isTabbable = (el) =>
  is(el, FOCUSABLE) &&
  el.tabIndex >= 0 &&
  !el.disabled &&
  el.checkVisibility({ visibilityProperty: true }) &&
  !within(el, '[inert]');

/** The stops that the focus now goes round, if it has come back to one. */
function currentLoop() {
  const last = tabStops.length - 1;
  const previous = last > 0 ? tabStops.lastIndexOf(tabStops[last], last - 1) : -1;
  return previous < 0 ? null : tabStops.slice(previous + 1);
}

/** `trap` is where the focus goes round without ever leaving the page or reaching the rest of it. */
export function walkState() {
  const loop = currentLoop();
  const stuckOutside = Boolean(loop?.every((stop) => !stop)) && tabsSwallowed >= tabStops.length - 1;
  const inner = /** @type {El[]} */ (loop?.includes(null) ? [] : (loop ?? []));
  const others = allElements().filter(
    (el) => isTabbable(el) && isShown(el) && !inner.includes(el) && !inner.some((stop) => holds(el, stop)),
  );
  const dialog =
    inner.length > 0 &&
    lineage(inner[0]).find(
      (around) => (is(around, MODALS) || isPinned(around)) && inner.every((stop) => holds(around, stop)),
    );
  const hasWayOut = Boolean(
    dialog &&
    inner.some(
      (stop) =>
        is(stop, 'button, a, [role=button], [type=button]') &&
        (controlHandlers(stop).length > 0 || declaresBehaviour(stop) || stop.form || stop.href),
    ),
  );
  const confined =
    others.length > 0 &&
    (stuckOutside || (inner.length > 0 && tabsSwallowed + Number(inner.length === 1) + Number(Boolean(dialog)) > 0));
  return {
    stops: new Set(tabStops.filter(Boolean)).size,
    ended: Boolean(loop),
    trap: confined && !hasWayOut ? refer(inner[0] ?? others[0]) : null,
  };
}

/** One of each shape among the stops that showed no outline. */
export function unmarkedShapes() {
  const byShape = Map.groupBy(
    [...unmarkedStops].filter((el) => el.isConnected),
    (el) => `${shapeOf(el)} ${isShown(el)}`,
  );
  return [...byShape.values()].map((same) => same.slice(0, 20).map(refer));
}

/**
 * How an element and what is near it look, as far as a focus indicator could change that.
 * @param {El} el
 */
function looks(el) {
  const properties = [
    'outline',
    'boxShadow',
    'border',
    'borderBottom',
    'borderLeft',
    'background',
    'color',
    'textDecoration',
    'transform',
    'filter',
    'opacity',
    'fontWeight',
    'fill',
    'width',
    'top',
    'left',
  ];
  const near = [
    ...lineage(el).slice(0, 3),
    ...allElements(el).slice(0, 5),
    el.nextElementSibling,
    ...(el.labels ?? []),
  ].filter(Boolean);
  const read = (/** @type {any} */ style) =>
    properties.map((name) => (name === 'outline' && style.outlineStyle === 'none' ? '' : style[name]));
  return near.map((other) => [undefined, '::before', '::after'].map((pseudo) => read(styleOf(other, pseudo)))).join();
}

/**
 * Moves the focus onto an element or off it, leaving it in view, and says how things then look.
 * @param {number} reference
 * @param {boolean} on
 */
export async function showFocus(reference, on) {
  const el = references[reference];
  if (on) el.focus(/** @type {FocusOptions} */ ({ focusVisible: true }));
  else el.blur();
  if (on) bringIntoView(el);
  await nextPaint();
  await advance(on && !isShown(el) ? 600 : 50);
  finishAnimations();
  return {
    looks: hash(looks(el)),
    shown: isShown(standIn(el)),
    outlined: hasOutline(standIn(el)),
    held: (focused() === el) === on,
  };
}

/**
 * Whether the focus stays on a combobox that moves among this item's list.
 * @param {El} item
 */
function isSteeredFromElsewhere(item) {
  const lists = lineage(item)
    .slice(0, 5)
    .map((around) => attribute(around, 'id'))
    .filter(Boolean);
  const steers = (/** @type {El} */ el) =>
    is(el, '[aria-activedescendant]') || lists.includes(attribute(el, 'aria-controls') || attribute(el, 'aria-owns'));
  return allElements().some(
    (el) => isTabbable(el) && steers(el) && (handlersOf(el, KEYS).length > 0 || is(el, '[role=combobox]')),
  );
}

/**
 * Whether an input is hidden from the keyboard too, so that only its label works it.
 * @param {El} el
 */
function isUnreachableChoice(el) {
  const label = standIn(el);
  if (label === el || el.disabled || el.checkVisibility({ visibilityProperty: true }) || !isShown(label)) return false;
  return (
    ![...lineage(label).slice(0, 3), ...allElements(label)].some(isTabbable) &&
    !allElements(parentOf(label) ?? label).some((other) => is(other, BUTTONS) && el.type === 'file')
  );
}

/** Controls that a click works and no key does, each with the reason. */
export function mouseOnlyControls() {
  const elements = allElements();
  const keyboardCode = new Set(
    elements.filter((el) => is(el, 'a[href], button') && isTabbable(el)).flatMap((el) => ownHandlers(el, CLICKS)),
  );
  const steersByKey = stageHandlers(KEYS).some((fn) => /Arrow|keyCode|\.which|\.code\b/.test(sourceOf(fn)));
  return elements
    .flatMap((el) => {
      if (isUnreachableChoice(el))
        return [{ reference: refer(standIn(el)), focusable: false, name: nameOf(el), shape: shapeOf(standIn(el)) }];
      const kind = is(el, 'a[href], button, input, select, textarea, summary, area') ? null : kindOf(el);
      if (!kind || !isShown(el) || isDisabled(el) || within(el, '[aria-hidden=true]')) return [];
      const handlers = handlersOf(el, CLICKS);
      const looksPressable =
        kind !== 'listener' ||
        styleOf(el).cursor === 'pointer' ||
        (el.hasAttribute('onclick') && textOf(el) && textOf(el).length < 40);
      if (
        handlers.length === 0 ||
        !looksPressable ||
        handlers.some((fn) => keyboardCode.has(fn)) ||
        el.querySelector(FOCUSABLE)
      )
        return [];
      if (isTabbable(el)) {
        const keys =
          lineage(el).some((around) => ownHandlers(around, KEYS).length > 0) ||
          stageHandlers(KEYS).some((fn) => /Enter|13/.test(sourceOf(fn)));
        return keys ? [] : [{ reference: refer(el), focusable: true, name: nameOf(el), shape: shapeOf(el) }];
      }
      // Arrow keys move among the items of a widget, and an on-screen pad only repeats the keyboard.
      const inWidget =
        /^(tab|menuitem\w*|option|radio|treeitem|gridcell)$/.test(roleOf(el)) &&
        (el.hasAttribute('tabindex') || lineage(el).slice(0, 4).some(isTabbable) || isSteeredFromElsewhere(el));
      const isPad =
        steersByKey &&
        (/\b(left|right|up|down|pad|key|arrow|touch|jump|fire)\b/.test(markupWords(el)) || [...nameOf(el)].length <= 2);
      const reachedAbove = lineage(el)
        .slice(1, 4)
        .some((around) => isTabbable(around) && handlersOf(around, KEYS).length > 0);
      const isBackdrop =
        !textOf(el) &&
        /fixed|absolute/.test(styleOf(el).position) &&
        el.offsetWidth * el.offsetHeight > (innerWidth * innerHeight) / 2;
      return inWidget || isPad || reachedAbove || isBackdrop
        ? []
        : [{ reference: refer(el), focusable: false, name: nameOf(el), shape: shapeOf(el) }];
    })
    .slice(0, 60);
}

export const hiddenControls = () =>
  allElements().filter(
    (el) =>
      (is(el, 'a[href], button, [role=button]') || ownHandlers(el, ['click']).length > 0) && !el.checkVisibility(),
  ).length;
