// Choosing moves for blind play.

import { bringIntoView, pointOn } from './aim.js';
import { BROKEN } from './broken.js';
import { drawings, mainCanvas } from './canvas.js';
import { changeCounts } from './changes.js';
import { advance } from './clock.js';
import { isFillable } from './forms.js';
import { pressables } from './game.js';
import { CLICKS, handlersOf, ownHandlers, stageHandlers } from './listeners.js';
import { selectorOf, standIn, withoutNumbers } from './locate.js';
import { TEXT_FIELDS, markupWords, nameOf } from './names.js';
import { native, sleep } from './native.js';
import { pageText } from './page_text.js';
import { isScoreCertain, lastScores, readScore, scoreMoved } from './score.js';
import { attempts, listenUntil, timesHeard } from './sound.js';
import { alikeSiblings } from './traits.js';
import { allElements, boxOf, is, isShown, refer } from './tree.js';
import { setValue } from './values.js';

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

/** Words only order the work: without them, every button gets its turn. */
const START_WORDS =
  /^\W*(start|play|begin|launch|let.?s (go|play)|tap to|click to|go\W*$|easy|normal|1 player|single|continue|resume|next|bắt đầu|chơi|tiếp)/i;
export const RESTART_WORDS = /restart|start over|reset|again|retry|new game|replay|chơi lại|làm lại|ván mới/i;
const SOUND_WORDS = /sound|audio|music|mute|sfx|volume|speaker|âm thanh|nhạc|tiếng|[🔇🔈🔉🔊🎵♪♫]/iu;
const ASIDE_WORDS =
  /pause|quit|exit|stop|menu|settings|options|help|share|save|load|import|export|delete|language|full ?screen|theme|lights|disable|app store|github|tạm dừng/i;

/** @param {El} el */
const soundsLikeSwitch = (el) =>
  SOUND_WORDS.test(`${nameOf(el)} ${markupWords(el)}`) &&
  nameOf(el).length < 25 &&
  !/disable|^play\b/i.test(nameOf(el));
/** @param {El} el */
const isToggle = (el) => is(el, '[type=checkbox], [role=switch], [aria-pressed]');
/** @param {El} el */
export const isAside = (el) =>
  soundsLikeSwitch(el) || ASIDE_WORDS.test(nameOf(el)) || is(el, '[type=checkbox], [role=switch]');

/**
 * Whether it is one of many, as the cells of a board and the answers to a question are.
 * @param {El} el
 */
const isPiece = (el) =>
  is(el, '[type=radio]') || (alikeSiblings(el).length >= 3 && (!el.id || alikeSiblings(el).length >= 6));

/** @type {Map<string, number>} By name, since a menu may be drawn anew each time. */
const timesStarted = new Map();
/** @param {El} el */
const startName = (el) => withoutNumbers(nameOf(el)) || selectorOf(el);

/**
 * The next button that may start the game. Once it has stalled, those that were pressed get another turn.
 * @param {string[]} avoided
 * @param {'likely' | 'untried' | 'any'} which
 */
export function startPoint(avoided, which) {
  const times = (/** @type {El} */ el) => timesStarted.get(startName(el)) ?? 0;
  const isLikely = (/** @type {El} */ el) => START_WORDS.test(nameOf(el)) && !RESTART_WORDS.test(nameOf(el));
  const fits = {
    likely: (/** @type {El} */ el) => isLikely(el) && times(el) === 0,
    untried: (/** @type {El} */ el) => !isPiece(el) && times(el) === 0 && !RESTART_WORDS.test(nameOf(el)),
    any: (/** @type {El} */ el) => !isPiece(el) || isLikely(el) || RESTART_WORDS.test(nameOf(el)),
  }[which];
  const choices = pressables(avoided).filter((el) => isShown(el) && !isAside(el) && fits(el));
  choices.sort((a, b) => times(a) - times(b) || Number(isLikely(b)) - Number(isLikely(a)));
  const empty = choices.length > 0 && allElements().find((el) => is(el, TEXT_FIELDS) && isFillable(el) && !el.value);
  if (empty) setValue(refer(empty), 'Player');
  for (const el of choices) {
    const point = pressPoint(el);
    if (!point) continue;
    timesStarted.set(startName(el), times(el) + 1);
    return point;
  }
  return null;
}

/**
 * The names of the buttons that are no part of the board. A game offers a new one when it is over.
 * @param {string[]} avoided
 */
export const menuNames = (avoided) =>
  pressables(avoided)
    .filter((el) => isShown(el) && !isPiece(el))
    .map(startName);

/**
 * What may switch sound on, the likeliest first.
 * @param {string[]} avoided
 */
export function soundSwitches(avoided) {
  const all = pressables(avoided).filter((el) => !isPiece(el) || soundsLikeSwitch(el));
  const named = all.filter(soundsLikeSwitch);
  return (
    named.length > 0
      ? named
      : [...new Set([...all.filter(isToggle), ...all.filter((el) => timesStarted.has(startName(el)))])]
  )
    .slice(0, 3)
    .map(refer);
}

/**
 * Where to click next: on what has just changed, as a mole does; else on what has been pressed least; else on the canvas.
 * @param {string[]} avoided
 * @param {boolean} byKeys Whether keys play the game, so that its buttons are only its menu.
 */
export function nextPoint(avoided, byKeys) {
  const canvas = mainCanvas();
  const onCanvas =
    canvas &&
    stageHandlers([...CLICKS, 'mousemove', 'pointermove']).length > 0 &&
    handlersOf(canvas, [...CLICKS, 'mousemove', 'pointermove']).length +
      ownHandlers(document, [...CLICKS, 'mousemove']).length +
      ownHandlers(window, [...CLICKS, 'mousemove']).length >
      0;
  const pieces = pressables(avoided).filter(
    (el) =>
      !isAside(el) &&
      !RESTART_WORDS.test(nameOf(el)) &&
      (isPiece(el) ||
        !(
          canvas ||
          byKeys ||
          (timesStarted.has(startName(el)) && START_WORDS.test(nameOf(el)) && !/next|continue/i.test(nameOf(el)))
        )),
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
export async function playOn(ms) {
  for (let left = ms, rounds = 0; left > 0 && rounds < 3; rounds++) left = await advance(left);
  readScore();
  if (attempts.length > 0 && timesHeard === 0) while (native.now() < listenUntil && timesHeard === 0) await sleep(15);
  return {
    showsScore: lastScores.length > 0,
    scored: scoreMoved,
    isCertain: isScoreCertain(),
    heard: timesHeard > 0,
    attempts: attempts.length,
    garbled: BROKEN.test(pageText()),
  };
}
