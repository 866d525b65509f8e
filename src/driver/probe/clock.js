// The page's timers, frames, time and randomness, which can be advanced or frozen so that a run repeats.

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

const FRAME = 16;
/** One advance draws this many frames at most; a longer one spaces them out. */
const MOST_FRAMES = 4000;
/** Real time passes in steps of this length, so that the page goes on answering the driver. */
const LONGEST_PAUSE = 250;

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Map<number, { win: Realm, run: Callback, cause: Cause }>} */
const frameCallbacks = new Map();
let lastTimerId = 0;
let framesRun = 0;
let frameRequested = false;
let clockOffset = 0;
/** @type {number | null} The time, while it stands still. */
let heldTime = settings.frozen ? 0 : null;
let nextFrameAt = FRAME;

const now = () => heldTime ?? native.now() + clockOffset;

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
  if (frameCallbacks.size > 0) framesRun++;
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

/** @type {() => boolean} Whether time must pass at its true pace just now, as it must for a sound to be heard. */
let needsRealTime = () => false;

/**
 * Moves the clock on, running timers and frames in order. Returns the time left if it took too long.
 * @param {number} ms
 * @param {boolean} [paced]
 * @param {number} [frame] The least time between two frames.
 */
async function advance(ms, paced = false, frame = FRAME) {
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
    heldTime = time = Math.min(due, end);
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
function resumeClock(time) {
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
      if (timer && (timer.repeats || timer.cause.depth > 2)) noteEffect('stopped a timer');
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
    if ((frameCallbacks.get(id)?.cause.depth ?? 0) > 2) noteEffect('stopped an animation');
    frameCallbacks.delete(id);
  });
}

/** @param {Realm} win */
function installTime(win) {
  const realDate = win.Date.now;
  const frozenEpoch = Math.floor(realDate() / 60000) * 60000;
  const date = () => Math.floor(settings.frozen ? frozenEpoch + now() : realDate() + now() - native.now());
  hook(win.performance, 'now', now);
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
