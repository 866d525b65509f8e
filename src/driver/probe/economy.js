// An idle game's earnings, measured before and after a purchase.

import { FRAME, advance } from './clock.js';
import { hasPrice, pressables } from './game.js';
import { nameOf } from './names.js';
import { inOnePass, nextTask } from './native.js';
import { RESTART_WORDS, isAside } from './player.js';
import { RECORD_WORDS, counters } from './score.js';

/** Every number that may be what the player has. */
export const balances = () =>
  inOnePass(counters)
    .filter(({ label }) => !RECORD_WORDS.test(label))
    .map(({ value }) => value);

/**
 * The most that any balance rises while `work` runs.
 * @param {() => Promise<unknown>} work
 */
async function gainFrom(work) {
  const before = balances();
  await work();
  await advance(2 * FRAME);
  return Math.max(0, ...balances().map((value, at) => value - (before[at] ?? value)));
}

/**
 * @param {El | undefined} el
 * @param {number} times
 */
async function tap(el, times) {
  for (let done = 0; el && done < times; done++) {
    el.click();
    await nextTask();
  }
}

/** @type {El | undefined} */
let earner;

/**
 * Earns for a while with the control that pays best, and by waiting. False if no control pays.
 * @param {string[]} avoided
 */
export async function earn(avoided) {
  const pieces = pressables(avoided)
    .filter((el) => !isAside(el) && !hasPrice(el) && !RESTART_WORDS.test(nameOf(el)))
    .slice(0, 6);
  for (const piece of earner ? [] : pieces) if ((await gainFrom(() => tap(piece, 1))) > 0) earner ??= piece;
  await tap(earner, 120);
  await advance(30000);
  return Boolean(earner);
}

export async function income() {
  return {
    clicking: await gainFrom(() => tap(earner, 10)),
    waiting: await gainFrom(() => advance(30000)),
    balances: balances(),
  };
}
