// Values that went wrong on their way to the screen: NaN, undefined and [object Object].

import { drawnTexts, mainCanvas } from './canvas.js';
import { selectorOf } from './locate.js';
import { clip, hookSetter, installers, native, observe, oneLine } from './native.js';
import { scriptText } from './page_text.js';
import { allElements, is, isLaidOut, ownText, refer, within } from './tree.js';

export const BROKEN =
  /(?<![\p{L}\p{N}_.'"`“‘-])(NaN|undefined|Invalid Date)(?![\p{L}\p{N}_'"`”’(-])|\[object (Object|Promise)\]/u;
const ABOUT_CODE =
  'code, pre, kbd, samp, var, tt, script, style, noscript, textarea, [class*=code i], [class*=editor i], [contenteditable]';

/** The stack of the code that last wrote a broken value into the page. */
export let brokenValueStack = '';

installers.push((win) => {
  /** @type {(self: any, value: any) => any} */
  const note = (_, value) => {
    const text = typeof value === 'object' ? Object.prototype.toString.call(value) : String(value);
    if (settings.faithful && BROKEN.test(text)) brokenValueStack = new Error().stack ?? '';
    return value;
  };
  hookSetter(win.Node.prototype, 'textContent', note);
  hookSetter(win.HTMLElement.prototype, 'innerText', note);
  hookSetter(win.Element.prototype, 'innerHTML', note);
  observe(win.CanvasRenderingContext2D.prototype, 'fillText', (context, [text]) => note(context, text));
});

/** @type {Promise<string> | undefined} */
let writtenText;

/**
 * Whether the site's own markup or scripts spell this text out, as prose about NaN does.
 * @param {string} text
 * @param {string} value
 */
async function isAuthored(text, value) {
  // A server that renders pages can put these into markup as well as a script can.
  if (/\p{Sc}\s?NaN|NaN\s?[%đ\p{Sc}]|NaN\W+NaN/u.test(text) || (value.startsWith('[') && text.split(' ').length < 4))
    return false;
  const served = () =>
    native
      .fetch(location.href, { headers: { accept: 'text/html' } })
      .then((response) => response.text())
      .catch(() => '');
  const written = await (writtenText ??= Promise.all([served(), scriptText()]).then((texts) =>
    oneLine(texts.join(' ')),
  ));
  if (!/\p{L}/u.test(text.replace(value, '')))
    return (
      written.includes(`>${text}<`) ||
      (value === 'NaN' && /['"`]NaN['"`]/.test(oneLine([...document.scripts].map((script) => script.text).join(' '))))
    );
  const [phrase] = new RegExp(`([\\p{L}:]+ )?${RegExp.escape(value)}( \\p{L}+)?`, 'u').exec(text) ?? [text];
  return written.includes(phrase === value ? text : phrase);
}

/** The texts that hold such a value, outside code samples. */
function brokenTexts() {
  const [canvas, drawn] = [mainCanvas(), drawnTexts().findLast((text) => BROKEN.test(text))];
  const found = canvas && drawn ? [{ el: /** @type {El} */ (canvas), text: drawn, isDrawn: true }] : [];
  for (const el of allElements()) {
    const text = is(el, 'input:not([type=hidden])') ? el.value : ownText(el);
    if (BROKEN.test(text) && !within(el, ABOUT_CODE) && isLaidOut(el)) found.push({ el, text, isDrawn: false });
  }
  return found.slice(0, 20);
}

export function brokenValues() {
  return Promise.all(
    brokenTexts().map(async ({ el, text, isDrawn }) => {
      const [value = ''] = BROKEN.exec(text) ?? [];
      const [reference, place] = [refer(el), isDrawn ? 'canvas' : selectorOf(el)];
      return { value, text: clip(text, 160), reference, place, authored: !isDrawn && (await isAuthored(text, value)) };
    }),
  );
}
