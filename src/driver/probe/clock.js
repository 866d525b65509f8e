// The page's timers, frames, time and randomness, which can be advanced or frozen so that a run repeats.

import { cause, enter, messagesPosted, noteEffect } from './cause.js';
import { hook, installers, native, nextTask, sleep } from './native.js';

/**
 * @typedef {object} Timer
 * @property {Realm} win
 * @property {Callback} run
 * @property {number} delay
 * @property {number} due
 * @property {boolean} repeats
 * @property {number} ticks
 * @property {Cause} cause
 * @property {number} [handle]
 */

export const FRAME = 16;
/** One advance draws this many frames at most; a longer one spaces them out. */
const MOST_FRAMES = 4000;
/** Real time passes in steps of this length, so that the page goes on answering the driver. */
const LONGEST_PAUSE = 250;

/** @type {Map<number, Timer>} */
export const timers = new Map();
/** @type {Map<number, { win: Realm, run: Callback, cause: Cause }>} */
export const frameCallbacks = new Map();
let lastTimerId = 0;
let frameRequested = false;
let clockOffset = 0;
/** @type {number | null} The time, while it stands still. */
export let heldTime = settings.frozen ? 0 : null;
/** How often the page has read a clock that stands still. */
let stillReadings = 0;
let nextFrameAt = FRAME;

export const now = () => heldTime ?? native.now() + clockOffset;

/** A loop that waits for the time to pass must see it pass. */
function readClock() {
  if (heldTime !== null && ++stillReadings > 50000) heldTime += 0.1;
  return now();
}

/** Stops the clock until `resumeClock`. */
export function holdClock() {
  heldTime = now();
  timers.forEach((timer) => native.clearTimeout(timer.handle));
}

/**
 * @param {number} id
 * @param {Timer} timer
 */
function arm(id, timer) {
  native.clearTimeout(timer.handle);
  if (heldTime === null) timer.handle = native.setTimeout(() => fire(id, timer), Math.ceil(timer.due - now()));
}

/**
 * @param {number} id
 * @param {Timer} timer
 */
function fire(id, timer) {
  timer.ticks++;
  if (timer.repeats && !timer.win.closed) {
    timer.due = Math.max(timer.due + Math.max(timer.delay, 4), now());
    arm(id, timer);
  } else {
    timers.delete(id);
  }
  const { cause: from, delay } = timer;
  runTask(timer.win, { ...from, depth: from.depth + timer.ticks, slow: from.slow || delay > 1000 }, timer.run);
}

/**
 * @param {Realm} win
 * @param {Cause} from
 * @param {Callback} run
 */
function runTask(win, from, run) {
  enter(from);
  try {
    if (!win.closed) run();
  } catch (error) {
    win.reportError(error);
  }
}

/** @param {number} time */
function runFrame(time) {
  for (const [id, { win, run, cause: from }] of [...frameCallbacks]) {
    if (frameCallbacks.delete(id)) runTask(win, { ...from, depth: from.depth + 1 }, () => run(time));
  }
}

function requestRealFrame() {
  if (frameRequested || heldTime !== null || frameCallbacks.size === 0) return;
  frameRequested = true;
  native.requestFrame((time) => {
    frameRequested = false;
    if (heldTime === null) runFrame(time + clockOffset);
  });
}

/** @type {(() => boolean)[]} Each says whether time must pass at its true pace just now, as for a sound to be heard. */
export const pacers = [];
const needsRealTime = () => pacers.some((isPacing) => isPacing());

/**
 * Moves the clock on, running timers and frames in order. Returns the time left if it took too long.
 * @param {number} ms
 * @param {boolean} [paced]
 * @param {number} [frame] The least time between two frames.
 */
