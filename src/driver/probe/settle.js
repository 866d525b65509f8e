// Waiting until the page has come to rest.

import { mainCanvas } from './canvas.js';
import { currentInput, isCaused } from './cause.js';
import { collectChanges, lastChangeAt } from './changes.js';
import { FRAME, advance, frameCallbacks, now, timers } from './clock.js';
import { native, nextTask, sleep } from './native.js';
import { awaitsResponse, awaitsWorker } from './signals.js';

/** How far ahead each kind of patience follows timers, in milliseconds. */
const HORIZONS = { glance: -1, load: 3000, input: settings.frozen ? 2600 : 1000, 'late-effect': 10000 };
/** A faithful run waits this long in real time, and skips the rest. */
const LONGEST_REAL_WAIT = 2500;
const QUIET = settings.frozen ? 12 : 30;
let playing = false;

/** From now on, long animations are part of a game. */
export function beginPlay() {
  playing = true;
}

/**
 * Ends transitions and entrance animations, whose halfway states are not what a visitor is left with.
 * Endless ones are stopped at their start: drawing them in software costs more than all else.
 */
export function finishAnimations() {
  const roots = [document, ...[...document.querySelectorAll('iframe')].map((frame) => frame.contentDocument)];
  let finished = 0;
  for (const animation of roots.flatMap((root) => root?.getAnimations() ?? [])) {
    const end = animation.effect?.getComputedTiming().endTime;
    if (animation.playState !== 'running' || typeof end !== 'number' || animation.playbackRate === 0) continue;
    // In a game, an animation may be what moves a piece.
    if (playing && end > 1000) continue;
    if (end > 10000) {
      Object.assign(animation, { playbackRate: 0, currentTime: 0 });
    } else {
      animation.finish();
      finished++;
    }
  }
  return finished;
}

export const nextPaint = (limit = 250) =>
  Promise.race([new Promise((resolve) => native.requestFrame(resolve)), sleep(limit)]);

/** @param {keyof typeof HORIZONS} patience */
function awaitedTimer(patience) {
  const awaited = [...timers.values()].filter((timer) => {
    if (timer.delay > HORIZONS[patience] || timer.cause.depth > 2) return false;
    if (patience === 'load')
      return !timer.repeats && timer.cause.input === 0 && timer.due < loadedAt + HORIZONS.load + 500;
    return isCaused(timer.cause) && (!timer.repeats || (timer.ticks === 0 && patience === 'late-effect'));
  });
  return awaited.sort((a, b) => a.due - b.due)[0];
}

let loadedAt = Infinity;
let settleRounds = 0;
let hurriedInput = 0;

/**
 * One round of waiting; true when nothing was left to wait for. The driver watches the network between rounds.
 * @param {keyof typeof HORIZONS} patience
 */
export async function settle(patience) {
  if (patience === 'load') loadedAt = Math.min(loadedAt, now());
  const isReading = () => patience !== 'glance' && awaitsResponse();
  if (isReading()) return sleep(QUIET / 4).then(() => false);
  const began = native.now();
  const timer = awaitedTimer(patience);
  if (timer) {
    const wait = Math.max(timer.due - now(), 0);
    const real = settings.faithful && !settings.frozen && patience !== 'load' && wait <= LONGEST_REAL_WAIT;
    await (real ? sleep(wait + 1) : advance(wait + 1));
    if (++settleRounds % 40 !== 0) return false;
  } else if (mayHurry(patience)) {
    // An animation in script has no end to jump to. One that waits to be in view starts with a real frame.
    hurriedInput = currentInput;
    await nextPaint();
    await nextTask();
    await advance(patience === 'load' ? 2000 : 500, false, 100);
  } else if (settings.frozen && patience !== 'glance') {
    await advance(3 * FRAME);
  }
  if (patience !== 'glance') while (awaitsWorker()) await sleep(QUIET);
  await nextPaint();
  for (let round = 0; round < 4 && finishAnimations() > 0; round++) await nextPaint();
  await nextTask();
  collectChanges();
  while (native.now() - lastChangeAt < QUIET && native.now() - began < 600) await sleep(QUIET / 2);
  return !isReading() && (Boolean(timer) || !(awaitedTimer(patience) || mayHurry(patience)));
}

/** @param {keyof typeof HORIZONS} patience */
const mayHurry = (patience) => hurriedInput !== currentInput && !playing && isAnimating(patience);

/** @param {keyof typeof HORIZONS} patience */
function isAnimating(patience) {
  // jQuery animates on an interval.
  const frames = [
    ...frameCallbacks.values(),
    ...[...timers.values()].filter((timer) => timer.repeats && timer.delay < 50),
  ];
  return patience === 'load'
    ? frames.length > 0 && !mainCanvas()
    : patience === 'input' && frames.some((frame) => isCaused(frame.cause));
}
