// Choosing moves for blind play.

let moveSeed = 1;
/** @type {WeakMap<El, number>} */
const timesPressed = new WeakMap();
/** @type {WeakMap<El, number>} */
const changesWhenSeen = new WeakMap();

/** The player's own dice, apart from the game's. */
const roll = (/** @type {number} */ sides) => (moveSeed = (moveSeed * 48271) % 2147483647) % sides;

/** @param {El | undefined} el */
function pressPoint(el) {
  if (!el) return null;
  timesPressed.set(el, (timesPressed.get(el) ?? 0) + 1);
  bringIntoView(standIn(el));
  return pointOn(standIn(el)) ?? null;
}

/**
 * The control that starts the game, or starts it again once it is over. One that is always there would only undo our play.
 * @param {string[]} avoided
 * @param {boolean} stalled
 */
function startPoint(avoided, stalled) {
  const buttons = pressables(avoided).filter((el) => isShown(el) && !isSoundSwitch(el));
  const starts = (/** @type {El} */ el) =>
    START_WORDS.test(nameOf(el)) && !RESTART_WORDS.test(nameOf(el)) && (stalled || !timesPressed.has(el));
  const choices = buttons.filter((el) => starts(el) || (stalled && RESTART_WORDS.test(nameOf(el))));
  const empty = choices.length > 0 && allElements().find((el) => is(el, TEXT_FIELDS) && isFillable(el) && !el.value);
  if (empty) setValue(refer(empty), 'Player');
  return choices.reduce((/** @type {any} */ point, el) => point ?? pressPoint(el), null);
}

/**
 * Whether pressing it is part of playing.
 * @param {El} el
 */
const isPiece = (el) =>
  !is(el, 'input:not([type=radio])') &&
  !isSoundSwitch(el) &&
  ![RESTART_WORDS, NOT_PLAY_WORDS].some((words) => words.test(nameOf(el)));

/** @param {string[]} avoided */
const restartButton = (avoided) => pressables(avoided).find((el) => RESTART_WORDS.test(nameOf(el)) && isShown(el));

/** @param {string[]} avoided */
const soundSwitches = (avoided) => pressables(avoided).filter(isSoundSwitch).slice(0, 3).map(refer);

/**
 * Where to click next: on what has just changed, as a mole does; else on what has been pressed least; else on the canvas.
 * @param {string[]} avoided
 */
function nextPoint(avoided) {
  const canvas = mainCanvas();
  const onCanvas =
    canvas &&
    stageHandlers([...CLICKS, 'mousemove', 'pointermove']).length > 0 &&
    handlersOf(canvas, [...CLICKS, 'mousemove', 'pointermove']).length +
      ownHandlers(document, [...CLICKS, 'mousemove']).length +
      ownHandlers(window, [...CLICKS, 'mousemove']).length >
      0;
  const pieces = pressables(avoided).filter(
    (el) => isPiece(el) && !(START_WORDS.test(nameOf(el)) && timesPressed.has(el) && canvas),
  );
  if (pieces.length > 0 && (!onCanvas || roll(3) === 0)) {
    const changes = (/** @type {El} */ el) =>
      [el, ...el.children].reduce((sum, part) => sum + (changeCounts.get(part) ?? 0), 0);
    const fresh = pieces.filter((el) => changes(el) !== changesWhenSeen.get(el));
    pieces.forEach((el) => changesWhenSeen.set(el, changes(el)));
    const pool = fresh.length > 0 && roll(2) === 0 ? fresh : pieces;
    const [a, b] = [pool[roll(pool.length)], pool[roll(pool.length)]];
    return pressPoint((timesPressed.get(a) ?? 0) <= (timesPressed.get(b) ?? 0) ? a : b);
  }
  if (!canvas || !onCanvas) return null;
  bringIntoView(canvas);
  const shapes = (drawings.get(canvas)?.shapes ?? []).filter(
    ({ x, y, size }) => x > 0 && y > 0 && x < canvas.width && y < canvas.height && size < canvas.width / 2,
  );
  const shape =
    shapes.length > 0 && roll(3) > 0 ? shapes[roll(shapes.length)] : { x: roll(canvas.width), y: roll(canvas.height) };
  const box = boxOf(canvas);
  return {
    x: Math.floor(box.x + (shape.x / canvas.width) * box.width),
    y: Math.floor(Math.min(box.y + (shape.y / canvas.height) * box.height, innerHeight - 1)),
  };
}

/**
 * Lets the game run on, and says how things stand.
 * @param {number} ms
 */
async function playOn(ms) {
  for (let left = ms, rounds = 0; left > 0 && rounds < 3; rounds++) left = await advance(left);
  readScore();
  if (attempts.length > 0 && timesHeard === 0) while (native.now() < listenUntil && timesHeard === 0) await sleep(15);
  return { showsScore: lastScores.length > 0, scored: scoreMoved, heard: timesHeard > 0, attempts: attempts.length };
}
