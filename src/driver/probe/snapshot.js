// The page as it stands, read in one pass. `Snapshot` in Rust.

import { brokenValues } from './broken.js';
import { canvasHash, drawnTexts, mainCanvas } from './canvas.js';
import { collectChanges } from './changes.js';
import { content } from './content.js';
import { listControls } from './controls.js';
import { openModals } from './cover.js';
import { KEYS, isRoot, stageHandlers } from './listeners.js';
import { matchesOf, selectorOf } from './locate.js';
import { FIELDS, TEXT_FIELDS, nameOf, roleOf } from './names.js';
import { clip, inOnePass, oneLine } from './native.js';
import { readings } from './numbers.js';
import { apologyAmong, textBlocks } from './page_text.js';
import { isSounding } from './sound.js';
import { storedValues } from './storage.js';
import { isRow, isShared, shapeOf } from './traits.js';
import { allElements, focused, is, isLaidOut, isShown, ownText, refer, styleOf, textOf, within } from './tree.js';

const MOST_ROWS = 200;

/** Alike siblings, as rows of cells. */
function collections() {
  const rows = allElements()
    .values()
    .filter((el) => isRow(el) && !isShared(el) && isLaidOut(el))
    .take(MOST_ROWS);
  const cellsOf = (/** @type {El} */ row) =>
    [row, ...allElements(row).slice(0, 30)]
      .map((el) => clip(is(el, TEXT_FIELDS) ? el.value : ownText(el), 200))
      .filter(Boolean);
  return [...Map.groupBy(rows, shapeOf)].map(([shape, alike]) => ({ shape, rows: alike.map(cellsOf) }));
}

/** @param {El} field */
const readField = (field) => ({
  name: nameOf(field),
  kind: field.type,
  value:
    field.type === 'password'
      ? ''
      : clip(is(field, '[type=checkbox], [type=radio]') ? String(field.checked) : field.value, 200),
});

/** What shows that the page is still at work: a mark for screen readers, or a wordless thing that moves for ever. */
function busySign() {
  const turning = document
    .getAnimations()
    .filter((animation) => animation.effect?.getComputedTiming().endTime === Infinity)
    .map((animation) => /** @type {El} */ (/** @type {KeyframeEffect} */ (animation.effect).target))
    .filter((el) => el && !oneLine(el.textContent) && !is(el, 'img') && !isShared(el));
  const marked = allElements().filter(
    (el) =>
      is(el, '[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])') ||
      (!is(el, 'script, style') && /^\p{L}[\p{L} ]{2,24}(…|\.\.\.)$/u.test(ownText(el))),
  );
  const sign = [...turning, ...marked].find(isShown);
  return sign ? selectorOf(sign) : null;
}

/** Blocks of text that hold their place in the page and are wholly transparent. */
function transparentBlocks() {
  const isTransparent = (/** @type {El} */ el) =>
    !el.checkVisibility({ opacityProperty: true }) &&
    el.checkVisibility() &&
    styleOf(el).opacity === '0' &&
    /static|relative/.test(styleOf(el).position);
  return allElements()
    .filter(
      (el) =>
        isTransparent(el) &&
        isLaidOut(el) &&
        textOf(el).length >= 20 &&
        !within(el, '[aria-hidden=true], [inert], [role=alert], [role=status], [role=tooltip]'),
    )
    .slice(0, 10)
    .map((el) => ({
      target: { css: selectorOf(el), nth: Math.max(matchesOf({ css: selectorOf(el) }).indexOf(el), 0) || undefined },
      reference: refer(el),
      text: clip(textOf(el), 80),
      animated:
        styleOf(el).animationName !== 'none' &&
        styleOf(el).animationFillMode === 'none' &&
        styleOf(el).animationIterationCount === '1',
      headed: Boolean(el.querySelector('h1, h2, h3')) && styleOf(el).pointerEvents !== 'none',
    }));
}

/** @param {El} el */
const paints = (el) =>
  (is(el, 'img, svg, canvas, video, audio, iframe, object, embed, frame, input, button, select, textarea') ||
    (!isRoot(el) && el.childElementCount < 2 && styleOf(el).backgroundImage.includes('url('))) &&
  isLaidOut(el);

export const isEmpty = (text = [...textBlocks(), ...drawnTexts()]) =>
  text.length === 0 && document.contentType === 'text/html' && !allElements().some(paints);

/**
 * @param {string[]} avoided
 * @param {boolean} scrolling
 * @param {boolean} compared Whether it is for a comparison with another site's, and not for the rules about faults.
 */
export async function snapshot(avoided, scrolling, compared) {
  collectChanges();
  const { broken, ...seen } = inOnePass(() => {
    const text = [...textBlocks(), ...drawnTexts()];
    const shown = (/** @type {string} */ selector) => allElements().filter((el) => is(el, selector) && isLaidOut(el));
    return {
      address: location.href,
      text,
      empty: isEmpty(text),
      pictures: shown('img, canvas, video, iframe, object, embed').filter((el) => !isShared(el)).length,
      fields: shown(FIELDS).slice(0, 200).map(readField),

      dialogs: openModals(document).map((el) => nameOf(el) || roleOf(el)),
      alerts: shown('[role=alert], [role=status]').map((el) => clip(textOf(el), 200)),
      editing: is(focused() ?? document.documentElement, `${TEXT_FIELDS}, [contenteditable]`),
      storage: storedValues(),
      canvas: canvasHash(),
      playable: Boolean(mainCanvas()) || stageHandlers(KEYS).length > 0,
      sounding: isSounding(),
      busy: busySign(),

      broken: brokenValues(),
      backdrop: [document.documentElement, document.body].map((el) => el && styleOf(el).backgroundColor).join(),
      ...(compared
        ? { content: content() }
        : { numbers: readings(), collections: collections(), transparent: transparentBlocks() }),
      ...listControls(avoided, scrolling),
    };
  });
  return { ...seen, broken: await broken, apology: await apologyAmong(seen.text) };
}
