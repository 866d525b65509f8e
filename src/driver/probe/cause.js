// The cause of the running task, and signals to the driver.

import { capture, clip, hookSetter, installers, native, nextTask, observe } from './native.js';
import { startWatch, watch } from './watch.js';

/** @type {Cause} */
export const UNPROMPTED = { input: 0, depth: 0 };
export let cause = UNPROMPTED;
export let currentInput = 1;
export let touched = false;
/** @type {(() => void)[]} Each runs before the cause changes. */
export const taskEndings = [];

/**
 * Gives the next input a number and a record of its own.
 * @param {El | null} control
 * @param {boolean} wired
 */
export function nextInput(control, wired) {
  enter(UNPROMPTED);
  currentInput++;
  startWatch(control, wired);
}

/** Marks what follows as the work of an input that the probe itself gives. */
export function enterInput() {
  touched = true;
  enter({ input: currentInput, depth: 0 });
}

/** @param {PageChange} change */
export function noteEffect(change) {
  if (isCaused()) watch.changes.add(change);
}

/** @param {Cause} [of] */
export const isCaused = (of = cause) => of.input === currentInput && (!of.guessed || watch.wired);

/**
 * Marks the start of a task. The cause stays until the next, so that promise callbacks inherit it.
 * @param {Cause} next
 */
export function enter(next) {
  for (const finish of taskEndings) finish();
  cause = next;
  if (isCaused() && !next.guessed) nextTask().then(() => cause === next && enter({ ...next, guessed: true }));
}

/**
 * @param {string} kind
 * @param {unknown} detail
 */
export function signal(kind, detail) {
  native.signal?.(native.stringify({ kind, detail: clip(String(detail), 20000), caused: isCaused() }));
}

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup'];
const ACT_EVENTS = ['click', 'dblclick', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'submit', 'drop'];
const BACKGROUND_EVENTS = [
  'scroll',
  'scrollend',
  'resize',
  'pointermove',
  'pointerover',
  'pointerout',
  'focusout',
  'animationend',
  'animationiteration',
  'transitionend',
  'timeupdate',
  'message',
  'load',
];

installers.push((win) => {
  capture(win, [...PRESS_EVENTS, 'focus', ...ACT_EVENTS], (event) => {
    if (!event.isTrusted || (event.type === 'focus' && !cause.pressing)) return;
    touched = true;
    enter({ input: currentInput, depth: 0, pressing: !ACT_EVENTS.includes(event.type) });
  });
  capture(win, BACKGROUND_EVENTS, (event) => {
    // Focus that a handler moves is part of that handler's work.
    if (event.isTrusted && (event.type !== 'focusout' || cause.pressing))
      enter({ ...UNPROMPTED, pressing: cause.pressing });
  });
  for (const name of ['IntersectionObserver', 'ResizeObserver']) {
    const unprompted = (/** @type {Callback} */ callback) =>
      new Proxy(callback, {
        apply: (original, self, args) => (enter(UNPROMPTED), Reflect.apply(original, self, args)),
      });
    Reflect.set(
      win,
      name,
      new Proxy(Reflect.get(win, name), {
        construct: (original, [callback, ...rest], target) =>
          Reflect.construct(
            original,
            [typeof callback === 'function' ? unprompted(callback) : callback, ...rest],
            target,
          ),
      }),
    );
  }
  followMessages(win);
});

/** Messages posted to ports and not yet delivered; React renders through them. */
let postedCause = UNPROMPTED;
export let messagesPosted = 0;

/** @param {Realm} win */
function followMessages(win) {
  observe(win.MessagePort.prototype, 'postMessage', () => {
    messagesPosted++;
    if (isCaused() || !isCaused(postedCause)) postedCause = cause;
  });
  hookSetter(
    win.MessagePort.prototype,
    'onmessage',
    (port, handler) =>
      handler &&
      ((/** @type {Event} */ event) => {
        enter(postedCause);
        postedCause = UNPROMPTED;
        return handler.call(port, event);
      }),
  );
}
