// From a script's target to an element, and back.

/** @typedef {{ role?: string, name?: string, css?: string, near?: string, nth?: number }} Target */
/** @typedef {{ el: El, role: string, readonly name: string }} Entry */

/** Names are worked out only when asked for, because that takes layout. */
function nameIndex() {
  return allElements().map((el) => {
    let name = /** @type {string | undefined} */ (undefined);
    return {
      el,
      role: roleOf(el),
      get name() {
        return (name ??= fold(nameOf(el)));
      },
    };
  });
}

/**
 * @param {El} el
 * @param {string} selector
 */
function fits(el, selector) {
  try {
    return is(el, selector);
  } catch {
    return false;
  }
}

/** @param {string} name */
const withoutNumbers = (name) => name.replace(/[\d.,]*\d/g, '#');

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
 * @param {Entry[]} index
 * @param {boolean} [counting] Whether a part of the name counts as much as the whole.
 */
function matchesOf({ role, name: given, css }, index, counting = false) {
  const name = fold(given);
  const operable = (/** @type {string} */ other) => PRESSED_ROLES.test(other) || TYPED_ROLES.test(other);
  const ofRole = index.filter((entry) => (role ? entry.role === role : operable(entry.role)));
  const selected = () => (css ? index.filter(({ el }) => fits(el, css)) : []);
  const whole = (/** @type {Entry} */ entry) =>
    entry.name === name || fold(attribute(entry.el, 'placeholder')) === name;
  const part = (/** @type {Entry} */ entry) => hasWords(entry.name, name);
  /** @param {(text: string) => boolean} test */
  const innermost = (test) => {
    const found = index.filter(({ el }) => !is(el, 'script, style, html') && test(fold(el.textContent)));
    return found.filter(({ el }, at) => !found[at + 1] || !el.contains(found[at + 1].el));
  };
  // A repair may turn a div into a button or a link into one, so the name outlasts the role.
  const anyRole = !role || operable(role);
  const rules = !name
    ? [() => (css ? selected() : ofRole)]
    : [
        () => selected().filter(whole),
        () => ofRole.filter(counting ? part : whole),
        () => (anyRole ? index.filter((entry) => operable(entry.role) && whole(entry)) : []),
        () => ofRole.filter((entry) => withoutNumbers(entry.name) === withoutNumbers(name) && /\p{L}/u.test(name)),
        () => (role ? [] : innermost((text) => text === name)),
        () => (selected().length === 1 ? selected() : []),
        () => ofRole.filter(part),
        () => (role ? [] : innermost((text) => hasWords(text, name))),
        () =>
          role
            ? []
            : index.filter(
                ({ el }) => fold(attribute(el, 'aria-label') || attribute(el, 'alt') || attribute(el, 'id')) === name,
              ),
      ];
  for (const rule of rules) {
    const found = rule()
      .map(({ el }) => el)
      .filter((el) => isLaidOut(standIn(el)));
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * What a visitor presses for this element: a styled checkbox is worked through its label.
 * @param {El} el
 * @returns {El}
 */
const standIn = (el) => (is(el, 'input[type=checkbox], input[type=radio]') && !isLaidOut(el) && el.labels?.[0]) || el;

/**
 * @param {Target} target
 * @param {Entry[]} [index]
 * @returns {El | undefined}
 */
function locate(target, index = nameIndex()) {
  const found = matchesOf(target, index);
  if (target.near) {
    const near = fold(target.near);
    const distance = (/** @type {El} */ el) =>
      lineage(el).findIndex((around) => fold(around.textContent).includes(near));
    return found.filter((el) => distance(el) >= 0).sort((a, b) => distance(a) - distance(b))[target.nth ?? 0];
  }
  return found[target.nth ?? 0];
}

/** Generated names change with each build, and state classes with each click. */
const UNSTABLE =
  /\d{3}|[:[\]/.]|^(css|sc|jsx|svelte|astro)-|_[\w-]{5}|^(is-)?(active|open|selected|disabled|show|current)$/;

/**
 * A class that only some of a row of like elements have marks a state, such as the current slide's.
 * @param {El} el
 */
function lastingClasses(el) {
  const [first, ...others] = [...el.classList].filter((name) => !UNSTABLE.test(name));
  if (!first) return [];
  const alike = [el.previousElementSibling, el.nextElementSibling].filter((other) => other?.classList.contains(first));
  return [first, ...others.filter((name) => alike.every((other) => other?.classList.contains(name)))];
}

/**
 * A short selector that should outlast a rebuild.
 * @param {El} el
 */
function selectorOf(el) {
  const id = attribute(el, 'id');
  if (id && !UNSTABLE.test(id)) return `#${CSS.escape(id)}`;
  const marker = ['data-testid', 'data-action', 'name'].find((name) => /^[\w -]+$/.test(attribute(el, name)));
  if (marker) return `${el.localName}[${marker}="${attribute(el, marker)}"]`;
  const classes = lastingClasses(el).slice(0, 3);
  return CSS.escape(el.localName) + classes.map((name) => `.${CSS.escape(name)}`).join('');
}

/**
 * @param {El} el
 * @param {Entry[]} [index]
 * @returns {Target}
 */
function targetOf(el, index = nameIndex()) {
  const [role, name] = [roleOf(el), nameOf(el)];
  /** @type {Target} */
  const target = { role: role || undefined, name: name || undefined };
  const css = selectorOf(el);
  if (!role || !name || css.startsWith('#')) target.css = css;
  const found = matchesOf(target, index);
  if (found.length <= 1) return target;
  const own = lineage(el).find((around) => found.filter((other) => around.contains(other)).length > 1);
  const card = lineage(el).findLast((around) => own && around !== own && own.contains(around));
  const title = card?.querySelector('h1, h2, h3, h4, h5, h6, strong, label, td');
  const near = clip(oneLine(title?.textContent), 40).trim();
  if (near && fold(near) !== fold(name) && locate({ ...target, near }, index) === el) return { ...target, near };
  return { ...target, nth: Math.max(found.indexOf(el), 0) || undefined };
}

/**
 * An empty element takes up no room, but is still there to be read.
 * @param {Target} target
 */
function textIn(target) {
  const el =
    locate(target) ?? allElements().find((other) => target.css && fits(other, target.css) && other.checkVisibility());
  return el ? (is(el, FIELDS) ? el.value : textOf(el)) : null;
}
