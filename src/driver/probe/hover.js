// What style sheets show only on hover or on focus.

import { fits, isLaidOut, lineage } from './tree.js';

/** @type {Map<string, string[]>} */
const revealingRules = new Map();

/**
 * The selectors of the rules that show an element when something near it is in a state, with that state taken out.
 * @param {RegExp} state
 */
export function revealingSelectors(state) {
  /** @type {(rules: CSSRuleList) => string[]} */
  const revealing = (rules) =>
    [...rules].flatMap((/** @type {any} */ rule) => {
      const plain = rule.selectorText?.replace(state, '');
      const shows =
        plain !== rule.selectorText && (/^(?!none)./.test(rule.style.display) || rule.style.visibility === 'visible');
      return shows ? [plain] : rule.cssRules ? revealing(rule.cssRules) : [];
    });
  const key = `${state} ${document.styleSheets.length}`;
  if (!revealingRules.has(key)) {
    const readable = [...document.styleSheets].filter((sheet) => !sheet.href || sheet.href.startsWith(location.origin));
    revealingRules.set(
      key,
      readable.flatMap((sheet) => revealing(sheet.cssRules)),
    );
  }
  return revealingRules.get(key) ?? [];
}

/**
 * The element to hover over, where a style sheet shows this hidden one on hover.
 * @param {El} el
 */
export function hoverHost(el) {
  const selectors = revealingSelectors(/(?<!\\):hover/g);
  if (selectors.length === 0) return undefined;
  const line = lineage(el).slice(0, 6);
  const shown = line.findIndex(isLaidOut);
  return shown > 0 && selectors.some((selector) => fits(line[shown - 1], selector)) ? line[shown] : undefined;
}
