// From a script's target to an element, and back.

import { FIELDS, PRESSED_ROLES, TYPED_ROLES, nameOf, roleOf } from './names.js';
import { clip, fold, inOnePass, native, oneLine, perPass } from './native.js';
import { allElements, attribute, fits, is, isLaidOut, lineage, styleOf, textOf } from './tree.js';

const foldedName = perPass((/** @type {El} */ el) => fold(nameOf(el)));
const foldedText = perPass((/** @type {El} */ el) => fold(el.textContent));
const operable = (/** @type {string} */ role) => PRESSED_ROLES.test(role) || TYPED_ROLES.test(role);

/** The elements of a role; with none given, all that can be operated. */
const ofRole = perPass((/** @type {string | undefined} */ role) =>
  allElements().filter((el) => (role ? roleOf(el) === role : operable(roleOf(el)))),
);
const selectedBy = perPass((/** @type {string | undefined} */ css) =>
  css ? allElements().filter((el) => fits(el, css)) : [],
);

/** @param {string} name */
export const withoutNumbers = (name) => name.replace(/[\d.,]*\d/g, '#');

/**
 * @param {string} name
 * @param {string} part
 */
function hasWords(name, part) {
  const at = name.indexOf(part);
  const isLetter = (/** @type {string | undefined} */ character) => /[\p{sc=Latin}\p{N}]/u.test(character ?? '');
  return at >= 0 && !isLetter(name[at - 1]) && !isLetter(name[at + part.length]);
}

/**
 * Every element that a target may mean, by the first rule that finds any that is laid out.
 * @param {Target} target
 * @param {boolean} [counting] Whether a part of the name counts as much as the whole.
 */
export function matchesOf({ role, name: given, css }, counting = false) {
  const name = fold(given);
  const whole = (/** @type {El} */ el) => foldedName(el) === name || fold(attribute(el, 'placeholder')) === name;
  const part = (/** @type {El} */ el) => hasWords(foldedName(el), name);
  /** @param {(text: string) => boolean} test */
  const innermost = (test) => {
    const found = allElements().filter((el) => !is(el, 'script, style, html') && test(foldedText(el)));
    return found.filter((el, at) => !found[at + 1] || !el.contains(found[at + 1]));
  };
  const byMarkup = (/** @type {El} */ el) =>
    fold(attribute(el, 'aria-label') || attribute(el, 'alt') || attribute(el, 'id')) === name;
  const rules = !name
    ? [() => (css ? selectedBy(css) : ofRole(role))]
    : [
        () => selectedBy(css).filter(whole),
        () => ofRole(role).filter(counting ? part : whole),
        // A repair may turn a div into a button or a link into one, so the name outlasts the role.
        () => (!role || operable(role) ? ofRole(undefined).filter(whole) : []),
        () =>
          ofRole(role).filter((el) => withoutNumbers(foldedName(el)) === withoutNumbers(name) && /\p{L}/u.test(name)),
        () => (role ? [] : innermost((text) => text === name)),
        () => (selectedBy(css).length === 1 ? selectedBy(css) : []),
        () => ofRole(role).filter(part),
        () => (role ? [] : innermost((text) => hasWords(text, name))),
        () => (role ? [] : allElements().filter(byMarkup)),
      ];
  for (const rule of rules) {
    const found = rule().filter((el) => isLaidOut(standIn(el)));
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * What a visitor presses for this element: an input that is hidden behind its label is worked through that.
 * @param {El} el
 * @returns {El}
 */
export function standIn(el) {
  if (!is(el, 'input:is([type=checkbox], [type=radio], [type=file])')) return el;
  const isHidden = !isLaidOut(el) || styleOf(el).opacity === '0' || styleOf(el).pointerEvents === 'none';
  return (isHidden && [...(el.labels ?? [])].find(isLaidOut)) || el;
}

/**
 * @param {El[]} found
 * @param {string} near
 */
function nearestFirst(found, near) {
  const text = fold(near);
  return found
    .map((el) => ({ el, distance: lineage(el).findIndex((around) => foldedText(around).includes(text)) }))
    .filter(({ distance }) => distance >= 0)
    .sort((a, b) => a.distance - b.distance)
    .map(({ el }) => el);
}

/**
 * @param {Target} target
 * @returns {El | undefined}
 */
export function locate(target) {
  return inOnePass(
    () => (target.near ? nearestFirst(matchesOf(target), target.near) : matchesOf(target))[target.nth ?? 0],
  );
}

/** Generated names change with each build, and state classes with each click. */
export const UNSTABLE =
  /\d{3}|[:[\]/.]|^(css|sc|jsx|svelte|astro|radix|headlessui)-|[«»]|^_r_|_[\w-]{5}|^(is-)?(active|open|selected|disabled|show|current)$/;

/**
 * A class that only some of a row of like elements have marks a state, such as the current slide's.
 * @param {El} el
 */
export function lastingClasses(el) {
  const [first, ...others] = [...el.classList].filter((name) => !UNSTABLE.test(name));
  if (!first) return [];
  const alike = [el.previousElementSibling, el.nextElementSibling].filter((other) => other?.classList.contains(first));
  return [first, ...others.filter((name) => alike.every((other) => other?.classList.contains(name)))];
}

/**
 * A short selector that should outlast a rebuild.
 * @param {El} el
 */
export function selectorOf(el) {
  const id = attribute(el, 'id');
  if (id && !UNSTABLE.test(id)) return `#${CSS.escape(id)}`;
  const marker = ['data-testid', 'data-action', 'name'].find((name) => /^[\w -]+$/.test(attribute(el, name)));
  if (marker) return `${el.localName}[${marker}="${attribute(el, marker)}"]`;
  const classes = lastingClasses(el).slice(0, 3);
  return CSS.escape(el.localName) + classes.map((name) => `.${CSS.escape(name)}`).join('');
}

const MOST_TOLD_APART = 60;

/** The matches of a target in JSON, and how many of them each element holds. */
const namesakes = perPass((/** @type {string} */ json) => {
  const found = matchesOf(JSON.parse(json));
  /** @type {Map<El, number>} */
  const held = new Map();
  for (const around of found.flatMap(lineage)) held.set(around, (held.get(around) ?? 0) + 1);
  return { found, held };
});

/**
 * @param {El} el
 * @returns {Target}
 */
export function targetOf(el) {
  const [role, name, css] = [roleOf(el), nameOf(el), selectorOf(el)];
  /** @type {Target} */
  const target = { role: role || undefined, name: name || undefined };
  if (!role || !name || css.startsWith('#')) target.css = css;
  const { found, held } = namesakes(native.stringify(target));
  if (found.length <= 1) return target;
  // Telling many namesakes apart by their neighbours would cost the square of their number.
  const card = found.length > MOST_TOLD_APART ? undefined : lineage(el).findLast((around) => held.get(around) === 1);
  const title = card?.querySelector('h1, h2, h3, h4, h5, h6, strong, label, td');
  const near = clip(oneLine(title?.textContent), 40).trim();
  if (near && fold(near) !== fold(name) && nearestFirst(found, near)[0] === el) return { ...target, near };
  return { ...target, nth: Math.max(found.indexOf(el), 0) || undefined };
}

/**
 * An empty element takes up no room, but is still there to be read.
 * @param {Target} target
 */
export function textIn(target) {
  const el =
    locate(target) ?? allElements().find((other) => target.css && fits(other, target.css) && other.checkVisibility());
  return el ? (is(el, FIELDS) ? el.value : textOf(el)) : null;
}
