// What lies over an element and takes its clicks.

import { pointOn, samplePoints } from './aim.js';
import { CLICKS, ownHandlers } from './listeners.js';
import { selectorOf } from './locate.js';
import { markupWords } from './names.js';
import { perPass } from './native.js';
import {
  MODALS,
  PRESSABLE,
  allElements,
  boxOf,
  elementAt,
  holds,
  is,
  isPinned,
  isShown,
  lineage,
  ownText,
  styleOf,
  within,
} from './tree.js';

/**
 * The pseudo-element, with no words of its own, that an element lays over its contents.
 * @param {El} el
 */
const veilOf = (el) =>
  ['::after', '::before'].find((pseudo) => {
    const { content, position, pointerEvents } = styleOf(el, pseudo);
    return /^"\s*"$/.test(content) && position === 'absolute' && pointerEvents !== 'none';
  });

export const openModals = perPass((/** @type {Document} */ root) =>
  allElements(root).filter((el) => is(el, MODALS) && isShown(el)),
);

/** Whether a control in a fixed panel can be clicked, as one above a backdrop can. */
const hasPinnedControl = perPass((/** @type {Document} */ root) =>
  allElements(root).some((el) => is(el, PRESSABLE) && isShown(el) && lineage(el).some(isPinned) && pointOn(el)),
);

const hasLiveControl = perPass((/** @type {Document} */ root) =>
  allElements(root).some((el) => is(el, PRESSABLE) && isShown(el) && !within(el, '[inert]')),
);

const contentsOf = perPass((/** @type {El} */ cover) => {
  const parts = [cover, ...allElements(cover)].filter(isShown);
  return {
    operable: parts.some((part) => is(part, `${PRESSABLE}, iframe`) || ownHandlers(part, CLICKS).length > 0),
    speaks: parts.some((part) => ownText(part) || is(part, 'img, video, canvas, svg')),
  };
});

/**
 * Whether a control with no handler is only the face of the see-through field that is laid over it.
 * @param {El} el
 * @param {El} field
 */
const isFaceOf = (el, field) =>
  is(field, 'input, select') &&
  styleOf(field).opacity === '0' &&
  Boolean(field.parentElement?.contains(el)) &&
  ownHandlers(el, CLICKS).length === 0;

/**
 * Many styles let clicks pass through a disabled button. It takes them again once its form is filled in.
 * @param {El} el
 */
const isOnlyDisabled = (el) => is(el, ':disabled') && styleOf(lineage(el)[1] ?? el).pointerEvents !== 'none';

/**
 * What keeps every click from an element that is in view. `Cover` in Rust.
 * @param {El} el
 */
export function coverOf(el) {
  const inert = within(el, '[inert]');
  if (inert)
    return hasLiveControl(document)
      ? null
      : { kind: 'inert-page', selector: selectorOf(inert), underDialog: openModals(document).length > 0 };
  const [point] = samplePoints(el);
  const hit = point && !pointOn(el) ? elementAt(point.x, point.y) : null;
  if (!hit || isFaceOf(el, hit) || (isOnlyDisabled(el) && holds(hit, el))) return null;
  const line = lineage(el);
  const layer = lineage(hit).findLast((around) => !line.includes(around));
  const scene = {
    faded: line.some(
      (around) => Number(styleOf(around).opacity) < 1 || styleOf(around).backfaceVisibility === 'hidden',
    ),
    underDialog: openModals(document).some((modal) => !line.includes(modal)),
  };
  if (styleOf(el).pointerEvents === 'none') {
    const source = line.findLast((around) => styleOf(around).pointerEvents === 'none');
    const kind =
      source === el ? 'untouchable' : source && is(source, 'html, body') ? 'locked-page' : 'untouchable-part';
    const marked =
      /disabled|active|current|selected|loading/.test(markupWords(el)) || Boolean(layer && within(hit, PRESSABLE));
    return { ...scene, kind, marked, selector: selectorOf(source ?? el) };
  }
  const veil = holds(hit, el) && veilOf(hit);
  if (veil) {
    const marked = /disabled|loading|locked|busy|sold|soon/.test(markupWords(hit)) || is(hit, PRESSABLE);
    return { ...scene, kind: 'veil', marked, selector: selectorOf(hit) + veil };
  }
  const cover =
    lineage(hit).findLast((around) => !line.includes(around) && styleOf(around).position !== 'static') ?? hit;
  const box = boxOf(cover);
  const fillsScreen = box.width * box.height > 0.8 * innerWidth * innerHeight;
  const isTwin = (/** @type {El} */ around) =>
    around.parentNode === layer?.parentNode &&
    Boolean(around.classList[0]) &&
    around.classList[0] === layer.classList[0];
  return {
    ...scene,
    ...contentsOf(cover),
    kind: !isPinned(cover) || fillsScreen ? 'layer' : 'bar',
    selector: selectorOf(cover),
    invisible: Boolean(layer) && !isShown(cover),
    backdrop: isShown(cover) && isPinned(cover) && fillsScreen && hasPinnedControl(document),
    stacked: line.some(isTwin),
  };
}

/** The fixed layer that spans the window, if there is one with controls in it. */
const screenOf = perPass((/** @type {Document} */ _root) => {
  const [top, bottom] = [2, innerHeight - 2].map((y) => lineage(elementAt(2, y)).findLast(isPinned));
  const spans = top && top === bottom && boxOf(top).width > 0.9 * innerWidth && Number(styleOf(top).zIndex) > 0;
  return spans && top.querySelector(PRESSABLE) ? top : undefined;
});

/**
 * Whether a dialog or a panel would have to be put away first, wherever the element is scrolled to.
 * @param {El} el
 */
export function isShutOut(el) {
  const [screen, modal] = [screenOf(document), openModals(document).findLast((other) => is(other, ':modal'))];
  return (
    Boolean(modal && !holds(modal, el)) ||
    (styleOf(el).pointerEvents === 'none' && !isOnlyDisabled(el)) ||
    Boolean(screen && !holds(screen, el) && !lineage(el).some(isPinned))
  );
}
