// Barriers that axe-core leaves to a person, where the markup alone shows them. Each check gives what goes wrong, or nothing.

import { touched } from './cause.js';
import { isConsent } from './consent.js';
import { hoverHost, revealingSelectors } from './hover.js';
import { CLICKS, KEYS, handlersOf, isRoot, ownHandlers } from './listeners.js';
import { TEXT_FIELDS, markupWords, nameOf } from './names.js';
import { clip, oneLine } from './native.js';
import { declaresBehaviour } from './traits.js';
import {
  allElements,
  attribute,
  boxOf,
  fits,
  focused,
  holds,
  is,
  isLaidOut,
  isPinned,
  isShown,
  lineage,
  ownText,
  parentOf,
  refer,
  styleOf,
  textOf,
  within,
} from './tree.js';

const SAYS_NOTHING = /^(click|click here|here|link|this link|page|this page|image|button|[.,:;])$/i;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/gu;

/** @param {El} el */
const wordCount = (el) => ownText(el).split(' ').length;
/** @param {El} el */
const groupOf = (el) => within(el, 'fieldset, [role=group], [role=radiogroup], tr, li');
/** @param {El} row */
const widthOf = (row) => [...row.cells].reduce((sum, cell) => sum + cell.colSpan, 0);
/** @param {El} table */
const holdsData = (table) => !/presentation|none/.test(attribute(table, 'role')) && table.rows.length > 1;

