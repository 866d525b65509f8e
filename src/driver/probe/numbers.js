// Numbers on the page: totals, and the quantities, prices and sliders that they must follow.

const NUMBER = /-?\d(?:[\d.,]*\d)?/;
const MONEY = /[$€£¥₫₹₩]|\d\s?(đ|vnd|usd|eur|kr|zł)(?!\p{L})|\d[.,]\d\d(?!\d)/iu;
const TOTAL =
  /^((order|cart|grand|estimated|your|bag|basket|final|monthly) )?(sub-? ?total|total|tổng|thành tiền|tạm tính|summe|gesamt)( (price|amount|cost|due|cộng|tiền|thanh toán))?\s*(\(.*\))?\W*$/i;
const LEDGER_TOTAL = /^((your|current|total) )?(total|balance|spent|spending|expenses?|income)\W*$|^(số dư|tổng chi)/i;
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
function totals(wording = TOTAL) {
  const labelOf = (/** @type {El} */ el) => ownText(el).replace(/[\s:$€£¥₫₹]*[\d.,]*\d.*$/, '');
  const labels = allElements().filter(
    (el) =>
      !is(el, 'th[scope=col], thead *, script, option') &&
      el.textContent.length < 80 &&
      wording.test(labelOf(el)) &&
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
      words.test(nameOf(el)) ||
      words.test(textOf(el)) ||
      words.test(`${markupWords(el)} ${markupWords(el.querySelector('svg, i') ?? el)}`),
  );

/**
 * The total that must follow when this control changes a quantity, and how the quantity shows now.
 * @param {Target} target
 */
function totalFor(target) {
  const control = locate(target);
  if (!control) return null;
  if (control.type === 'range') return readoutFor(control);
  if (submits(control)) return ledgerTotalFor(control);
  const price = is(control, FIELDS) ? chosenPrice(control) : null;
  if (!(price || stepsQuantity(control) || ADDS.test(nameOf(control)))) return null;
  const buttons = allElements().filter((el) => is(el, 'button, [role=button], [type=submit], a') && isLaidOut(el));
  const steppers = allElements().filter((el) => is(el, 'button, input, select') && stepsQuantity(el));
  // Another line's total has that line's own quantity beside it.
  const ownLine = (/** @type {El} */ holder) =>
    !steppers.some((other) => climb(holder, other) < climb(holder, control));
  const all = totals().filter(({ holder }) => ownLine(holder));
  const priced = all.some(({ money }) => money) ? all.filter(({ money }) => money) : all;
  const grand = priced.filter(({ text }) => !/sub|tạm/i.test(text));
  const total = (grand.length > 0 || price ? grand : priced).filter(({ holder }) => climb(control, holder) <= 8).at(-1);
  if (!total) return null;
  const distance = climb(control, total.holder);
  const adds = !price && !stepsQuantity(control);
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
  const shown = price || (adds ? panel && textOf(panel) : quantityBeside(control));
  if (!shown || ((adds || price) && !total.money)) return null;
  return { target: totalTarget(total), amount: numberIn(total.holder), quantity: clip(shown, 300) };
}

/** @param {El} control */
function quantityBeside(control) {
  if (isQuantity(control)) return control.value;
  return lineage(control)
    .slice(1, 3)
    .flatMap((around) => allElements(around))
    .map((el) => (is(el, 'input') ? el.value : ownText(el)))
    .find((text) => /^\D{0,10}\d+$/.test(text) && !MONEY.test(text));
}

/**
 * @param {ReturnType<typeof totals>[0]} total
 * @returns {Target}
 */
function totalTarget({ holder, label, text }) {
  const id = selectorOf(holder);
  if (id.startsWith('#')) return { css: id };
  const at = matchesOf({ name: text }, nameIndex()).findIndex((el) => holds(el, label) || holds(label, el));
  return { name: text, nth: Math.max(at, 0) || undefined };
}

/** @param {El} slider */
function readoutFor(slider) {
  const readout = readoutOf(slider);
  return readout ? { target: targetOf(readout), amount: numberIn(readout), quantity: slider.value } : null;
}

/**
 * The total that must follow when this button adds an expense. What moves with it is the number of amounts listed.
 * @param {El} button
 */
function ledgerTotalFor(button) {
  const form = /** @type {El} */ (formOf(button));
  const fields = fieldsOf(form);
  const isEntry = /expense|transaction|chi tiêu/i.test(`${nameOf(button)} ${nameOf(form)} ${markupWords(form)}`);
  // The date that we give may lie outside the period that a total covers.
  const hasPeriod =
    fields.some((field) => field.type === 'date') && /\b(this (month|week)|monthly|today)\b|tháng/i.test(pageText());
  if (!isEntry || hasPeriod || !fields.some((field) => /amount|số tiền/i.test(nameOf(field)))) return null;
  const all = totals(LEDGER_TOTAL).filter(({ money }) => money);
  const total = all.find(({ text }) => /balance|số dư/i.test(text)) ?? all.find(({ text }) => !/income/i.test(text));
  if (!total) return null;
  const listed = allElements().filter((el) => MONEY.test(ownText(el)) && within(el, 'li, tr') && isShown(el));
  return {
    target: totalTarget(total),
    amount: all.reduce((sum, { holder }) => sum + Math.abs(numberIn(holder) ?? 0), 0),
    quantity: String(listed.length),
  };
}
