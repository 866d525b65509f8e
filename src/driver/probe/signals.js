// What a page does outside its document: requests, sockets, the clipboard and the device.

import { UNPROMPTED, cause, enter, isCaused, signal, touched } from './cause.js';
import { capture, hook, installers, native, observe, oneLine } from './native.js';
import { serialise } from './storage.js';

/** A response or a worker that has not answered in this long is not waited for. */
const LONGEST_WORK = 1500;
/** @type {Set<{ until: number }>} The network can be done with a response before the page has read it. */
const unread = new Set();

export const awaitsResponse = () => [...unread].some(({ until }) => native.now() < until);

/** @param {Realm} win */
function watchRequests(win) {
  const absolute = (/** @type {any} */ url) => URL.parse(String(url?.url ?? url), win.document.baseURI)?.href ?? '';
  /** @type {(self: any, args: any[], proceed: () => Promise<unknown>) => Promise<unknown>} */
  const keepCause = (_self, _args, proceed) => {
    const [from, response] = [cause, { until: native.now() + LONGEST_WORK }];
    unread.add(response);
    return proceed().finally(() => {
      unread.delete(response);
      enter(from);
    });
  };
  hook(win, 'fetch', (self, args, proceed) => {
    signal('request', absolute(args[0]));
    return keepCause(self, args, proceed);
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer']) hook(win.Response.prototype, name, keepCause);
  observe(win.XMLHttpRequest.prototype, 'open', (request, [, url]) => {
    const from = cause;
    signal('request', absolute(url));
    capture(request, ['readystatechange'], () => enter(from));
  });
  observe(win.Navigator.prototype, 'sendBeacon', (_, [url]) => signal('request', absolute(url)));
  // A socket escapes the fence, and would reach the real project behind a throw-away backend.
  win.WebSocket = new Proxy(win.WebSocket, {
    construct(original, [address, ...rest], kind) {
      const isAbsent = settings.absentHosts.some((host) => URL.parse(address)?.hostname.endsWith(`.${host}`));
      return Reflect.construct(original, [isAbsent ? 'wss://absent.invalid/' : address, ...rest], kind);
    },
  });
  const phase = () => (settings.signingIn ? 'signing-in' : sealed ? 'sealed' : touched ? 'touched' : 'untouched');
  guardSockets(win, settings.writable, phase, signal);
  capture(win, ['securitypolicyviolation'], (event) => {
    const { disposition, effectiveDirective, blockedURI } = /** @type {SecurityPolicyViolationEvent} */ (event);
    if (disposition === 'enforce' && effectiveDirective.startsWith('script-src')) signal('forbidden', blockedURI);
  });
}

/** Set once we have pressed something that signs out, pays, or changes or deletes an account. */
let sealed = false;

export function seal() {
  sealed = true;
}

/** @param {Realm} win */
function watchFiles(win) {
  /** @type {WeakMap<Blob, string>} A blob can only be read later, so its text is kept as it is made. */
  const texts = new WeakMap();
  win.Blob = new Proxy(win.Blob, {
    construct(original, args, kind) {
      const [blob, parts] = [Reflect.construct(original, args, kind), Array.isArray(args[0]) ? args[0] : []];
      if (!/script|svg/.test(blob.type)) texts.set(blob, parts.filter((part) => typeof part === 'string').join(''));
      return blob;
    },
  });
  observe(win.URL, 'createObjectURL', (_, [blob]) => texts.get(blob) && signal('file-made', texts.get(blob)));
  /** @param {El} link */
  const noteInline = (link) => {
    const [, text] =
      /^data:(?!image)[^,]*(?<!base64),(.*)/s.exec(link.hasAttribute?.('download') ? link.href : '') ?? [];
    if (text) signal('file-made', new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get('') ?? '');
  };
  // A link that is not in the document sends no event to the window.
  observe(win.HTMLElement.prototype, 'click', (link) => link.isConnected || noteInline(link));
  capture(win, ['click'], (event) => event.composedPath().forEach(noteInline));
}

/** @param {Realm} win */
function watchDevice(win) {
  watchFiles(win);
  observe(win.Clipboard?.prototype, 'writeText', (_, [text]) => signal('clipboard', text));
  observe(win.Clipboard?.prototype, 'write', () => signal('clipboard', ''));
  observe(win.Document.prototype, 'execCommand', (_, [command]) => signal('device', `the ${command} command`));
  hook(win, 'print', () => signal('device', 'printing'));
  hook(win, 'close', () => signal('device', 'closing the window'));
  for (const name of ['back', 'forward', 'go'])
    hook(win.History.prototype, name, (history, _, proceed) => {
      signal('device', 'the history');
      // The blank page that every tab starts on is no part of the site.
      return history.length > 2 ? proceed() : undefined;
    });
  /** @type {[any, string[]][]} */
  const abilities = [
    [win.Element.prototype, ['requestFullscreen', 'requestPointerLock']],
    [win.Document.prototype, ['exitFullscreen']],
    [win.HTMLInputElement.prototype, ['showPicker', 'reportValidity']],
    [win.HTMLVideoElement.prototype, ['requestPictureInPicture']],
    [win.Navigator.prototype, ['share', 'vibrate']],
    [win.Clipboard?.prototype, ['read', 'readText']],
    [win.Geolocation?.prototype, ['getCurrentPosition', 'watchPosition']],
    [win.MediaDevices?.prototype, ['getUserMedia', 'getDisplayMedia']],
    [win.CredentialsContainer?.prototype, ['get', 'create']],
    [win.Notification, ['requestPermission']],
    [win.SpeechSynthesis?.prototype, ['speak', 'cancel', 'pause', 'resume']],
    [Reflect.get(win, 'webkitSpeechRecognition')?.prototype, ['start', 'stop']],
    [win.Worker.prototype, ['terminate']],
    [win.BroadcastChannel.prototype, ['postMessage']],
    [win, ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker']],
  ];
  for (const [owner, names] of abilities) {
    for (const name of names) observe(owner, name, () => isCaused() && signal('device', name));
  }
  // Phones and most desktops can share; without it a working button would look dead.
  if (!('share' in win.navigator)) Reflect.set(win.Navigator.prototype, 'share', async () => signal('device', 'share'));
}

let workAwaitedUntil = 0;

export const awaitsWorker = () => native.now() < workAwaitedUntil;

/**
 * A worker's answer belongs to whatever asked for it.
 * @param {Realm} win
 */
function watchWorkers(win) {
  /** @type {WeakMap<Worker, Cause>} */
  const askers = new WeakMap();
  win.Worker = new Proxy(win.Worker, {
    construct(original, args, target) {
      const worker = Reflect.construct(original, args, target);
      capture(worker, ['message', 'error'], () => {
        workAwaitedUntil = 0;
        enter(askers.get(worker) ?? UNPROMPTED);
      });
      return worker;
    },
  });
  observe(win.Worker.prototype, 'postMessage', (worker, [message]) => {
    askers.set(worker, cause);
    if (!isCaused() || cause.depth > 2) return;
    workAwaitedUntil = native.now() + LONGEST_WORK;
    signal('worker', serialise(message));
  });
}

/**
 * A window with no address shows only what its opener writes into it.
 * @param {Realm} win
 */
function watchPopups(win) {
  hook(win, 'open', (_, [address], proceed) => {
    const popup = proceed();
    if (popup && !address) queueMicrotask(() => signal('popup-text', oneLine(popup.document.body?.innerText)));
    return popup;
  });
}

installers.push(watchRequests, watchDevice, watchWorkers, watchPopups);
