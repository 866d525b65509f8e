// What changes in the document, and whether our last input caused it.

import { cause, currentInput, isCaused, noteEffect, taskEndings } from './cause.js';
import { capture, clip, hook, hookSetter, installers, native, observe, oneLine } from './native.js';
import { allElements, holds, is, lineage, parentOf, shadowOf, shadowRoots } from './tree.js';
import { watch } from './watch.js';

/** @type {WeakMap<Node, number>} How often each node has changed. */
export const changeCounts = new WeakMap();
/** @type {WeakMap<Node, number>} The input during which each node first changed by itself. */
const restlessSince = new WeakMap();
export let lastChangeAt = 0;

export const DECORATION = /ripple|wave|focus|hover|sparkle|cursor/i;

const observer = new MutationObserver((records) => noteChanges(records));

/** @param {Node} root */
function watchRoot(root) {
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
    characterDataOldValue: true,
  });
}

export function collectChanges() {
  const records = observer.takeRecords();
  if (records.length > 0) noteChanges(records);
}

taskEndings.push(collectChanges);

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  for (const { target } of records) {
    const count = (changeCounts.get(target) ?? 0) + 1;
    changeCounts.set(target, count);
    if (count <= 2 || (isCaused() && cause.depth <= 2)) lastChangeAt = native.now();
  }
  if (document.readyState === 'loading') return;
  watch.redrew ||= isCaused() && !cause.pressing;
  for (const change of netChanges(records)) {
    if (isCaused()) noteCaused(change);
    else noteUnprompted(change.target);
  }
}

/** @param {Node} node */
function noteUnprompted(node) {
  if (!restlessSince.has(node) && cause.depth > 0) restlessSince.set(node, currentInput);
  if (cause.slow || cause.depth === 0) return;
  if (restlessSince.get(node) === currentInput) watch.unexplained.add(node);
  const count = (watch.unprompted.get(node) ?? 0) + 1;
  watch.unprompted.set(node, count);
  watch.busiest = Math.max(watch.busiest, count);
}

/**
 * @typedef {object} Change
 * @property {Node} target
 * @property {string | null} name The attribute, if one changed.
 * @property {string | null} old
 * @property {Set<Node>} added
 * @property {Node[]} removed
 */

/**
 * What one task changed in the end: content drawn again as it was is no change.
 * @param {MutationRecord[]} records
 */
function netChanges(records) {
  /** @type {Map<Node, Map<string, Change>>} */
  const byTarget = new Map();
  for (const { target, type, attributeName: name, oldValue: old, addedNodes, removedNodes } of records) {
    const changes = byTarget.get(target) ?? new Map();
    const change = changes.get(name ?? type) ?? { target, name, old, added: new Set(), removed: [] };
    byTarget.set(target, changes.set(name ?? type, change));
    for (const node of removedNodes) {
      if (!change.added.delete(node)) change.removed.push(node);
    }
    for (const node of addedNodes) change.added.add(node);
  }
  const all = [...byTarget.values()].flatMap((changes) => [...changes.values()]);
  const fresh = new Set(all.flatMap((change) => [...change.added]));
  const markup = (/** @type {any[]} */ nodes) => nodes.map((node) => node.outerHTML ?? node.nodeValue).join('');
  return all.filter(({ target, name, old, added, removed }) => {
    if (!target.isConnected || fresh.has(target) || lineage(parentOf(target)).some((el) => fresh.has(el))) return false;
    if (name) return /** @type {El} */ (target).getAttribute(name) !== old;
    if (target.nodeType === Node.TEXT_NODE) return target.nodeValue !== old;
    // Sorting moves the very same nodes, which leaves no trace of their old order.
    return (
      added.size !== removed.length || removed.some((node) => fresh.has(node)) || markup([...added]) !== markup(removed)
    );
  });
}

