// Values that went wrong on their way to the screen: NaN, undefined and [object Object].

const BROKEN =
  /(?<![\p{L}\p{N}_.'"`“‘-])(NaN|undefined|Invalid Date)(?![\p{L}\p{N}_'"`”’(-])|\[object (Object|Promise)\]/u;
const ABOUT_CODE =
  'code, pre, kbd, samp, var, tt, script, style, noscript, textarea, [class*=code i], [class*=editor i], [contenteditable]';

/** The stack of the code that last wrote a broken value into the page. */
let brokenValueStack = '';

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
  if (/[$€£¥₫]\s?NaN|NaN\s?[%€₫đ]|NaN\W+NaN/.test(text) || (value.startsWith('[') && text.split(' ').length < 4))
    return false;
  const served = () =>
    nativeFetch(location.href, { headers: { accept: 'text/html' } })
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

async function brokenValues() {
  const found = [];
  const [canvas, drawn] = [mainCanvas(), drawnTexts().findLast((text) => BROKEN.test(text))];
  if (canvas && drawn)
    found.push({ value: BROKEN.exec(drawn)?.[0], text: clip(drawn, 160), reference: refer(canvas), place: 'canvas' });
  for (const el of allElements()) {
    const text =
      is(el, 'input') && !is(el, '[type=hidden]') ? el.value : BROKEN.test(el.textContent ?? '') ? ownText(el) : '';
    const [value] = BROKEN.exec(text) ?? [];
    if (!value || text.split(' ').length > 14 || within(el, ABOUT_CODE) || !isLaidOut(el)) continue;
    if (found.length < 10 && !(await isAuthored(text, value)))
      found.push({ value, text: clip(text, 160), reference: refer(el), place: selectorOf(el) });
  }
  return found;
}
