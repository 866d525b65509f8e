// Roles and names, close to what a screen reader would say, and elements described for tracing to source.

import { clip, oneLine, perPass } from './native.js';
import { attribute, byId, is, lineage, ownText, parentOf, textOf } from './tree.js';

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: 'button',
  summary: 'button',
  select: 'combobox',
  textarea: 'textbox',
  option: 'option',
  img: 'img',
  form: 'form',
  nav: 'navigation',
  main: 'main',
  dialog: 'dialog',
  table: 'table',
  tr: 'row',
  td: 'cell',
  ul: 'list',
  ol: 'list',
  li: 'listitem',
  article: 'article',
  section: 'region',
  aside: 'complementary',
  header: 'banner',
  footer: 'contentinfo',
  canvas: 'canvas',
  progress: 'progressbar',
  output: 'status',
  video: 'video',
  audio: 'audio',
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  hidden: '',
};
export const PRESSED_ROLES = /^(button|link|tab|menuitem\w*|option|switch|checkbox|radio|treeitem|combobox)$/;
export const TYPED_ROLES = /^(textbox|searchbox|spinbutton|slider)$/;
export const FIELDS =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea';

export const roleOf = perPass((/** @type {El} */ el) => {
  const [given] = attribute(el, 'role').split(' ');
  if (given && !/^(none|presentation)$/.test(given)) return given;
  if (el.localName === 'input') return INPUT_ROLES[el.type] ?? 'textbox';
  if (is(el, 'a[href], area[href]')) return 'link';
  if (is(el, '[contenteditable]:not([contenteditable=false])')) return 'textbox';
  return /^h[1-6]$/.test(el.localName) ? 'heading' : (TAG_ROLES[el.localName] ?? '');
});

export const nameOf = perPass((/** @type {El} */ el) => {
  const labelledBy = attribute(el, 'aria-labelledby')
    .split(' ')
    .map((id) => byId(el, id)?.textContent ?? '');
  const isField = is(el, FIELDS);
  const isContainer = is(el, 'form, nav, main, dialog, section, table, ul, ol, canvas, [role=dialog]');
  const sources = [
    () => labelledBy.join(' '),
    () => attribute(el, 'aria-label'),
    () =>
      isField || is(el, 'button:empty')
        ? [...(el.labels ?? [])].map((label) => ownText(label) || textOf(label)).join(' ')
        : '',
    () => (el.localName === 'input' && !isField ? el.value || (el.type === 'submit' ? 'Submit' : '') : ''),
    () => (isField ? '' : isContainer ? el.querySelector('h1, h2, h3, h4, legend, caption')?.textContent : textOf(el)),
    () => attribute(el, 'alt') || (isContainer ? '' : el.querySelector('[alt]')?.getAttribute('alt')),
    () =>
      isContainer
        ? ''
        : el.querySelector('[aria-label]')?.getAttribute('aria-label') || el.querySelector('title')?.textContent,
    () => attribute(el, 'title') || attribute(el, 'placeholder'),
    () => (isField ? attribute(el, 'name') : isContainer ? '' : el.textContent),
  ];
  for (const source of sources) {
    const name = oneLine(source());
    if (name) return clip(name, 80).trim();
  }
  return '';
});

/**
 * The words that the markup has for an element, for guessing what it is for.
 * @param {Element} el
 */
export const markupWords = (el) =>
  ['id', 'class', 'name', 'data-testid', 'data-action']
    .map((name) => attribute(el, name))
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase();

/** @param {Element} el */
const attributesOf = (el) =>
  el
    .getAttributeNames()
    .slice(0, 30)
    .map((name) => [name, clip(attribute(el, name), 500)]);

/** @param {El} el */
export function describe(el) {
  const sameTag = [...el.ownerDocument.getElementsByTagName(el.localName)];
  const ancestors = lineage(parentOf(el)).filter((ancestor) => ancestor.ownerDocument === el.ownerDocument);
  const before = el.previousElementSibling ? textOf(el.previousElementSibling) : '';
  const index = sameTag.indexOf(el);
  return {
    tag: el.localName,
    attributes: attributesOf(el),
    text: clip(oneLine(is(el, 'html, body') ? '' : el.textContent), 120),
    index: Math.max(index, 0),
    sameTag: index < 0 ? 0 : sameTag.length,
    ancestors: ancestors
      .slice(0, 6)
      .map((ancestor) => ({ tag: ancestor.localName, attributes: attributesOf(ancestor) })),
    nearbyText: clip(
      before ||
        ancestors
          .slice(0, 3)
          .map((ancestor) => oneLine(ancestor.textContent))
          .find(Boolean) ||
        '',
      80,
    ),
    frame: el.ownerDocument === document ? null : el.ownerDocument.URL,
  };
}

const keysOf = perPass(Object.keys);

/**
 * A property that a framework keeps on an element under a generated name.
 * @param {any} el
 * @param {string} prefix
 */
export const privateOf = (el, prefix) => {
  const key = keysOf(el).find((one) => one.startsWith(prefix));
  return key && el[key];
};

/**
 * The functions of the components that rendered an element, nearest first.
 * @param {El} el
 * @returns {Function[]}
 */
export function componentsOf(el) {
  const found = [];
  for (let fiber = privateOf(el, '__reactFiber$'); fiber && found.length < 6; fiber = fiber.return) {
    const component = fiber.type?.render ?? fiber.type?.type ?? fiber.type;
    if (typeof component === 'function') found.push(component);
  }
  return found;
}

export const TEXT_FIELDS =
  'textarea, input:not([type]), input:is([type=text], [type=email], [type=tel], [type=url], [type=search], [type=password], [type=number])';
