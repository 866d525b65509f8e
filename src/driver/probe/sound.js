// Sound, measured as signal at the output, and why an attempt at it made none.

import { noteEffect, signal } from './cause.js';
import { pacers } from './clock.js';
import { capture, hook, hookSetter, installers, native, observe, sleep, stackPositions } from './native.js';
import { scriptText } from './page_text.js';

const AUDIBLE = 0.0005;
/** How long a sound that was just started is given to show at the output. */
const ONSET = 250;

/** @typedef {{ why: () => string | null, stack: string }} Attempt */
/** @type {Attempt[]} */
export const attempts = [];
/** @type {Map<BaseAudioContext, AnalyserNode>} */
const taps = new Map();
/** @type {WeakMap<AudioNode, Set<any>>} */
const connections = new WeakMap();
/** @type {WeakMap<object, string>} Where a gain or a media element was last silenced. */
const silencedAt = new WeakMap();
/** @type {WeakSet<HTMLMediaElement>} Elements whose sound goes through Web Audio. */
const routed = new WeakSet();
/** @type {Map<string, Promise<boolean>>} */
const filesAudible = new Map();
/** @type {Set<HTMLMediaElement>} */
const played = new Set();
const UNPLAYABLE = 'is missing or cannot be played';
/** For how many silent sounds the clock waits in real time. */
const MOST_PACED = 12;
export let listenUntil = 0;
export let timesHeard = 0;
let pacedAttempts = 0;
let mediaPending = 0;

pacers.push(() => timesHeard === 0 && native.now() < listenUntil);

function hear() {
  if (timesHeard++ === 0) signal('heard', '');
}

const samples = new Float32Array(32768);

function readTaps() {
  for (const [context, tap] of taps) {
    if (context.state !== 'running') continue;
    tap.getFloatTimeDomainData(samples);
    if (samples.some((sample) => Math.abs(sample) > AUDIBLE)) hear();
  }
}

/** A tap remembers 0.7 s, so nothing is missed between two readings. */
function keepListening() {
  readTaps();
  native.setTimeout(keepListening, native.now() < listenUntil ? 30 : 300);
}

/** @param {Attempt['why']} why */
function attempt(why) {
  noteEffect('sound-started');
  if (attempts.length < 50) attempts.push({ why, stack: new Error().stack ?? '' });
  if (pacedAttempts++ < MOST_PACED) listenUntil = native.now() + ONSET;
}

/**
 * Why a source's signal does not reach the speakers, with the node that stops it.
 * @param {any} node
 * @param {Set<any>} [seen]
 * @returns {{ why: string, node?: object } | null}
 */
function blockage(node, seen = new Set()) {
  if (node === node.context?.destination) return null;
  if (node.gain?.value === 0 && !('frequency' in node))
    return { why: 'it passes through a gain of zero', node: node.gain };
  const onward = [...(connections.get(node) ?? [])]
    .filter((next) => !seen.has(next) && seen.add(next))
    .map((next) => blockage(next, seen));
  if (onward.includes(null)) return null;
  return onward.find((found) => found?.node) ?? { why: 'its source is not connected to the output' };
}

/** @param {Realm} win */
function tapWebAudio(win) {
  const { connect, disconnect } = win.AudioNode.prototype;
  const isOutput = (/** @type {any} */ node) =>
    node instanceof win.AudioDestinationNode && node.context instanceof win.AudioContext;
  observe(win.AudioNode.prototype, 'connect', (node, [to]) => {
    connections.set(node, (connections.get(node) ?? new Set()).add(to));
    if (!isOutput(to)) return;
    if (taps.size === 0) native.setTimeout(keepListening, 30);
    if (!taps.has(to.context)) taps.set(to.context, new win.AnalyserNode(to.context, { fftSize: samples.length }));
    Reflect.apply(connect, node, [taps.get(to.context)]);
  });
  observe(win.AudioNode.prototype, 'disconnect', (node, [from]) => {
    noteEffect('sound-changed');
    if (isOutput(from) && connections.get(node)?.delete(from))
      Reflect.apply(disconnect, node, [taps.get(from.context)]);
  });
  for (const owner of [win.AudioScheduledSourceNode, win.AudioBufferSourceNode]) {
    observe(owner.prototype, 'start', (source) => {
      // Libraries play one empty sample to unlock audio.
      if (!(source.context instanceof win.AudioContext) || source.buffer?.length <= 1) return;
      attempt(() => {
        if (source.context.state === 'suspended')
          return 'its AudioContext was created before any input and never resumed';
        const found = blockage(source);
        return found && `${found.why}\n${silencedAt.get(found.node ?? source) ?? ''}`;
      });
    });
  }
  observe(win.AudioScheduledSourceNode.prototype, 'stop', () => noteEffect('sound-changed'));
  observe(win.AudioContext.prototype, 'close', () => readTaps());
  for (const name of ['suspend', 'resume', 'close'])
    observe(win.AudioContext.prototype, name, () => noteEffect('sound-changed'));
  observe(win.AudioContext.prototype, 'createMediaElementSource', (_, [media]) => routed.add(media));
  hookSetter(win.AudioParam.prototype, 'value', (param, value) => noteLevel(param, value, value === 0));
  for (const name of ['setValueAtTime', 'linearRampToValueAtTime', 'exponentialRampToValueAtTime', 'setTargetAtTime']) {
    observe(win.AudioParam.prototype, name, (param, [value]) => noteLevel(param, value, value === 0));
  }
}

