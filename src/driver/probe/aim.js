// Bringing an element under the pointer.

import { UNPROMPTED, enter } from './cause.js';
import { isRoot } from './listeners.js';
import { standIn } from './locate.js';
import {
  PRESSABLE,
  allElements,
  attribute,
  boxOf,
  elementAt,
  holds,
  isShown,
  lineage,
  ownText,
  parentOf,
  references,
  within,
} from './tree.js';

/** @param {El} el */
export function bringIntoView(el) {
  const box = boxOf(el);
  const inView = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
  if (inView && pointOn(el)) return false;
  enter(UNPROMPTED);
  el.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return boxOf(el).top !== box.top || boxOf(el).left !== box.left;
}

/** @param {El} el */
export function samplePoints(el) {
  const boxes = [...el.getClientRects()].slice(0, 3).map((box) => boxOf(el, box));
  return boxes.flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const shares =
      width > 0 && height > 0
        ? [
            [0.5, 0.5],
            [0.2, 0.25],
            [0.8, 0.25],
            [0.2, 0.75],
            [0.8, 0.75],
          ]
        : [];
    return shares.map(([across, down]) => ({
      x: Math.floor(left + width * across),
      y: Math.floor(top + height * down),
    }));
  });
}

/**
 * A point at which a click reaches the element itself, not a control inside it if that can be helped.
 * @param {El} el
 */
export function pointOn(el) {
  let onInnerControl;
  for (const point of samplePoints(el)) {
    const hit = elementAt(point.x, point.y);
    if (!hit || !(holds(el, hit) || within(hit, 'label')?.control === el)) continue;
    const inner = within(hit, PRESSABLE);
    if (!inner || inner === el || !holds(el, inner)) return point;
    onInnerControl ??= point;
  }
  return onInnerControl;
}

/**
 * The attributes of an element and its nearest ancestors, which tell whether a library may own it.
 * @param {El} el
 */
export const markupAround = (el) =>
  lineage(el)
    .slice(0, 3)
    .filter((around) => !isRoot(around))
    .map((around) =>
      around
        .getAttributeNames()
        .map((name) => (name === 'class' ? attribute(around, name) : name))
        .join(' '),
    )
    .join(' ');

/**
 * How much shows beside a control; more after hovering means that it opens a menu or a tip.
 * @param {El} el
 */
export function shownAround(el) {
  const parent = parentOf(el);
  if (!parent || parent.childElementCount > 4 || !isShown(el)) return 0;
  const others = allElements(parent)
    .slice(0, 200)
    .filter((other) => other !== el && ownText(other) && isShown(other));
  return 1 + others.length;
}

/**
 * Draws a frame around an element for a screenshot.
 * @param {number} reference
 */
export function mark(reference) {
  const el = references[reference];
  if (!el?.isConnected) return;
  bringIntoView(standIn(el));
  const box = boxOf(standIn(el));
  const frame = document.createElement('div');
  frame.popover = 'manual';
  frame.style.cssText = `all: initial; position: fixed; left: ${box.left - 6}px; top: ${box.top - 6}px; width: ${box.width + 12}px;
    height: ${box.height + 12}px; border-radius: 6px; box-shadow: 0 0 0 3px #e11d48, 0 0 0 5px #fff; pointer-events: none`;
  document.documentElement.append(frame);
  frame.showPopover();
}
