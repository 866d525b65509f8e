// Plausible, valid values for fields, each distinct so that it can be recognised wherever it ends up.

import { enterInput } from './cause.js';
import { EDITS } from './listeners.js';
import { targetOf } from './locate.js';
import { FIELDS, TEXT_FIELDS, markupWords, nameOf } from './names.js';
import { fold } from './native.js';
import { isQuantity } from './numbers.js';
import { rowOf } from './traits.js';
import { allElements, attribute, is, refer, references } from './tree.js';

/** @type {[RegExp, string][]} Words only suggest a value that the field is likely to take. */
const SAMPLE_VALUES = [
  [/e ?mail/, 'tb.check@example.com'],
  [/password|mật khẩu/, 'Tb-check-7391!x'],
  [/phone|\btel\b|mobile|điện thoại|sđt/, '0912555014'],
  [/\burl\b|website|\blink\b/, 'https://example.com/page'],
  [/card ?number|cc number/, '4242424242424242'],
  [/cvc|cvv|csc/, '737'],
  [/expir|cc exp/, '12/39'],
  [/zip|postal|postcode/, '94107'],
  [/user ?name|handle|nick/, 'tbvisitor'],
  [/first|given/, 'Sample'],
  [/last|family|surname/, 'Visitor'],
  [/company|organi[sz]ation|business|công ty/, 'Example Works'],
  [/address|street|địa chỉ/, '12 Example Street'],
  [/city|town/, 'Springfield'],
  [/subject|title|tiêu đề/, 'Automated check'],
  [
    /message|comment|feedback|description|details|nội dung|tin nhắn|lời nhắn/,
    'This is an automated check by thirdbutton and needs no reply',
  ],
  [/name|tên/, 'Test Person'],
  [/\b(amount|price|cost|bill|weight|height|age|quantity|qty|rate|years?|percent|number of)\b/, '42'],
];
const FILLER = ['amber', 'birch', 'cedar', 'dune', 'ember', 'fjord', 'grove', 'heath', 'inlet', 'juniper'];
const FALLBACKS = [
  '2025550143',
  '202-555-0143',
  '(202) 555-0143',
  '+12025550143',
  'Tester',
  'tester1',
  '12345',
  '123456',
  '1234',
  'ABC123',
];

/** @param {El} field */
function numberFor(field, wanted = 42) {
  const [min, max, step] = ['min', 'max', 'step'].map((name) => parseFloat(attribute(field, name)));
  const bounded = Math.min(Math.max(wanted, Number.isNaN(min) ? -Infinity : min), Number.isNaN(max) ? Infinity : max);
  return String(
    step > 0 ? Number(((min || 0) + Math.floor((bounded - (min || 0)) / step) * step).toFixed(6)) : bounded,
  );
}

/**
 * @param {El} field
 * @param {number} order
 */
function dateFor(field, order) {
  const born = /birth|dob|sinh/i.test(`${nameOf(field)} ${markupWords(field)}`);
  const day = born ? '1990-06-15' : new Date(Date.now() + (14 + 2 * order) * 864e5).toISOString().slice(0, 10);
  /** @type {Record<string, string>} */
  const forms = {
    date: day,
    'datetime-local': `${day}T14:30`,
    month: day.slice(0, 7),
    time: '14:30',
    week: `${day.slice(0, 4)}-W30`,
  };
  const value = forms[field.type];
  return field.min && value < field.min ? field.min : field.max && value > field.max ? field.max : value;
}

/**
 * @param {El} field
 * @param {Set<string>} used
 */
function textFor(field, used) {
  // An example address or number in the placeholder says what is wanted in any language.
  const example = attribute(field, 'placeholder');
  const byExample = /\S@\S/.test(example) ? 'email ' : /^\+?[\d\s().-]{9,}$/.test(example) ? 'phone ' : '';
  const words =
    `${field.type} ${attribute(field, 'autocomplete')} ${markupWords(field).replace(/\b(form|input|field|control)\b/g, '')} ${nameOf(field)}`
      .toLowerCase()
      .replace(/-/g, ' ');
  const labelled = `${byExample}${field.type} ${attribute(field, 'name')} ${attribute(field, 'id')} ${nameOf(field)}`
    .toLowerCase()
    .replace(/[_-]/g, ' ');
  const known = (SAMPLE_VALUES.find(([pattern]) => pattern.test(labelled)) ??
    SAMPLE_VALUES.slice(0, 4).find(([pattern]) => pattern.test(words)))?.[1];
  const repeats = /@|!/.test(known ?? '');
  const filler = `${field.localName === 'textarea' ? 'An automated check that mentions' : 'Check'} ${FILLER[used.size % FILLER.length]}`;
  const numeric = /numeric|decimal/.test(field.inputMode) && !/\d/.test(known ?? '');
  // A field for digits that holds only so many is mostly for a code of just that length.
  const isCode = field.inputMode === 'numeric' && field.maxLength >= 4 && field.maxLength <= 16;
  const first = numeric
    ? isCode
      ? '9410753186420975'
      : '42'
    : known && (repeats || !used.has(known))
      ? known
      : filler;
  const sized = (/** @type {string} */ text) =>
    text
      .padEnd(field.minLength, ' and more')
      .slice(0, field.maxLength > 0 ? field.maxLength : undefined)
      .trim();
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  return (
    [first, ...FALLBACKS, attribute(field, 'placeholder')]
      .map(sized)
      .find((text) => ((trial.value = text), trial.validity.valid)) ?? sized(first)
  );
}

