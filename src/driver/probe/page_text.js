// What the page says, and the text of its scripts.

import { drawnTexts } from './canvas.js';
import { clip, native, oneLine } from './native.js';
import { allElements, isLaidOut, ownText, shadowOf, textOf } from './tree.js';

/** All the text that the page shows. */
export function pageText() {
  const parts = [document.body?.innerText ?? ''];
  for (const el of allElements()) {
    const roots = shadowOf(el)?.children ?? (el.localName === 'iframe' ? [el.contentDocument?.body] : []);
    for (const root of roots) if (root?.checkVisibility()) parts.push(textOf(root));
    if (el.localName === 'input' && /^(submit|button|reset)$/.test(el.type) && el.checkVisibility())
      parts.push(el.value);
  }
  return oneLine([...parts, ...drawnTexts()].join(' '));
}

/** The page's text in blocks, so that what a submission adds can be told apart. */
export function textBlocks() {
  return (document.body?.innerText ?? '')
    .split('\n')
    .concat(
      allElements().flatMap((el) =>
        shadowOf(el) || el.localName === 'iframe'
          ? allElements(shadowOf(el) ?? el.contentDocument ?? el)
              .filter(isLaidOut)
              .map(ownText)
          : [],
      ),
    )
    .map(oneLine)
    .filter(Boolean)
    .slice(0, 3000)
    .map((text) => clip(text, 500));
}

/** The text of the page's own scripts. */
async function readScripts() {
  const loaded = performance
    .getEntriesByType('resource')
    .map(({ name }) => name)
    .filter((url) => url.startsWith(location.origin) && /\.[cm]?[jt]sx?(\?|$)/.test(url));
  const own = loaded.filter((url) => !/jquery|node_modules|\/(lib|vendor)s?\//i.test(url)).slice(0, 60);
  const texts = await Promise.all(
    own.map((url) =>
      native
        .fetch(url)
        .then((response) => response.text())
        .catch(() => ''),
    ),
  );
  return [...[...document.scripts].map((script) => script.text), ...texts].join('\n');
}

/** @type {{ count: number, text: Promise<string> } | undefined} */
let scriptsRead;

export function scriptText() {
  const count = performance.getEntriesByType('resource').filter(({ name }) => /\.[cm]?[jt]sx?(\?|$)/.test(name)).length;
  if (scriptsRead?.count !== count) scriptsRead = { count, text: readScripts() };
  return scriptsRead.text;
}

/** A browser without devices may rightly be told that it has none. */
const NEEDS_DEVICE = /getUserMedia|geolocation|request(Device|Adapter|Port|MIDIAccess)|['"]webgl2?['"]/;

/**
 * A block of a short page's text that its scripts spell out where they catch an error.
 * @param {string[]} blocks
 */
export async function apologyAmong(blocks) {
  const source = blocks.join('').length < 600 ? await scriptText() : '';
  const handlers = NEEDS_DEVICE.test(source)
    ? []
    : (source.match(/\bcatch\s*(\([^)]*\))?\s*\{[^}]{0,400}|\.catch\([^;]{0,300}/g) ?? []);
  const isOnlyThere = (/** @type {string} */ text) =>
    source.split(text).length === 2 && handlers.some((code) => code.includes(text));
  return blocks.find((block) => block.length >= 8 && isOnlyThere(block.slice(0, 30))) ?? null;
}
