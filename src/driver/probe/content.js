// What a visitor reads and can fill in, in a form that outlasts a change of markup. `Content` in Rust.

import { mainCanvas } from './canvas.js';
import { timers, frameCallbacks } from './clock.js';
import { isShutOut } from './cover.js';
import { formOf, isFillable } from './forms.js';
import { ownHandlers } from './listeners.js';
import { matchesOf, selectorOf, standIn, targetOf } from './locate.js';
import { FIELDS, nameOf, privateOf } from './names.js';
import { clip, hash, oneLine, perPass } from './native.js';
import { alikeSiblings, isDisabled } from './traits.js';
import {
  allElements,
  attribute,
  boxOf,
  is,
  isLaidOut,
  isShown,
  lineage,
  ownText,
  parentOf,
  pathOf,
  styleOf,
  within,
} from './tree.js';

const MOST_BLOCKS = 1200;
const MOST_FIELDS = 120;
const IN_CONTROL = 'button, [role=button], [role=tab], [role^=menuitem], summary, option';
const MARKED_AS_ROW = 'li, tbody > tr, article, [role=listitem], [role=row], [draggable=true], [data-id]';

/** @type {(el: El) => El} The nearest element that starts a line or a box of its own. */
const blockOf = perPass((el) => {
  const parent = parentOf(el);
  return parent && /^(inline|contents)$/.test(styleOf(el).display) ? blockOf(parent) : el;
});

const hasSubstance = perPass((/** @type {El} */ el) => {
  const parts = [el, ...allElements(el).slice(0, 60)];
  const texts = parts.filter((part) => ownText(part) && !within(part, IN_CONTROL)).length;
  return texts >= 2 || (texts === 1 && parts.some((part) => is(part, `${IN_CONTROL}, input, select`)));
});

/** @param {El} el */
const isKeyed = (el) => (privateOf(el, '__reactFiber$')?.key ?? null) !== null;

const isPanel = perPass(
  (/** @type {El} */ el) =>
    allElements(el).length > 45 || allElements(el).some((part) => is(part, MARKED_AS_ROW) && hasSubstance(part)),
);

const isLabelledField = perPass((/** @type {El} */ el) => {
  const inputs = allElements(el).filter((part) => is(part, `${IN_CONTROL}, ${FIELDS}`) && !is(part, 'option'));
  return (
    inputs.length === 1 &&
    is(inputs[0], FIELDS) &&
    !is(inputs[0], '[type=checkbox], [type=radio]') &&
    Boolean(within(el, 'form, dialog, [role=dialog]'))
  );
});

const isRepeated = perPass((/** @type {El} */ el) => {
  const make = (/** @type {Element} */ one) =>
    `${one.firstElementChild?.localName} ${one.firstElementChild?.classList[0]}`;
  const isLoneItem = el.classList.length > 0 && el.parentElement?.childElementCount === 1 && el.parentElement.id !== '';
  const twins = alikeSiblings(el)
    .slice(0, 8)
    .filter((other) => make(other) === make(el));
  const isAlike = twins.length >= (is(el, 'section') ? 3 : 2) || (isLoneItem && allElements(el).length < 25);
  return (
    is(el, 'div, section, a, label') &&
    isAlike &&
    ![el, .../** @type {El[]} */ (twins)].some(isPanel) &&
    !isLabelledField(el)
  );
});

/** @type {(el: El) => El | undefined} The item of a list, a table or a board that holds an element. */
const recordOf = perPass((el) => {
  const around = lineage(el)
    .slice(0, 8)
    .filter((one) => !is(one, 'html, body, main, form'));
  const marked = around.filter((one) => is(one, MARKED_AS_ROW) || isKeyed(one));
  return (
    marked.find((one) => hasSubstance(one) && !isLabelledField(one)) ??
    around.find((one) => isRepeated(one) && hasSubstance(one)) ??
    marked.find((one) => !isLabelledField(one))
  );
});

const selected = perPass((/** @type {string} */ css) => matchesOf({ css }));

/** @param {El} el */
function placeOf(el) {
  const css = selectorOf(el);
  return { css, nth: Math.max(selected(css).indexOf(el), 0) || undefined };
}

/** @param {El} el */
const numberOf = (el) => pathOf(el).at(-1);

/**
 * Whether it is a note that floats over the page for a while.
 * @param {El} el
 */
const isPassing = (el) =>
  lineage(el).some(
    (one) => styleOf(one).position === 'fixed' && one.offsetHeight < 120 && !is(one, 'header, nav, footer'),
  );

/**
 * @param {El} el
 * @returns {string[]}
 */
function piecesOf(el) {
  if (!el.checkVisibility({ opacityProperty: true }) && styleOf(el).display !== 'contents') return [];
  return [...el.childNodes].flatMap((node) => {
    if (node.nodeType === Node.TEXT_NODE) return [node.nodeValue ?? ''];
    const child = /** @type {El} */ (node);
    const isInline = node.nodeType === Node.ELEMENT_NODE && blockOf(child) !== child;
    return isInline ? ['\0', ...piecesOf(child), '\0'] : [' '];
  });
}

/**
 * Text in neighbouring elements is joined as it reads, but never into one word.
 * @param {El} el
 */
