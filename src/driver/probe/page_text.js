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

/** @type {Set<HTMLScriptElement>} A script may take itself out of the page as it draws it. */
const parsedScripts = new Set();
const parsing = new MutationObserver(() => {
  for (const script of document.scripts) parsedScripts.add(script);
  if (document.readyState !== 'loading') parsing.disconnect();
});
parsing.observe(document, { childList: true, subtree: true });

function ownScripts() {
  const loaded = new Set(performance.getEntriesByType('resource').map(({ name }) => name));
  const isOwn = (/** @type {string} */ url) =>
    url.startsWith(location.origin) &&
    /\.[cm]?[jt]sx?(\?|$)/.test(url) &&
    !/jquery|node_modules|\/(lib|vendor)s?\//i.test(url);
  return [...loaded].filter(isOwn).slice(0, 60);
}

/** @param {string[]} addresses */
async function readScripts(addresses) {
  const read = (/** @type {string} */ url) =>
    native
      .fetch(url)
      .then((response) => response.text())
      .catch(() => '');
  const inline = [...parsedScripts.union(new Set(document.scripts))].map((script) => script.text);
  return [...inline, ...(await Promise.all(addresses.map(read)))].join('\n');
}

/** @type {{ count: number, text: Promise<string> } | undefined} */
let scriptsRead;

/** The text of the page's own scripts. */
export function scriptText() {
  const addresses = ownScripts();
  if (scriptsRead?.count !== addresses.length) scriptsRead = { count: addresses.length, text: readScripts(addresses) };
  return scriptsRead.text;
}

const CATCHES = /\bcatch\s*(\([^)]*\))?\s*\{[^}]{0,400}|\.catch\([^;]{0,300}/g;
/** A browser without devices may rightly be told that it has none. */
const NEEDS_DEVICE = /getUserMedia|geolocation|request(Device|Adapter|Port|MIDIAccess)|['"]webgl2?['"]/;

/** @type {WeakMap<Promise<string>, string[]>} */
const errorHandlers = new WeakMap();

/**
 * A block of a short page's text that its scripts spell out only where they catch an error.
 * @param {string[]} blocks
 */
export async function apologyAmong(blocks) {
  if (blocks.join('').length >= 600) return null;
  const reading = scriptText();
  const source = await reading;
  if (!errorHandlers.has(reading))
    errorHandlers.set(reading, (!NEEDS_DEVICE.test(source) && source.match(CATCHES)) || []);
  const isOnlyThere = (/** @type {string} */ text) =>
    errorHandlers.get(reading)?.some((code) => code.includes(text)) && source.split(text).length === 2;
  return blocks.find((block) => block.length >= 8 && isOnlyThere(block.slice(0, 30))) ?? null;
}
