// Reading a game's score.

import { drawnTexts } from './canvas.js';
import { selectorOf } from './locate.js';
import { markupWords } from './names.js';
import { inOnePass, oneLine } from './native.js';
import { NUMBER, labelOfNumber, parseNumber } from './numbers.js';
import { rowOf } from './traits.js';
import { allElements, attribute, is, ownText, parentOf, refer, within } from './tree.js';

/** Words only say which number to look at first. Without them, it is whatever starts at zero. */
const SCORE_WORDS = /\b(scores?|points|pts)\b|điểm|punkte|puntos|puntuación|得分|分数|スコア/i;
export const RECORD_WORDS =
  /\b(best|high|hi|highscore|top|record|final|max|per|rate|cost|price|goal|target|time|timer)\b|\/ ?s(ec)?\b/i;

/** @typedef {{ key: string, label: string, value: number, el?: El }} Counter */

/** @returns {Counter[]} */
function drawnCounters() {
  return drawnTexts().flatMap((text, at, texts) => {
    const label = text.replace(/[\d.,]*\d/g, '').trim();
    const value = parseNumber(text) ?? (/^\d+$/.test(texts[at + 1] ?? '') ? Number(texts[at + 1]) : null);
    return value !== null && text.length < 60
      ? [{ key: /\p{L}/u.test(label) ? label : `drawn ${at % 4}`, label, value }]
      : [];
  });
}

/** @returns {Counter[]} The numbers that stand by themselves or after a short label, outside lists and controls. */
export function counters() {
  const written = allElements().flatMap((el) => {
    const text = ownText(el);
    if (text.length > 30 || !NUMBER.test(text) || /\d:\d\d/.test(text) || is(el, 'script, style, option')) return [];
    const isInProse = /^(\s+\p{L}+){3}/u.test(el.nextSibling?.nodeValue ?? '');
    if (isInProse || within(el, 'button, a') || !el.checkVisibility()) return [];
    const names = [el, parentOf(el) ?? el]
      .map(markupWords)
      .join(' ')
      .replace(/\b(text|bg|border|from|to) \w+( \d+)?/g, '');
    const label = oneLine(`${attribute(el, 'id')} ${labelOfNumber(el)} ${names}`);
    return rowOf(el) && !SCORE_WORDS.test(label) && !el.id
      ? []
      : [{ key: `${selectorOf(el)} ${labelOfNumber(el)}`, label, value: parseNumber(text) ?? 0, el }];
  });
  // A canvas that is never cleared keeps older texts; the latest of each counts.
  const drawn = new Map(drawnCounters().map((counter) => [counter.key, counter]));
  return [
    ...drawn.values(),
    ...written.slice(0, 60).map((counter, at, all) => ({
      ...counter,
      key: `${counter.key} ${all.slice(0, at).filter(({ key }) => key === counter.key).length}`,
    })),
  ];
}

/** @type {Map<string, number>} The first value of each score. */
const firstScores = new Map();
/** @type {Set<string>} The counters that have stood at zero. */
const zeroed = new Set();
/** @type {Counter[]} */
export let lastScores = [];
export let scoreMoved = false;

export function readScore() {
  const current = inOnePass(counters).filter(({ label }) => !RECORD_WORDS.test(label));
  // A result that shows only at the end says nothing of a running score beside it.
  const isRunning = lastScores.length > 0 && current.some(({ key }) => zeroed.has(key) && firstScores.has(key));
  for (const { key, value } of isRunning ? current.filter(({ key }) => firstScores.has(key)) : current)
    if (value === 0) zeroed.add(key);
  const named = current.filter(({ key, label }) => SCORE_WORDS.test(label) && (!isRunning || firstScores.has(key)));
  const scores = named.length > 0 ? named : current.filter(({ key }) => zeroed.has(key));
  for (const { key, value } of scores) {
    if (!firstScores.has(key)) firstScores.set(key, value);
    scoreMoved ||= firstScores.get(key) !== value;
  }
  if (scores.length > 0) lastScores = scores;
}

/** Whether the score is named as one, or is the only count that a canvas shows. */
export const isScoreCertain = () =>
  lastScores.some(({ label, el }) => SCORE_WORDS.test(label) || (!el && lastScores.length === 1));

/** `Score` in Rust. */
export function scoreReport() {
  readScore();
  const [first] = lastScores;
  const el = lastScores.find((counter) => counter.el)?.el;
  return {
    shown: Boolean(first),
    certain: isScoreCertain(),
    moved: scoreMoved,
    label: first?.label ?? '',
    value: first?.value ?? 0,
    several: lastScores.length > 1,
    reference: el ? refer(el) : null,
  };
}

export function forgetScore() {
  firstScores.clear();
  scoreMoved = false;
  readScore();
}