const lineOf = (el) =>
  oneLine(
    piecesOf(el)
      .join('')
      .replace(/(?<=[\p{L}\p{N}])\0+(?=[\p{L}\p{N}])/gu, ' ')
      .replaceAll('\0', ''),
  );

function blocks() {
  const holders = allElements().filter((el) => !is(el, 'script, style, option, textarea') && ownText(el));
  return [...new Set(holders.map(blockOf))]
    .filter(isShown)
    .slice(0, MOST_BLOCKS)
    .map((el) => {
      const [text, passing] = [clip(lineOf(el), 300), isPassing(el)];
      const row = passing ? undefined : recordOf(el);
      return {
        text,
        row: row && numberOf(row),
        place: /\d/.test(text) && text.length < 80 ? placeOf(el) : null,
        inControl: Boolean(within(el, IN_CONTROL)),
        heading: is(el, 'h1, h2, h3, h4, legend, [role=heading]'),
        passing,
        struck: lineage(el)
          .slice(0, 3)
          .some((one) => styleOf(one).textDecorationLine.includes('line-through')),
      };
    })
    .filter((block) => block.text);
}

/** @param {El} row */
function describeRow(row) {
  return {
    number: numberOf(row),
    kind: `${row.localName}.${row.classList[0] ?? ''}`,
    place: placeOf(row),
    drags: attribute(row, 'draggable') === 'true' || /grab|move/.test(styleOf(row).cursor),
  };
}

/** @param {El} field */
function describeField(field) {
  const [row, form] = [recordOf(field), formOf(field)];
  const limit = (/** @type {string} */ name) => (field.hasAttribute(name) ? attribute(field, name) : null);
  return {
    target: targetOf(field),
    name: nameOf(field),
    key: attribute(field, 'name') || attribute(field, 'id'),
    kind: field.localName === 'select' ? 'select' : field.type,
    value: is(field, '[type=checkbox], [type=radio]')
      ? String(field.checked)
      : clip(field.localName === 'select' ? oneLine(field.selectedOptions[0]?.text) : field.value, 300),
    options:
      field.localName === 'select'
        ? [...field.options].slice(0, 40).map((one) => (one.disabled ? '' : oneLine(one.text)))
        : [],
    example: attribute(field, 'placeholder'),
    required: field.required || attribute(field, 'aria-required') === 'true',
    min: limit('min'),
    max: limit('max'),
    step: limit('step'),
    row: row && numberOf(row),
    form: form && numberOf(form),
    open: isFillable(field) && !isDisabled(field) && !isShutOut(standIn(field)),
  };
}

/** @param {El} el */
const takesDrops = (el) => ownHandlers(el, ['drop']).length > 0 && isLaidOut(el);

export const isScrollLocked = () =>
  document.documentElement.scrollHeight > innerHeight + 20 &&
  [document.documentElement, document.body].some((el) => el && styleOf(el).overflowY === 'hidden');

/** @type {string[][] | undefined} */
let months;

/** The names of each month in the page's language, as dates spell them. */
function monthNames() {
  const locales = [/^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? 'en'];
  const formats = /** @type {const} */ (['long', 'short']).map(
    (month) => new Intl.DateTimeFormat(locales, { month, day: 'numeric' }),
  );
  const nameIn = (/** @type {Intl.DateTimeFormat} */ format, /** @type {number} */ month) =>
    format.formatToParts(Date.UTC(2030, month, 15)).find((part) => part.type === 'month')?.value ?? '';
  return Array.from({ length: 12 }, (_, month) => formats.map((format) => nameIn(format, month)));
}

export function content() {
  const all = allElements();
  const fields = all.filter((el) => is(el, FIELDS) && isLaidOut(standIn(el))).slice(0, MOST_FIELDS);
  const read = blocks();
  const numbers = new Set(read.map((block) => block.row));
  const rows = [...numbers].flatMap((number) => (number === undefined ? [] : [describeRow(all[number])]));
  return {
    blocks: read,
    rows,
    fields: fields.map(describeField),
    dropZones: rows.some((row) => row.drags) ? all.filter(takesDrops).slice(0, 12).map(placeOf) : [],
    scrollLocked: isScrollLocked(),
    loops: frameCallbacks.size > 0 || [...timers.values()].some((timer) => timer.repeats || timer.cause.depth > 2),
    hasCanvas: Boolean(mainCanvas()),
    months: (months ??= monthNames()),
  };
}

const LOOK = ['color', 'backgroundColor', 'backgroundImage', 'font', 'border', 'borderRadius', 'boxShadow', 'opacity'];

/** A number that changes when the page looks otherwise. */
export function lookDigest() {
  const look = (/** @type {El} */ el) => {
    const [box, style] = [boxOf(el), /** @type {Record<string, any>} */ (styleOf(el))];
    const parts = [box.x + scrollX, box.width, box.height].map(Math.round).join();
    return `${parts} ${LOOK.map((name) => style[name])} ${ownText(el)} ${attribute(el, 'src')} ${attribute(el, 'd')}`;
  };
  return hash(allElements().filter(isLaidOut).slice(0, 1500).map(look).join().replaceAll(location.origin, ''));
}

/**
 * An element's text, and the values of its fields.
 * @param {El} el
 */
export const contentOf = (el) =>
  [
    el.innerText,
    ...[el, ...allElements(el)].filter((one) => is(one, FIELDS)).map((field) => describeField(field).value),
  ]
    .map(oneLine)
    .join(' ');