/** @param {El} field */
export const isCardField = (field) =>
  /^cc-/.test(attribute(field, 'autocomplete')) || /\b(card|cvc|cvv|exp|expiry)\b/.test(markupWords(field));

/**
 * `FieldPlan` in Rust. A choice has `another` value too, which shows whether the choice makes any difference.
 * @param {El} field
 * @param {Set<string>} used The values given so far.
 */
export function planField(field, used) {
  const label = nameOf(field) || attribute(field, 'id') || field.type;
  /** @type {(how: string, value: string, kind?: string, another?: string) => object} */
  const plan = (how, value, kind = field.type, another = undefined) => {
    used.add(value);
    return { reference: refer(field), target: targetOf(field), label, how, value, kind, another };
  };
  if (field.type === 'file') return plan('upload', '');
  if (field.type === 'checkbox') {
    const isAlone = !field.name || field.form?.elements.namedItem(field.name) === field;
    return (field.required || (isAlone && !rowOf(field))) && !field.checked ? plan('tick', '') : null;
  }
  if (field.type === 'radio') {
    const group = allElements().filter(
      (other) => other.type === 'radio' && other.name === field.name && other.form === field.form && !other.disabled,
    );
    return group[0] === field && !group.some((other) => other.checked) ? plan('tick', '') : null;
  }
  if (field.localName === 'select') {
    if (field.value && field.selectedIndex > 0) return null;
    const value = anotherValue(field) ?? field.value;
    const another = [...field.options].findLast((option) => option.value && option.value !== value && !option.disabled);
    return plan('set', value, 'select', another?.value);
  }
  if (/^(date|time|month|week)/.test(field.type)) {
    const [value, another] = [used.size, used.size + 1].map((order) => dateFor(field, order));
    return field.value ? null : plan('set', value, 'date', another === value ? undefined : another);
  }
  if (field.type === 'number') return plan('type', numberFor(field, isQuantity(field) ? 2 : 42 + used.size));
  if (!is(field, TEXT_FIELDS)) return null;
  const text = textFor(field, used);
  return plan('type', text, text.includes('@') ? 'email' : text === '0912555014' ? 'tel' : field.type);
}

/**
 * A valid value other than the one that it has.
 * @param {El} field
 * @returns {string | null}
 */
export function anotherValue(field) {
  if (field.localName === 'select') {
    const options = [...field.options].filter((option) => option.value && !option.disabled && !option.selected);
    return (options.find((option) => option.index > field.selectedIndex) ?? options[0])?.value ?? null;
  }
  if (!is(field, FIELDS)) {
    const [now, least, most] = ['now', 'min', 'max'].map((name) => Number(attribute(field, `aria-value${name}`)));
    return String(now < (most || 100) ? now + 1 : Math.max(now - 1, least));
  }
  const [value, step] = [Number(field.value) || 0, Number(field.step) || 1];
  const stride = field.type === 'range' ? Math.max(step, ((Number(field.max) || 100) - Number(field.min)) / 5) : step;
  return (
    [value + stride, value - stride]
      .map((wanted) => numberFor(field, wanted))
      .find((other) => Number(other) !== value) ?? null
  );
}

/**
 * Sets what cannot be typed, in the way that frameworks notice. False if a list has no such option.
 * @param {number} reference
 * @param {string} value
 */
export function setValue(reference, value) {
  const field = references[reference];
  const options = field.localName === 'select' ? [...field.options] : null;
  const option =
    options?.find((one) => one.value === value || fold(one.text) === fold(value)) ??
    options?.find((one) => fold(one.text).includes(fold(value)));
  if (options && !option) return false;
  enterInput();
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value')?.set?.call(field, option?.value ?? value);
  for (const type of EDITS) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}

/**
 * Puts the focus in a field with its text selected, so that typing replaces it. Returns the field if it takes no typing.
 * @param {number} reference
 */
export function prepareTyping(reference) {
  const named = references[reference];
  const field =
    named.control ?? (is(named, FIELDS) || named.isContentEditable ? named : named.querySelector(FIELDS)) ?? named;
  field.focus();
  if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else field.select?.();
  return is(field, FIELDS) && !is(field, TEXT_FIELDS) ? refer(field) : null;
}
