// Holding a page still, so that it is judged at rest and the same way on every run.

import { advance, frameCallbacks, heldTime, holdClock, now, resumeClock, timers } from './clock.js';
import { native, nextTask } from './native.js';
import { finishAnimations, nextPaint } from './settle.js';
import { allElements, boxOf, isLaidOut, isShown, refer, shadowOf } from './tree.js';

/** On a busy machine a frame may take this long, and without one nothing notices that it was scrolled to. */
const SLOWEST_FRAME = 1500;

/** Shows what waits to be scrolled to, and ends every animation. The clock stands until `release`. */
export async function holdStill() {
  if (heldTime !== null) return;
  holdClock();
  // A carousel's next turn depends on how long loading took, so slow timers wait.
  const parked = [...timers].filter(([, timer]) => timer.delay > 1000);
  parked.forEach(([id]) => timers.delete(id));
  const [left, top, began] = [scrollX, scrollY, native.now()];
  await runOutAnimations();
  const waiting = allElements().filter(
    (el) =>
      !isShown(el) &&
      el.parentElement &&
      isShown(el.parentElement) &&
      isLaidOut(el) &&
      boxOf(el).top > innerHeight * 0.7,
  );
  for (const el of waiting.slice(0, 40)) {
    if (boxOf(el).top < innerHeight * 0.6) continue;
    el.scrollIntoView({ block: 'center', behavior: 'instant' });
    await nextPaint(SLOWEST_FRAME);
    await nextPaint(SLOWEST_FRAME);
    if (native.now() - began > 7000) break;
  }
  if (waiting.length > 0) scrollTo({ left, top, behavior: 'instant' });
  await runOutAnimations(waiting.length > 0);
  release = () => {
    parked.forEach(([id, timer]) => timers.set(id, timer));
    resumeClock(now());
    release = () => {};
  };
}

/** One animation's end may start the next, through a callback that needs a real frame. */
async function runOutAnimations(justScrolled = false) {
  const isMoving = () => finishAnimations() + timers.size + frameCallbacks.size > 0;
  for (let round = 0; round < 2 && (isMoving() || justScrolled); round++) {
    await nextPaint(SLOWEST_FRAME);
    await nextTask();
    await advance(1200, false, 50);
  }
  finishAnimations();
}

export let release = () => {};

/**
 * The element that axe names by a selector for each frame, or by several for shadow roots.
 * @param {(string | string[])[]} path
 */
export function findByPath(path) {
  let found = /** @type {El | null | undefined} */ (null);
  for (const selector of path.flat())
    found = (found ? (shadowOf(found) ?? found.contentDocument) : document)?.querySelector(selector);
  return found ? refer(found) : null;
}
