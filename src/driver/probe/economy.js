// An idle game's earnings, measured before and after a purchase.

const INCOME_WORDS = /\d.{0,20}(per |\/ ?)(click|tap|sec|s\b)|auto.?click|mỗi (giây|lần)/i;
const PURCHASE_WORDS = /\b(buy|upgrade|purchase|cost|hire|build)\b|mua|nâng cấp/i;

/** @param {El} el */
const isPurchase = (el) => PURCHASE_WORDS.test(wordsOf(el)) || INCOME_WORDS.test(nameOf(el));

const purchases = () =>
  allElements().filter((el) => is(el, 'button, [role=button], [onclick]') && isPurchase(el) && isLaidOut(el));

/** The usual names for what a player earns, and whatever this game's prices are in. */
function currencyWords() {
  const prices = purchases()
    .filter((el) => INCOME_WORDS.test(nameOf(el)))
    .flatMap((el) => [...nameOf(el).matchAll(/\d\s*(?!per|sec|click|mỗi)(\p{L}{3,}?)s?(?!\p{L})/gu)]);
  return new RegExp([CURRENCY_WORDS.source, ...prices.map(([, word]) => word)].join('|'), 'i');
}

/** Every number that may be what the player has. */
const balances = () =>
  numberReadings()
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
 * Earns for a while with the control that pays best, and by waiting.
 * @param {string[]} avoided
 */
async function earn(avoided) {
  const pieces = pressables(avoided)
    .filter((el) => isPiece(el) && !isPurchase(el))
    .slice(0, 6);
  for (const piece of earner ? [] : pieces) if ((await gainFrom(() => tap(piece, 1))) > 0) earner ??= piece;
  await tap(earner, 120);
  await advance(30000);
}

async function income() {
  return {
    clicking: await gainFrom(() => tap(earner, 10)),
    waiting: await gainFrom(() => advance(30000)),
    balances: balances(),
  };
}
