// What every part of the probe shares: hooks, signals to the driver, and the cause of the running task.

const native = {
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestFrame: window.requestAnimationFrame.bind(window),
  now: performance.now.bind(performance),
  listen: EventTarget.prototype.addEventListener,
  post: MessagePort.prototype.postMessage,
  matches: Element.prototype.matches,
  source: Function.prototype.toString,
  stringify: JSON.stringify,
  /** @type {(json: string) => void} */
  signal: Reflect.get(window, '__thirdbuttonSignal'),
};

/** @type {((win: Realm) => void)[]} Each runs once for every window of this origin. */
const installers = [];

/**
 * Replaces a method, where it exists, with one that gets the original to call.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], proceed: () => any) => any} around
 */
function hook(owner, name, around) {
  if (typeof owner?.[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => around(self, args, () => Reflect.apply(original, self, args)),
  });
}

/**
 * Calls `before` ahead of each call to a method.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[]) => void} before
 */
function observe(owner, name, before) {
  hook(owner, name, (self, args, proceed) => {
    before(self, args);
    return proceed();
  });
}

/**
 * Lets `map` see, and replace, each value that is assigned to a property.
 * @param {any} prototype
 * @param {string} name
 * @param {(self: any, value: any) => any} map
 */
function hookSetter(prototype, name, map) {
  const property = Object.getOwnPropertyDescriptor(prototype, name);
  const original = property?.set;
  if (!original) return;
  Object.defineProperty(prototype, name, {
    ...property,
    set(value) {
      original.call(this, map(this, value));
    },
  });
}

/**
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {(event: any) => void} listener
 */
function capture(target, types, listener) {
  for (const type of types) native.listen.call(target, type, listener, { capture: true, passive: true });
}

/**
 * Why the running task runs. Timers, frames, messages and requests inherit it from the task that started them.
 * @typedef {object} Cause
 * @property {number} input The number of the input that led here, or 0.
 * @property {number} depth How many timers lie between.
 * @property {boolean} [pressing] It began with the button going down or up, not with the click.
 * @property {boolean} [guessed] It is a task that we have no hook for, which merely came next.
 * @property {boolean} [slow] A timer of over a second lies between.
 */

/** @type {Cause} */
const UNPROMPTED = { input: 0, depth: 0 };
let cause = UNPROMPTED;
let currentInput = 1;
let touched = false;

/** @param {Cause} [of] */
const isCaused = (of = cause) => of.input === currentInput && (!of.guessed || watch.wired);

/**
 * Marks the start of a task. The cause stays until the next, so that promise callbacks inherit it.
 * @param {Cause} next
 */
function enter(next) {
  collectChanges();
  cause = next;
  if (isCaused() && !next.guessed) nextTask().then(() => cause === next && enter({ ...next, guessed: true }));
}

/**
 * @param {string} kind
 * @param {unknown} detail
 */
function signal(kind, detail) {
  native.signal?.(native.stringify({ kind, detail: clip(String(detail), 20000), caused: isCaused() }));
}

/**
 * @param {string} text
 * @param {number} limit
 */
const clip = (text, limit) => text.slice(0, limit).toWellFormed();
/** @param {string | null | undefined} text */
const oneLine = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
/** @param {string | null | undefined} text */
const fold = (text) => oneLine(text).normalize('NFC').toLowerCase();
/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => native.setTimeout(resolve, ms));

/** @param {string} text */
function hash(text) {
  let value = 2166136261;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 16777619);
  return value >>> 0;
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
let messagesPosted = 0;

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

const taskChannel = new MessageChannel();
/** @type {(() => void)[]} */
const taskWaiters = [];
taskChannel.port1.onmessage = () => taskWaiters.shift()?.();

/** Lets the tasks that are already queued run. */
function nextTask() {
  return new Promise((resolve) => {
    taskWaiters.push(() => resolve(null));
    Reflect.apply(native.post, taskChannel.port2, [null]);
  });
}
