// What canvases show: their pixels, and the text and shapes of their latest frame.

import { isCaused } from './cause.js';
import { now } from './clock.js';
import { markupWords } from './names.js';
import { hash, hook, installers, native, observe } from './native.js';
import { allElements, isLaidOut, shadowOf, styleOf } from './tree.js';
import { watch } from './watch.js';

/** @typedef {{ time: number, texts: string[], shapes: { x: number, y: number, size: number }[] }} Drawing */
/** @type {Map<HTMLCanvasElement, Drawing>} */
export const drawings = new Map();
/** @type {WeakSet<HTMLCanvasElement>} */
const usedCanvases = new WeakSet();
const MOST_DRAWN = 60;

/**
 * Text stays on a canvas until something covers it, so only a full repaint begins a new drawing.
 * @param {CanvasRenderingContext2D} context
 * @param {boolean} [repainted]
 */
function drawingOn({ canvas }, repainted = false) {
  if (isCaused()) watch.drew = true;
  let drawing = drawings.get(canvas);
  if (!drawing || repainted) {
    drawing = { time: now(), texts: [], shapes: [] };
    if (canvas.isConnected) drawings.set(canvas, drawing);
  }
  return drawing;
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} item
 */
function keepLatest(list, item) {
  if (list.push(item) > MOST_DRAWN) list.shift();
}

installers.push((win) => {
  hook(win.HTMLCanvasElement.prototype, 'getContext', (canvas, args, proceed) => {
    usedCanvases.add(canvas);
    // Otherwise a WebGL picture reads as blank once it has been shown.
    if (/webgl/.test(args[0])) args[1] = { ...args[1], preserveDrawingBuffer: true };
    return proceed();
  });
  const context = win.CanvasRenderingContext2D.prototype;
  for (const name of ['fillText', 'strokeText'])
    observe(context, name, (self, [text]) => keepLatest(drawingOn(self).texts, String(text)));
  observe(context, 'arc', (self, [x, y, radius]) => keepLatest(drawingOn(self).shapes, { x, y, size: 2 * radius }));
  for (const name of ['clearRect', 'fillRect']) {
    observe(context, name, (self, [x, y, width, height]) => {
      const whole = width >= self.canvas.width * 0.9 && height >= self.canvas.height * 0.9;
      const drawing = drawingOn(self, whole && (name === 'clearRect' || drawings.get(self.canvas)?.time !== now()));
      if (!whole && name === 'fillRect')
        keepLatest(drawing.shapes, { x: x + width / 2, y: y + height / 2, size: Math.max(width, height) });
    });
  }
  for (const name of ['stroke', 'fill', 'drawImage', 'putImageData']) observe(context, name, (self) => drawingOn(self));
  for (const gl of [win.WebGLRenderingContext, win.WebGL2RenderingContext])
    observe(gl?.prototype, 'clear', () => {
      watch.drew ||= isCaused();
    });
});

const shownCanvases = () =>
  /** @type {(HTMLCanvasElement & El)[]} */ (
    allElements().filter(
      (el) => el.localName === 'canvas' && usedCanvases.has(/** @type {any} */ (el)) && isLaidOut(el),
    )
  );

/** The largest canvas that is more than a backdrop. */
export function mainCanvas() {
  const area = (/** @type {El} */ el) => el.clientWidth * el.clientHeight;
  const isBackdrop = (/** @type {El} */ el) =>
    styleOf(el).pointerEvents === 'none' ||
    Number(styleOf(el).zIndex) < 0 ||
    /\b(particles?|background|bg|confetti|stars?)\b/.test(markupWords(el));
  return shownCanvases()
    .filter((el) => area(el) >= 20000 && !isBackdrop(el))
    .sort((a, b) => area(b) - area(a))[0];
}

export function drawnTexts() {
  return [...drawings]
    .filter(([canvas]) => canvas.isConnected && canvas.checkVisibility())
    .flatMap(([, drawing]) => drawing.texts);
}

/** A number that changes when any canvas's picture does. */
export function canvasHash() {
  let value = 0;
  for (const canvas of shownCanvases()
    .slice(0, 6)
    .filter(({ width, height }) => width > 0 && height > 0)) {
    const copy = new OffscreenCanvas(Math.min(canvas.width, 480), Math.min(canvas.height, 480));
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      copy.getContext('2d', { willReadFrequently: true })
    );
    try {
      context.drawImage(canvas, 0, 0, copy.width, copy.height);
      const pixels = new Uint32Array(context.getImageData(0, 0, copy.width, copy.height).data.buffer);
      // The shift mixes alpha into the low bits; without it, black shapes on a clear canvas hash alike.
      for (let i = 0; i < pixels.length; i++) value = (Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) + pixels[i]) | 0;
    } catch {
      // A picture from another origin makes a canvas unreadable; what was drawn on it must do.
      value ^= hash(native.stringify(drawings.get(canvas)?.shapes ?? []));
    }
  }
  return value;
}

/** A number that changes when the page's markup or any canvas does. */
export function pictureHash() {
  const shadows = allElements().map((el) => shadowOf(el)?.innerHTML ?? el.contentDocument?.body?.innerHTML ?? '');
  return (hash(document.body.outerHTML + shadows.join('')) ^ canvasHash()) >>> 0;
}
