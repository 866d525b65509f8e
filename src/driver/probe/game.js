// What makes a page a game: the keys that it listens for, its canvas and what can be pressed.

import { mainCanvas } from './canvas.js';
import { frameCallbacks, timers } from './clock.js';
import { kindOf } from './controls.js';
import { CLICKS, KEYS, handlersOf, sourceOf, stageHandlers } from './listeners.js';
import { standIn, targetOf } from './locate.js';
import { TEXT_FIELDS } from './names.js';
import { clip, inOnePass } from './native.js';
import { pageText, scriptText } from './page_text.js';
import { scoreReport } from './score.js';
import { hasAudioCode } from './sound.js';
import { isIrreversible } from './stakes.js';
import { isAvoided, isDisabled } from './traits.js';
import { allElements, is, isLaidOut, textOf } from './tree.js';

const STEERING = /^(Arrow\w+|Space|[wasd])$/;
const USUAL_KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space', 'Enter', 'w', 'a', 's', 'd'];

/** @param {string} source */
function keysIn(source) {
  /** @type {Record<string, string>} */
  const named = {
    13: 'Enter',
    32: 'Space',
    37: 'ArrowLeft',
    38: 'ArrowUp',
    39: 'ArrowRight',
    40: 'ArrowDown',
    ' ': 'Space',
    SPACE: 'Space',
    RETURN: 'Enter',
    ENTER: 'Enter',
    LEFT: 'ArrowLeft',
    UP: 'ArrowUp',
    RIGHT: 'ArrowRight',
    DOWN: 'ArrowDown',
    ONE: '1',
  };
  const patterns = [
    /\b(Arrow(?:Left|Right|Up|Down))\b/g,
    /\bKey([A-Z])\b/g,
    /\bDigit(\d)\b/g,
    /['"`](Space|Enter)['"`]/g,
    /(?:key\w*(?:\.toLowerCase\(\))?\s*[=!]==?\s*|case\s*|keys?\w*\[)['"`]([a-zA-Z\d ])['"`]/gi,
    /\bkeys?\w*\.([a-z])\b/g,
    /\bKEYS?\.([A-Z]+)\b/g,
  ];
  const written = patterns.flatMap((pattern) =>
    [...source.matchAll(pattern)].map((found) => named[found[1]] ?? found[1]),
  );
  const numbered = /keyCode|\.which/.test(source)
    ? [...source.matchAll(/(?:[=!]=\s*|case\s+|\[)(\d\d)\b|\b(\d\d)\s*:/g)].map((found) => Number(found[1] ?? found[2]))
    : [];
  const fromNumbers = numbered.map(
    (code) => named[code] ?? (code >= 65 && code <= 90 ? String.fromCharCode(code) : ''),
  );
  return [...new Set([...written, ...fromNumbers].map((key) => (key.length === 1 ? key.toLowerCase() : key)))].filter(
    (key) => /^(.|Arrow\w+|Space|Enter)$/.test(key),
  );
}

/** The keys that its handlers name, and those that its other code does, where a table of keys may stand. */
export async function namedKeys() {
  const handlers = stageHandlers(KEYS);
  if (handlers.length === 0) return [];
  const [own, source] = [keysIn(handlers.map(sourceOf).join('\n')), await scriptText()];
  // A framework's bundle names keys of its own.
  const others = source.length < 150000 || mainCanvas() ? keysIn(source) : [];
  return [...new Set([...own, ...(others.length < 24 ? others : USUAL_KEYS)])];
}

export async function gameKeys() {
  const keys = await namedKeys();
  return keys.some((key) => STEERING.test(key)) || stageHandlers(KEYS).length === 0
    ? keys
    : [...new Set([...keys, ...USUAL_KEYS])];
}

/** @param {string[]} avoided */
export function pressables(avoided) {
  const pressable = (/** @type {El} */ el) =>
    /button|listener|pointer|choice|form/.test(kindOf(el) ?? '') &&
    !is(el, `${TEXT_FIELDS}, select, [type=range], [type=file]`);
  return inOnePass(() =>
    allElements().filter(
      (el) =>
        pressable(el) && isLaidOut(standIn(el)) && !isDisabled(el) && !isIrreversible(el) && !isAvoided(el, avoided),
    ),
  );
}

/**
 * Whether its label names a number beside words, as an upgrade names its price.
 * @param {El} el
 */
export const hasPrice = (el) => /\d/.test(textOf(el)) && /\p{L}{2}/u.test(textOf(el));

/**
 * `GameSigns` in Rust.
 * @param {string[]} avoided
 */
export async function gameSigns(avoided) {
  const [keys, hasAudio, canvas, text] = [await namedKeys(), await hasAudioCode(), mainCanvas(), pageText()];
  return inOnePass(() => ({
    keys,
    hasAudio,
    listens: stageHandlers(KEYS).length > 0,
    canvas: Boolean(canvas),
    canvasListens: Boolean(canvas && handlersOf(canvas, [...CLICKS, 'mousemove', 'pointermove']).length > 0),
    loops: frameCallbacks.size > 0 || [...timers.values()].some((timer) => timer.repeats || timer.cause.depth > 2),
    score: scoreReport(),
    buttons: pressables(avoided).length,
    links: allElements().filter((el) => is(el, 'a[href]')).length,
    text: clip(text, 4000),
    priced: allElements()
      .filter(
        (el) => is(el, 'button, [role=button], [onclick]') && hasPrice(el) && isLaidOut(el) && !isAvoided(el, avoided),
      )
      .slice(0, 4)
      .map(targetOf),
  }));
}