/** @type {Record<string, [string, (el: El) => unknown]>} By rule: the elements to look at, and the check. */
const BARRIERS = {
  'alt-is-file-name': [
    'img[alt]',
    (el) => /^\S+\.(png|jpe?g|gif|webp|svg|avif)$/i.test(el.alt.trim()) && `is read out as its file name, "${el.alt}"`,
  ],
  'contradictory-alt': [
    'img[alt]',
    (el) => {
      if (el.alt && /^(presentation|none)$/.test(attribute(el, 'role')))
        return 'has a description, which its role hides from screen readers';
      return (
        !el.alt && el.title && !within(el, 'a, button') && 'has a title, which its empty alt hides from screen readers'
      );
    },
  ],
  'meaningless-name': [
    'a[href], input[type=image]',
    (el) => {
      const name = el.localName === 'input' ? el.alt : nameOf(el);
      if (SAYS_NOTHING.test(name) && !el.title && !el.hasAttribute('aria-describedby'))
        return `is announced only as "${name}", which does not say where it leads`;
      const hidden =
        /^(read|learn|see) more$|^more$/i.test(name) &&
        [...el.children].find(
          (part) => oneLine(part.textContent) && !part.checkVisibility({ visibilityProperty: true }),
        );
      return (
        hidden && `hides "${clip(oneLine(hidden.textContent), 40)}" from screen readers too, leaving only "${name}"`
      );
    },
  ],
  'ungrouped-choices': [
    'input:is([type=radio], [type=checkbox])[name]',
    (el) => {
      const same = [...el.ownerDocument.getElementsByName(el.name)];
      return (
        same.length > 1 &&
        same[0] === el &&
        !groupOf(el) &&
        'is one of several choices that no fieldset ties to their question'
      );
    },
  ],
  'unnamed-group': [
    'fieldset:not([aria-label], [aria-labelledby], [disabled], [role])',
    (el) =>
      !oneLine(el.querySelector('legend')?.textContent) &&
      'has no legend, so a screen reader announces a group with no name',
  ],
  'duplicate-label': [
    `form :is(${TEXT_FIELDS})`,
    (el) => {
      const twin =
        el.labels?.length > 0 &&
        [...(el.form?.elements ?? [])].find(
          (other) =>
            other !== el &&
            is(other, TEXT_FIELDS) &&
            nameOf(other) === nameOf(el) &&
            groupOf(other) === groupOf(el) &&
            isShown(other),
        );
      return (
        twin &&
        twin.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING &&
        `has the same label as another field, "${nameOf(el)}", so a screen reader cannot tell them apart`
      );
    },
  ],
  'unannounced-hint': [
    `:is(${TEXT_FIELDS}):not([aria-describedby])`,
    (el) => {
      const hint = [el.previousElementSibling, el.nextElementSibling].find(
        (other) => other && /\b(hint|help text|helper text)\b/.test(markupWords(other)) && textOf(other),
      );
      return (
        hint &&
        !within(hint, 'label') &&
        `is not tied to its hint, "${clip(textOf(hint), 40)}", which a screen reader therefore skips`
      );
    },
  ],
  'table-without-headers': [
    'table',
    (el) =>
      holdsData(el) &&
      (el.tHead || el.caption) &&
      !el.querySelector('th, [role=columnheader], [role=rowheader]') &&
      'has no header cells, so a screen reader cannot say what a value means',
  ],
  'tangled-table': [
    'table',
    (el) => {
      if (!holdsData(el) || !el.querySelector('th')) return null;
      if (el.querySelector(':scope table th'))
        return 'holds another data table, in which a screen reader loses its place';
      const ragged =
        !el.querySelector('[rowspan]') && new Set([...el.rows].map(widthOf).filter((width) => width > 1)).size > 1;
      return ragged && 'has rows of different widths, so values are announced under the wrong headers';
    },
  ],
  'wrong-text-direction': [
    'p, li, h1, h2, h3, blockquote',
    (el) => {
      const [text, { direction, unicodeBidi }] = [ownText(el).replace(/\P{L}/gu, ''), styleOf(el)];
      if (text.length < 12 || unicodeBidi === 'plaintext') return null;
      const share = (text.match(RIGHT_TO_LEFT)?.length ?? 0) / text.length;
      if (share > 0.9 && direction === 'ltr') return 'is in a right-to-left script but laid out left to right';
      return share === 0 && direction === 'rtl' && /^en\b/.test(el.lang) && 'is English laid out right to left';
    },
  ],
  'list-in-looks-only': [
    ':has(> br)',
    (el) => {
      const bullets = [...el.childNodes].filter(
        (node) => node.nodeType === Node.TEXT_NODE && /^\s*[*•·-] \S/.test(node.nodeValue ?? ''),
      );
      return (
        bullets.length >= 3 &&
        !within(el, 'pre, code') &&
        'holds a list made of line breaks, which a screen reader does not announce as one'
      );
    },
  ],
  'heading-in-looks-only': [
    ':is(div, p, span):not([role]):has(+ p)',
    (el) => {
      const stands =
        parseFloat(styleOf(el).fontSize) >=
        1.15 * parseFloat(styleOf(/** @type {El} */ (el.nextElementSibling)).fontSize);
      return (
        /\b(heading|headline)\b/.test(markupWords(el)) &&
        stands &&
        el.childElementCount === 0 &&
        !within(el, 'a, button, label') &&
        'looks like a heading, but a screen reader cannot jump to it'
      );
    },
  ],
  'illegible-text': [
    'p, li',
    (el) => {
      const [size, leading] = [parseFloat(styleOf(el).fontSize), parseFloat(styleOf(el).lineHeight)];
      if (wordCount(el) < 6) return null;
      if (size <= 9 && size > 0) return `is set at ${Math.round(size)} pixels, too small for many to read`;
      return size <= 20 && leading < size && el.clientHeight > 2.5 * leading && 'has lines that overlap';
    },
  ],
  'button-ignores-space': [
    'a[href][role=button]:not([aria-haspopup], [aria-expanded], [data-bs-toggle], [data-toggle])',
    (el) => handlersOf(el, KEYS).length === 0 && 'is announced as a button, but Space does not press it',
  ],
  'idle-tab-stop': [
    ':is(p, span)[tabindex="0"]:not([role], [title], [aria-describedby], [aria-label], [class], [contenteditable])',
    (el) =>
      handlersOf(el, [...CLICKS, ...KEYS, 'focus']).length === 0 &&
      el.scrollHeight <= el.clientHeight &&
      'takes the focus and does nothing with it',
  ],
  'backward-focus-order': [
    ':is(a[href], button):has(+ :is(a[href], button))',
    (el) => {
      const next = /** @type {El} */ (el.nextElementSibling);
      const [own, other] = [boxOf(el), boxOf(next)];
      const backward = Math.abs(own.top - other.top) < 4 && other.right <= own.left && styleOf(el).direction === 'ltr';
      return (
        backward &&
        (parentOf(el)?.childElementCount ?? 0) > 2 &&
        styleOf(el).position === 'static' &&
        isShown(next) &&
        `comes before "${nameOf(next)}" for Tab, and after it on screen`
      );
    },
  ],
  'hover-only-content': [
    ':is(li, label, div, span):has(> :is(ul, div, span))',
    (el) => {
      const hidden = /** @type {El[]} */ ([...el.children]).find(
        (child) =>
          textOf(child).length > 3 && !child.checkVisibility({ visibilityProperty: true }) && hoverHost(child) === el,
      );
      return (
        hidden &&
        !opensOnFocus(hidden) &&
        allElements(el).every((part) => !declaresBehaviour(part) && ownHandlers(part, CLICKS).length === 0) &&
        'shows more on hover, which a keyboard cannot bring up'
      );
    },
  ],
  'dialog-leaves-focus-behind': [
    '[role=dialog], [role=alertdialog], .modal, .lightbox',
    (el) =>
      touched &&
      /fixed|absolute/.test(styleOf(el).position) &&
      !isConsent(el) &&
      !lineage(el)
        .slice(1, 3)
        .some((around) => holds(around, focused()) && !isRoot(around) && isPinned(around)) &&
      !holds(el, focused()) &&
      'opens without taking the focus, so a keyboard stays on the page behind it',
  ],
};

/** @param {El} hidden */
function opensOnFocus(hidden) {
  return revealingSelectors(/(?<!\\):focus(-within|-visible)?/g).some((selector) => fits(hidden, selector));
}

export function markupBarriers() {
  const elements = allElements().slice(0, 5000);
  return Object.entries(BARRIERS).flatMap(([rule, [selector, check]]) => {
    const failing = elements
      .values()
      .filter((el) => is(el, selector) && el.checkVisibility() && !el.closest('[aria-hidden=true]'))
      .map((el) => ({ el, failure: check(el) }))
      .filter(({ el, failure }) => failure && isLaidOut(el));
    return [...failing.take(10)].map(({ el, failure }) => ({ rule, reference: refer(el), failure }));
  });
}
