// Small files that fit what a file input accepts, and whether the page puts them to use.

import { enterInput } from './cause.js';
import { EDITS } from './listeners.js';
import { capture, installers, observe, sleep } from './native.js';
import { watch } from './watch.js';

const SAMPLE_NAME = 'thirdbutton-sample';
/** @type {[RegExp, string, string, string?][]} What `accept` may ask for: the file's ending, type and text. */
const SAMPLE_FILES = [
  [/png|image\/\*/, 'png', 'image/png'],
  [/jpe?g/, 'jpg', 'image/jpeg'],
  [/webp/, 'webp', 'image/webp'],
  [/svg/, 'svg', 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"/>'],
  [/txt|text\/(plain|\*)|^$/, 'txt', 'text/plain', 'An automated check of three words\n'],
  [/csv/, 'csv', 'text/csv', 'name,amount\nAmber,42\nBirch,7\n'],
  [/json/, 'json', 'application/json', '[]'],
  [/pdf/, 'pdf', 'application/pdf', '%PDF-1.4\n%%EOF\n'],
];

/** @type {El | null} The input whose chooser the last input opened. */
let chooser = null;

/** @param {string} accept */
async function sampleFile(accept) {
  const [first] = accept.split(',').map((one) => one.trim());
  const guessed = [
    first.replace(/^.*[./]/, '').replace('*', 'bin'),
    first.includes('/') ? first.replace('*', 'mpeg') : '',
    'sample',
  ];
  const [ending, type, text] = /** @type {string[]} */ (
    SAMPLE_FILES.find(([fits]) => fits.test(accept))?.slice(1) ?? guessed
  );
  const picture = new OffscreenCanvas(64, 64);
  picture.getContext('2d')?.fillRect(8, 8, 48, 48);
  return new File([text ?? (await picture.convertToBlob({ type }))], `${SAMPLE_NAME}.${ending}`, { type });
}

/**
 * Chooses a file, and returns its name.
 * @param {El} input
 */
export async function giveFile(input) {
  const [file, transfer] = [await sampleFile(input.accept.toLowerCase()), new DataTransfer()];
  transfer.items.add(file);
  input.files = transfer.files;
  enterInput();
  for (const type of EDITS) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  // Reading a file is no task that the probe can follow.
  await sleep(60);
  return file.name;
}

/** Answers the file chooser, if one is open. */
export async function answerChooser() {
  const input = chooser;
  chooser = null;
  return input && giveFile(input);
}

installers.push((win) => {
  const noteChooser = (/** @type {El} */ el) => el.type === 'file' && (chooser = el);
  capture(win, ['click'], (event) => noteChooser(event.composedPath()[0]));
  observe(win.HTMLElement.prototype, 'click', noteChooser);
  observe(win.HTMLInputElement.prototype, 'showPicker', noteChooser);
  /** @type {(value: any) => boolean} */
  const holdsSample = (value) =>
    value instanceof win.FormData ? [...value.values()].some(holdsSample) : String(value?.name).startsWith(SAMPLE_NAME);
  const noteUse = (/** @type {unknown} */ value) => holdsSample(value) && watch.changes.add('file-used');
  for (const name of ['text', 'arrayBuffer', 'bytes', 'stream', 'slice']) observe(win.Blob.prototype, name, noteUse);
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer', 'readAsBinaryString']) {
    observe(win.FileReader.prototype, name, (_, [file]) => noteUse(file));
  }
  observe(win, 'fetch', (_, [, options]) => noteUse(options?.body));
  observe(win.XMLHttpRequest.prototype, 'send', (_, [body]) => noteUse(body));
});
