// What a page shows, in brief: for a plan's promises, a model, and telling a real page from a missing one.

import { listControls } from './controls.js';
import { chosenForm, fieldsOf } from './forms.js';
import { UNSTABLE, standIn } from './locate.js';
import { FIELDS, markupWords, nameOf, roleOf } from './names.js';
import { clip, native, oneLine } from './native.js';
import { isDisabled } from './traits.js';
import { allElements, attribute, is, isLaidOut, lineage, ownText, parentOf, textOf, within } from './tree.js';

export function appearance() {
  const heading = document.querySelector('main h1') ?? document.querySelector('h1');
  const objects = allElements().filter(
    (el) => is(el, 'img, canvas, video, iframe, input, select, textarea') && el.checkVisibility(),
  );
  return {
    path: location.pathname + (/^#!?\//.test(location.hash) ? location.hash : ''),
    heading: heading ? clip(textOf(heading), 200) : '',
    text: clip(document.body?.innerText ?? '', 100000),
    objects: objects.length,
  };
}

function accessibilityTree() {
  const lines = [];
  for (const el of allElements()) {
    const role = roleOf(el);
    const inControl = within(parentOf(el) ?? el, 'a[href], button, h1, h2, h3, h4, h5, h6, select, label');
    if (inControl && !is(el, FIELDS)) continue;
    const text =
      role && !/^(listitem|cell|row|list|article|banner|contentinfo|complementary)$/.test(role)
        ? nameOf(el)
        : clip(ownText(el), 160);
    if ((!role && !text) || is(el, 'script, style, label') || !isLaidOut(standIn(el))) continue;
    const depth = lineage(el).slice(1).filter(roleOf).length;
    const id = attribute(el, 'id');
    const extras = [
      role === 'link' && attribute(el, 'href'),
      id && !UNSTABLE.test(id) && `#${id}`,
      role && isDisabled(el) && 'disabled',
    ];
    lines.push(
      oneLine(`${role || 'text'} ${text && native.stringify(text)} ${extras.filter(Boolean).join(' ')}`).replace(
        /^/,
        '  '.repeat(depth),
      ),
    );
    if (lines.length >= 400) break;
  }
  return lines.join('\n');
}

export function outline() {
  const shown = allElements()
    .map((el) => ({ el, role: roleOf(el) }))
    .filter(({ el, role }) => role && isLaidOut(standIn(el)));
  const list = listControls([]).controls.filter(({ inBanner }) => !inBanner);
  const forms = list
    .filter(({ kind }) => kind === 'form')
    .flatMap(({ target, name }) => {
      const form = chosenForm(target)?.form;
      if (!form) return [];
      const headings = (/** @type {El} */ around) => [...around.querySelectorAll('h1, h2, h3, h4, legend')];
      const isBefore = (/** @type {Element} */ el) =>
        form.compareDocumentPosition(el) === Node.DOCUMENT_POSITION_PRECEDING;
      const heading = lineage(form)
        .slice(0, 4)
        .map((around) => headings(around).findLast(isBefore) ?? headings(around)[0])
        .find(Boolean);
      const fields = (is(form, FIELDS) ? [form] : fieldsOf(form)).map((field) => ({
        label: nameOf(field),
        kind: field.type,
        words: markupWords(field),
      }));
      return [
        {
          target,
          submit: name,
          heading: oneLine(heading?.textContent),
          words: `${markupWords(form)} ${attribute(form, 'aria-label')}`,
          fields,
        },
      ];
    });
  return {
    title: document.title,
    headings: shown
      .filter(({ role }) => role === 'heading')
      .slice(0, 200)
      .map(({ el }) => nameOf(el)),
    links: shown
      .filter(({ role }) => role === 'link')
      .slice(0, 300)
      .map(({ el }) => ({ name: nameOf(el), href: attribute(el, 'href') })),
    controls: list.filter(({ kind }) => kind !== 'link').map(({ target }) => target),
    forms,
    tree: accessibilityTree(),
  };
}
