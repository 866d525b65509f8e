// What the outline leaves out: what a page holds without showing it, and how it is divided.

import { clip, oneLine } from './native.js';
import { pageText } from './page_text.js';
import { allElements, attribute, is, isLaidOut, ownText, textOf } from './tree.js';

/**
 * @param {El} el
 * @param {El | undefined} heading
 */
function regionOf(el, heading) {
  const markup = `${attribute(el, 'id')} ${attribute(el, 'aria-label')}`.replace(/([a-z])([A-Z])/g, '$1 $2');
  return {
    heading: heading ? clip(textOf(heading), 200) : '',
    id: attribute(el, 'id'),
    names: [clip(oneLine(markup), 200), el.classList[0], el.localName].filter(Boolean),
    isTitle: heading?.localName === 'h1',
    isMajor: heading?.localName === 'h2',
  };
}

export function holdings() {
  const all = allElements();
  const having = (/** @type {string} */ selector) => all.filter((el) => is(el, selector));
  const joined = (/** @type {(string | null)[]} */ texts) => clip(oneLine(texts.join(' ')), 400000);
  const spoken = (/** @type {El} */ el) =>
    ['alt', 'aria-label', 'title', 'placeholder'].map((name) => attribute(el, name));
  const content = having(':not(script, style)');
  const boxes = having('section, header, footer, nav, article[id], div[id]').filter(isLaidOut);
  const headings = having('h1, h2, h3, h4, [role=heading]').filter(isLaidOut);
  const firstHeadings = boxes.map((box) => headings.find((heading) => box.contains(heading)));
  const loose = headings.filter((heading) => heading.id || !firstHeadings.includes(heading));
  const templates = [...document.querySelectorAll('template')].map((template) => template.content);
  const hiddenForms = [
    ...having('form, textarea').filter((el) => !el.checkVisibility({ visibilityProperty: true })),
    ...templates.filter((it) => it.querySelector('form')),
  ];
  const frames = having('iframe[src]').filter((el) => !el.contentDocument);
  const menu = ':is(nav, header, aside, [role=tablist]) :is(button:not([aria-expanded]), [role=tab], [onclick])';
  return {
    shown: clip(pageText(), 200000),
    held: joined([...content.map(ownText), ...content.flatMap(spoken), ...templates.map((it) => it.textContent)]),
    code: joined([
      ...[...document.scripts].map((script) => script.text),
      ...content.map((el) => attribute(el, 'onclick')),
    ]),
    regions: [
      ...boxes.map((box, at) => regionOf(box, firstHeadings[at])),
      ...loose.map((el) => regionOf(el, el)),
    ].slice(0, 400),
    hiddenForms: hiddenForms.length,
    outsideFrames: frames.filter((el) => !/maps|youtube|vimeo/.test(attribute(el, 'src'))).length,
    menuButtons: having(menu).length,
    hasCanvas: having('canvas').length > 0,
  };
}