/**
 * @template T
 * @param {object} owner
 * @param {T} value
 * @param {boolean} silences
 */
function noteLevel(owner, value, silences) {
  noteEffect('sound-changed');
  if (silences) silencedAt.set(owner, new Error().stack ?? '');
  return value;
}

/**
 * A file that cannot be read from here is taken to hold sound.
 * @param {string} url
 */
function isAudible(url) {
  const decode = async () => {
    const response = await native.fetch(url);
    if (Number(response.headers.get('content-length')) > 3e6) return true;
    const sound = await new OfflineAudioContext(1, 1, 22050).decodeAudioData(await response.arrayBuffer());
    return sound.getChannelData(0).some((sample) => Math.abs(sample) > AUDIBLE);
  };
  if (!filesAudible.has(url))
    filesAudible.set(
      url,
      url.startsWith('http') && !url.startsWith(location.origin) ? Promise.resolve(true) : decode().catch(() => true),
    );
  return filesAudible.get(url);
}

/**
 * @param {HTMLMediaElement} media
 * @param {Promise<void>} started
 */
async function followMedia(media, started) {
  if (media.localName === 'video' && media.muted) return;
  let why = /** @type {string | null} */ (null);
  attempt(() => why);
  if (played.size < 50) played.add(media);
  const quiet = media.muted ? 'the audio element is muted' : media.volume === 0 ? 'the volume is zero' : null;
  mediaPending++;
  try {
    await started;
    if (quiet && (media.muted || media.volume === 0)) why = `${quiet}\n${silencedAt.get(media) ?? ''}`;
    else if (!(await isAudible(media.currentSrc)))
      why = `${media.currentSrc.split('/').pop()?.slice(0, 60)} holds only silence`;
    else if (!routed.has(media)) hear();
  } catch (error) {
    const { name } = /** @type {Error} */ (error);
    const file = (media.currentSrc || media.src).split('/').pop()?.slice(0, 60) || 'its file';
    if (name === 'NotAllowedError') why = 'the browser rejected play(), which was called before any input';
    else if (name !== 'AbortError') why = `${file} ${UNPLAYABLE}`;
  }
  mediaPending--;
}

/** @param {Realm} win */
function tapMedia(win) {
  const media = win.HTMLMediaElement.prototype;
  hook(media, 'play', (self, _, proceed) => {
    const started = proceed();
    noteEffect('sound-changed');
    followMedia(self, started);
    return started;
  });
  capture(win, ['playing'], ({ target }) => target.autoplay && followMedia(target, Promise.resolve()));
  for (const name of ['pause', 'load']) observe(media, name, () => noteEffect('sound-changed'));
  for (const name of ['volume', 'muted', 'currentTime', 'playbackRate', 'src']) {
    hookSetter(media, name, (self, value) =>
      noteLevel(self, value, (name === 'muted' && value) || (name === 'volume' && value === 0)),
    );
  }
  // No voice is installed here, so speech is taken at its word.
  observe(win.SpeechSynthesis?.prototype, 'speak', hear);
}

installers.push(tapWebAudio, tapMedia);

/** @param {boolean} patient Whether to wait for a sound that starts late or softly. */
export async function soundReport(patient) {
  const until = native.now() + (patient && attempts.length > 0 ? 1500 : 0);
  for (readTaps(); timesHeard === 0 && native.now() < until + (patient && mediaPending > 0 ? 5000 : 0); readTaps())
    await sleep(30);
  const explained = attempts.map(({ why, stack }) => ({ why: why(), stack })).findLast(({ why }) => why);
  const [why, ...silenced] = (explained?.why ?? '').split('\n');
  return {
    heard: timesHeard > 0,
    attempts: attempts.length,
    why: why || null,
    unplayable: why.endsWith(UNPLAYABLE),
    silencedAt: stackPositions(silenced.join('\n')),
    startedAt: stackPositions((explained ?? attempts.at(-1))?.stack ?? ''),
  };
}

/** After a switch, what kept sound from being heard may be gone, and a fade takes real time. */
export async function listenAfresh() {
  const hadAttempts = attempts.length > 0;
  pacedAttempts = 0;
  for (let waited = 0; hadAttempts && timesHeard === 0 && waited < 600; waited += 50) await sleep(50).then(readTaps);
}

/** Sound that was heard before now no longer counts. */
export function forgetSound() {
  timesHeard = pacedAttempts = 0;
}

/** Whether anything can be heard at this moment. */
export function isSounding() {
  const fromTap = [...taps].some(([context, tap]) => {
    if (context.state === 'running') tap.getFloatTimeDomainData(samples);
    return context.state === 'running' && samples.subarray(-2048).some((sample) => Math.abs(sample) > AUDIBLE);
  });
  return (
    fromTap || [...played].some((media) => !media.paused && !media.muted && media.volume > 0 && !routed.has(media))
  );
}

export async function hasAudioCode() {
  return (
    Boolean(document.querySelector('audio')) ||
    /AudioContext|new Audio\b|\bHowl\b|\bTone\.|\.sound\.|speechSynthesis/.test(await scriptText())
  );
}

/** For play in which sound is not the question, so that the clock need not wait for any. */
export function stopListening() {
  pacedAttempts = MOST_PACED;
}