/** @param {Change} change */
function noteCaused({ target, name, old, added, removed }) {
  const el = /** @type {El} */ (target);
  // What moves by itself may have been due to change anyway.
  const change = restlessSince.has(target) && !name ? 'live-content' : 'document';
  if (name && cause.pressing) {
    const before = watch.pressed.get(el) ?? new Map();
    if (!before.has(name)) watch.pressed.set(el, before.set(name, old));
  } else if (name === 'class') {
    if (!watch.classes.has(el)) watch.classes.set(el, old ?? '');
    if (isStyled(changedClasses(el, old))) watch.changes.add('document');
  } else if (name) {
    const pressedLook =
      name === 'style' && !watch.wired && watch.control && (holds(el, watch.control) || holds(watch.control, el));
    if (!DECORATION.test(name) && !pressedLook) watch.changes.add('document');
  } else {
    const isDecoration = (/** @type {any} */ node) =>
      !node.textContent && DECORATION.test(node.getAttribute?.('class') ?? '');
    if (target.nodeType !== Node.TEXT_NODE && [...added, ...removed].every(isDecoration)) return;
    watch.changes.add(change);
    for (const node of target.nodeType === Node.TEXT_NODE ? [target] : added) noteText(node);
  }
}

/** @param {Node} node */
function noteText(node) {
  const holder = node.nodeType === Node.ELEMENT_NODE ? /** @type {El} */ (node) : parentOf(node);
  if (!holder || is(holder, 'script, style') || watch.written.size >= 200) return;
  watch.written.add(holder);
  // Kept now, because a toast may be gone by the time that we look.
  watch.texts.push(clip(oneLine(node.textContent), 400));
}

/**
 * @param {Element} el
 * @param {string | null} old
 */
export function changedClasses(el, old) {
  const before = new Set((old ?? '').split(/\s+/));
  return [...before.symmetricDifference(new Set(el.classList))].filter(
    (name) => name && !/ripple|focus|hover/i.test(name),
  );
}

/**
 * Whether any style sheet mentions one of these classes. One that we cannot read may.
 * @param {string[]} names
 */
export function isStyled(names) {
  if (names.length === 0) return false;
  const roots = [
    document,
    ...allElements()
      .map((el) => shadowOf(el) ?? el.contentDocument)
      .filter(Boolean),
  ];
  const selectors = [...names.map((name) => `.${CSS.escape(name)}`), '[class'];
  /** @type {(rules: CSSRuleList) => boolean} */
  const styles = (rules) =>
    [...rules].some((/** @type {any} */ rule) => {
      const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
      const mentioned = selectors.some((selector) =>
        rule.selectorText
          ?.split(selector)
          .slice(1)
          .some((/** @type {string} */ rest) => !/^[\w-]/.test(rest)),
      );
      return mentioned || (inner?.length > 0 && styles(inner));
    });
  try {
    return roots.some((root) =>
      [...root.styleSheets, ...root.adoptedStyleSheets].some((sheet) => styles(sheet.cssRules)),
    );
  } catch {
    return true;
  }
}

installers.push((win) => {
  watchRoot(win.document);
  hook(win.Element.prototype, 'attachShadow', (host, _, proceed) => {
    const root = proceed();
    shadowRoots.set(host, root);
    watchRoot(root);
    return root;
  });
  for (const name of ['getElementById', 'querySelector']) {
    hook(win.Document.prototype, name, (_, [wanted], proceed) => {
      const found = proceed();
      if (!found && isCaused() && !cause.pressing)
        watch.missing.add(name === 'querySelector' ? String(wanted) : `#${wanted}`);
      return found;
    });
  }
  observe(win.Element.prototype, 'animate', () => cause.pressing || !watch.wired || noteEffect('motion'));
  for (const name of ['play', 'pause', 'reverse', 'cancel']) {
    observe(win.Animation.prototype, name, () => cause.pressing || !watch.wired || noteEffect('motion'));
  }
  for (const name of ['insertRule', 'deleteRule', 'replace', 'replaceSync']) {
    observe(win.CSSStyleSheet.prototype, name, () => cause.pressing || noteEffect('document'));
  }
  for (const owner of [win, win.Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView'])
      observe(owner, name, () => noteEffect('scroll'));
  }
  for (const name of ['scrollTop', 'scrollLeft']) {
    hookSetter(win.Element.prototype, name, (el, value) => (el[name] !== value && noteEffect('scroll'), value));
  }
  capture(win, ['beforetoggle', 'invalid', 'command'], () => noteEffect('visibility'));
});
