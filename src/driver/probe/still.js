// Holding a page still, so that it is judged at rest and the same way on every run.

/** Shows what waits to be scrolled to, and ends every animation. The clock stands until `release`. */
async function holdStill() {
  if (heldTime !== null) return;
  heldTime = now();
  timers.forEach((timer) => native.clearTimeout(timer.handle));
  // A carousel's next turn depends on how long loading took, so slow timers wait.
  const parked = [...timers].filter(([, timer]) => timer.delay > 1000);
  parked.forEach(([id]) => timers.delete(id));
  const [left, top] = [scrollX, scrollY];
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
    await nextPaint();
    await nextPaint();
  }
  if (waiting.length > 0) scrollTo({ left, top, behavior: 'instant' });
  for (let round = 0; round < 2 && (waiting.length > 0 || timers.size + frameCallbacks.size > 0); round++) {
    await nextPaint();
    await advance(1200, false, 50);
    finishAnimations();
  }
  finishAnimations();
  release = () => {
    parked.forEach(([id, timer]) => timers.set(id, timer));
    resumeClock(now());
    release = () => {};
  };
}

let release = () => {};

/**
 * The element that axe names by a selector for each frame, or by several for shadow roots.
 * @param {(string | string[])[]} path
 */
function findByPath(path) {
  let found = /** @type {El | null | undefined} */ (null);
  for (const selector of path.flat())
    found = (found ? (shadowOf(found) ?? found.contentDocument) : document)?.querySelector(selector);
  return found ? refer(found) : null;
}