export async function advance(ms, paced = false, frame = FRAME) {
  const [wasHeld, began] = [heldTime !== null, native.now()];
  let time = (heldTime = now());
  const [end, spacing] = [time + ms, Math.max(frame, ms / MOST_FRAMES)];
  timers.forEach((timer) => native.clearTimeout(timer.handle));
  while (time < end && native.now() - began < 3000) {
    let next = /** @type {[number, Timer] | undefined} */ (undefined);
    for (const entry of timers) if (!next || entry[1].due < next[1].due) next = entry;
    const frameAt = frameCallbacks.size > 0 ? Math.max(nextFrameAt, time) : Infinity;
    const due = Math.max(time, Math.min(next?.[1].due ?? Infinity, frameAt));
    const gap = Math.min(due, end) - time;
    if (gap > LONGEST_PAUSE && (paced || needsRealTime())) {
      await sleep(LONGEST_PAUSE);
      heldTime = time += LONGEST_PAUSE;
      continue;
    }
    if (paced || needsRealTime()) await sleep(gap);
    stillReadings = 0;
    heldTime = time = Math.max(Math.min(due, end), heldTime);
    if (due > end) break;
    const posted = messagesPosted;
    if (next && next[1].due <= frameAt) {
      fire(...next);
    } else {
      nextFrameAt = time + spacing;
      runFrame(time);
    }
    for (let turn = 0; turn < 4; turn++) await null;
    if (messagesPosted !== posted) await nextTask();
    if (time === end && [...timers.values()].some((timer) => timer.due <= end)) time -= 1e-6;
  }
  if (!wasHeld) resumeClock(time);
  await nextTask();
  return Math.floor(end - time);
}

/** @param {number} time */
export function resumeClock(time) {
  [clockOffset, heldTime] = [time - native.now(), null];
  timers.forEach((timer, id) => arm(id, timer));
  requestRealFrame();
}

/** @param {Realm} win */
function installTimers(win) {
  for (const name of ['setTimeout', 'setInterval']) {
    hook(win, name, (_, [handler, wait, ...args]) => {
      // Browsers slow nested timers too; without that a chain of them would never let time pass.
      const delay = Math.max(Number(wait) || 0, cause.depth > 4 ? 4 : 0);
      const run = typeof handler === 'function' ? () => handler.apply(win, args) : () => win.eval(String(handler));
      const timer = { win, run, delay, due: now() + delay, repeats: name === 'setInterval', ticks: 0, cause };
      timers.set(++lastTimerId, timer);
      arm(lastTimerId, timer);
      return lastTimerId;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(win, name, (_, [id]) => {
      const timer = timers.get(Number(id));
      if (timer && (timer.repeats || timer.cause.depth > 2)) noteEffect('motion');
      native.clearTimeout(timer?.handle);
      timers.delete(Number(id));
    });
  }
  hook(win, 'requestAnimationFrame', (_, [run]) => {
    frameCallbacks.set(++lastTimerId, { win, run, cause });
    requestRealFrame();
    return lastTimerId;
  });
  hook(win, 'cancelAnimationFrame', (_, [id]) => {
    if ((frameCallbacks.get(id)?.cause.depth ?? 0) > 2) noteEffect('motion');
    frameCallbacks.delete(id);
  });
}

/** A window's name outlasts its document, and so keeps a stepped clock from going back on a reload. */
const frozenEpoch = Number(/^clock (\d+)$/.exec(window.name)?.[1] ?? settings.epoch);

export function handClockOn() {
  if (settings.frozen && /^(clock \d+)?$/.test(window.name))
    window.name = `clock ${Math.floor(frozenEpoch + now()) + 1000}`;
}

/** @param {Realm} win */
function storedLength(win) {
  try {
    return native.stringify(win.localStorage).length;
  } catch {
    return 0;
  }
}

/** @param {Realm} win */
function installTime(win) {
  const realDate = win.Date.now;
  const date = () => Math.floor(settings.frozen ? frozenEpoch + readClock() : realDate() + readClock() - native.now());
  hook(win.performance, 'now', readClock);
  hook(win.Date, 'now', date);
  win.Date = new Proxy(win.Date, {
    construct: (original, args, target) => Reflect.construct(original, args.length > 0 ? args : [date()], target),
  });
  win.Date.prototype.constructor = win.Date;
  // Stored data moves the seed, or ids made after a reload would repeat those already saved.
  let seed = 0x3b0770 + storedLength(win);
  win.Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

installers.push(installTimers, installTime);
