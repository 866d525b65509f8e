// The numbers on the page.

import { selectorOf } from './locate.js';
import { FIELDS, markupWords } from './names.js';
import { clip, oneLine } from './native.js';
import { isShared, rowOf, shapeOf } from './traits.js';
import { allElements, is, isShown, lineage, ownText, parentOf, pathOf, textOf, within } from './tree.js';

export const NUMBER = /-?\d(?:[\d.,]*\d)?/;

/** @param {string} text */
export function parseNumber(text) {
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
export function numberIn(el) {
  const holder = numberHolder(el);
  return holder ? parseNumber(is(holder, FIELDS) ? holder.value : ownText(holder)) : null;
}

const MONEY = /\p{Sc}|\d\s?(đ|kr|zł|円|元|[A-Z]{3})(?!\p{L})|\d[.,]\d\d(?![\d.,])/u;
const MOST_READINGS = 300;

/**
 * A small whole number beside a price, which a visitor may change.
 * @param {El} el
 */
export function isQuantity(el) {
  if (!is(el, 'select, input[type=number], input[type=text], input:not([type])') || el.disabled || el.readOnly)
    return false;
  const box = lineage(el)
    .slice(1, 3)
    .findLast((around) => around.childElementCount < 12 && around.querySelectorAll(FIELDS).length === 1);
  return (
    /^\d{1,3}$/.test(el.value) && (/\b(qty|quantity)\b/.test(markupWords(el)) || MONEY.test(box?.textContent ?? ''))
  );
}

/**
 * The words that say what a number is: its own, or else those just before it.
 * @param {El} el
 */
export function labelOfNumber(el) {
  const before = el.previousSibling?.nodeType === Node.TEXT_NODE ? oneLine(el.previousSibling.nodeValue) : '';
  const texts = [
    ownText(el),
    before,
    ...[el.previousElementSibling, parentOf(el)].map((other) => (other ? ownText(other) : '')),
  ];
  const words = (/** @type {string} */ text) =>
    text.replace(/[\s:\p{Sc}]*[\d.,]*\d.*$/u, '').replace(/^[^\p{L}\p{N}(]+|[^\p{L}\p{N})]+$/gu, '');
  return clip(texts.map(words).find(Boolean) ?? '', 60);
}

/** Each short text with one number in it, and each field that holds a number. `ShownNumber` in Rust. */
export function readings() {
  const textIn = (/** @type {El} */ el) =>
    is(el, FIELDS) ? (is(el, '[type=checkbox], [type=radio]') ? '' : el.value) : ownText(el);
  return [
    ...allElements()
      .values()
      .map((el) => ({ el, text: textIn(el) }))
      .filter(
        ({ el, text }) => text.length < 60 && NUMBER.test(text) && !is(el, 'script, style, option') && isShown(el),
      )
      .take(MOST_READINGS),
  ].map(({ el, text }) => {
    const price = /\p{Sc}\s?-?\d[\d.,]*|\d[\d.,]*\s?\p{Sc}/u.exec(text)?.[0];
    const [row, id] = [rowOf(el), selectorOf(el)];
    return {
      value: parseNumber(price ?? text),
      money: !is(el, FIELDS) && (MONEY.test(text) || /\p{Sc}\s*$/u.test(el.previousSibling?.nodeValue ?? '')),
      text: clip(text, 60),
      label: labelOfNumber(el),
      id: id.startsWith('#') ? id : null,
      shape: shapeOf(el),
      path: pathOf(el),
      row: row ? pathOf(row).at(-1) : null,
      field: is(el, FIELDS),
      inControl: !is(el, FIELDS) && Boolean(within(el, 'button, a, label')),
      output: is(el, 'output'),
      shared: isShared(el),
    };
  });
}
