// Numbers on the page: totals and their quantities, and values that went wrong on their way to the screen.

const NUMBER = /-?\d(?:[\d.,]*\d)?/;
const MONEY = /[$€£¥₫₹₩]|\d\s?(đ|vnd|usd|eur|kr|zł)(?!\p{L})|\d[.,]\d\d(?!\d)/iu;
const TOTAL =
  /^((order|cart|grand|estimated|your|bag|basket|final|monthly) )?(sub-? ?total|total|tổng|thành tiền|tạm tính|summe|gesamt)( (price|amount|cost|due|cộng|tiền|thanh toán))?\s*(\(.*\))?\W*$/i;
const MORE = /^[+＋]1?$|increase|increment|\bplus\b|add one|\binc\b|tăng/i;
const LESS = /^[-−–]1?$|decrease|decrement|\bminus\b|\bdec\b|giảm/i;
const ADDS = /^add\b|thêm/i;

/** @param {string} text */
function parseNumber(text) {
  const [digits] = NUMBER.exec(text) ?? [];
  if (!digits) return null;
  // The last separator is a decimal point unless three digits follow it.
  const decimals = /[.,](\d{1,2}|\d{4,})$/.exec(digits)?.[1];
  const whole = (decimals ? digits.slice(0, -decimals.length - 1) : digits).replace(/[.,]/g, '');
  const scale = { k: 1e3, m: 1e6, b: 1e9 }[/\d\s?([kmb])\b/i.exec(text)?.[1].toLowerCase() ?? ''] ?? 1;
  return Number(`${whole}.${decimals ?? 0}`) * scale;
}

/**
 * The element that holds the number in or beside this one. Its own text comes first: a child may be an animation.
 * @param {El} el
 * @returns {El | undefined}
 */
function numberHolder(el) {
  if (is(el, FIELDS) || NUMBER.test(ownText(el))) return el;
  const holdsNumber = (/** @type {El} */ other) => NUMBER.test(ownText(other)) && other.checkVisibility();
  const parent = parentOf(el);
  const beside = [el.nextElementSibling, el.previousElementSibling].flatMap((other) =>
    other && textOf(other).length < 40 ? [/** @type {El} */ (other), ...allElements(other)] : [],
  );
  return [...allElements(el), ...beside, ...(parent && textOf(parent).length < 60 ? [parent] : [])].find(holdsNumber);
}

/** @param {El} el */
function numberIn(el) {
  const holder = numberHolder(el);
  return holder ? parseNumber(is(holder, FIELDS) ? holder.value : ownText(holder)) : null;
}

/** @param {El} el */
function isQuantity(el) {
  if (!is(el, 'select, input[type=number], input[type=text], input:not([type])') || el.disabled || el.readOnly)
    return false;
  const named = /\b(qty|quantity|quantities)\b|số lượng/i.test(`${nameOf(el)} ${markupWords(el)}`);
  return (
    /^\d+$/.test(el.value) &&
    (named || (el.type === 'number' && MONEY.test(lineage(el)[2]?.textContent ?? '') && totals().length > 0))
  );
}

/** Each total's label and the element that holds its amount. */
function totals() {
  const labelOf = (/** @type {El} */ el) => ownText(el).replace(/[\s:$€£¥₫₹]*[\d.,]*\d.*$/, '');
  const labels = allElements().filter(
    (el) =>
      !is(el, 'th[scope=col], thead *, script, option') &&
      el.textContent.length < 80 &&
      TOTAL.test(labelOf(el)) &&
      isShown(el),
  );
  return labels.flatMap((label) => {
    const holder = numberHolder(label);
    return holder
      ? [
          {
            label,
            holder,
            text: labelOf(label).replace(/\W+$/, ''),
            money: MONEY.test(parentOf(holder)?.textContent ?? ''),
          },
        ]
      : [];
  });
}

/** @param {El} el */
const stepsQuantity = (el) =>
  isQuantity(el) ||
  [MORE, LESS].some(
    (words) =>
      words.test(nameOf(el)) || words.test(`${markupWords(el)} ${markupWords(el.querySelector('svg, i') ?? el)}`),
  );

/**
 * The total that must follow when this control changes a quantity, and how the quantity shows now.
 * @param {Target} target
 */
function totalFor(target) {
  const control = locate(target);
  if (!control || !(stepsQuantity(control) || ADDS.test(nameOf(control)))) return null;
  const buttons = allElements().filter((el) => is(el, 'button, [role=button], [type=submit], a') && isLaidOut(el));
  const steppers = allElements().filter((el) => is(el, 'button, input, select') && stepsQuantity(el));
  // Another line's total has that line's own quantity beside it.
  const ownLine = (/** @type {El} */ holder) =>
    !steppers.some((other) => climb(holder, other) < climb(holder, control));
  const all = totals().filter(({ holder }) => ownLine(holder));
  const priced = all.some(({ money }) => money) ? all.filter(({ money }) => money) : all;
  const grand = priced.filter(({ text }) => !/sub|tạm/i.test(text));
  const total = (grand.length > 0 ? grand : priced).filter(({ holder }) => climb(control, holder) <= 8).at(-1);
  if (!total) return null;
  const distance = climb(control, total.holder);
  const adds = !stepsQuantity(control);
  // A quantity that waits for "Add to cart" or "Update" moves no total yet.
  const waits = buttons.some(
    (el) =>
      /update|recalculate|calculate|cập nhật/i.test(nameOf(el)) ||
      (ADDS.test(nameOf(el)) && !stepsQuantity(el) && climb(control, el) < Math.max(distance, 2)),
  );
  if (!adds && waits) return null;
  const panel = lineage(total.holder)
    .slice(0, 4)
    .findLast((around) => !holds(around, control));
  const shown = adds
    ? panel && textOf(panel)
    : isQuantity(control)
      ? control.value
      : lineage(control)
          .slice(1, 3)
          .flatMap((around) => allElements(around))
          .map((el) => (is(el, 'input') ? el.value : ownText(el)))
          .find((text) => /^\D{0,10}\d+$/.test(text) && !MONEY.test(text));
  if (!shown || (adds && !total.money)) return null;
  const id = selectorOf(total.holder);
  const sameLabel = matchesOf({ name: total.text }, nameIndex());
  const byLabel = {
    name: total.text,
    nth:
      Math.max(
        sameLabel.findIndex((el) => holds(el, total.label) || holds(total.label, el)),
        0,
      ) || undefined,
  };
  return {
    target: id.startsWith('#') ? { css: id } : byLabel,
    amount: numberIn(total.holder),
    shown: ownText(total.holder),
    quantity: clip(shown, 300),
  };
}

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
