// Which code listens to an element: its own listeners, a framework's, or an ancestor's by delegation.

import { FIELDS, privateOf } from './names.js';
import { installers, native, observe, perPass } from './native.js';
import { allElements, attribute, fits, is, lineage, windowOf } from './tree.js';

/** @type {WeakMap<EventTarget, { type: string, listener: any }[]>} */
const listenersByTarget = new WeakMap();

export const CLICKS = ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
export const KEYS = ['keydown', 'keyup', 'keypress'];
export const EDITS = ['input', 'change'];
/** @type {Record<string, string>} */
const REACT_NAMES = {
  click: 'onClick',
  dblclick: 'onDoubleClick',
  mousedown: 'onMouseDown',
  mouseup: 'onMouseUp',
  pointerdown: 'onPointerDown',
  pointerup: 'onPointerUp',
  keydown: 'onKeyDown',
  keyup: 'onKeyUp',
  keypress: 'onKeyPress',
  input: 'onInput',
  change: 'onChange',
  submit: 'onSubmit',
  mousemove: 'onMouseMove',
  pointermove: 'onPointerMove',
  dragstart: 'onDragStart',
  drop: 'onDrop',
  mouseenter: 'onMouseEnter',
  mouseover: 'onMouseOver',
  touchstart: 'onTouchStart',
  focus: 'onFocus',
};

installers.push((win) => {
  observe(win.EventTarget.prototype, 'addEventListener', (self, [type, listener]) => {
    if (!listener || !(type in REACT_NAMES)) return;
    const known = listenersByTarget.get(self ?? win) ?? [];
    if (!known.some((other) => other.type === type && other.listener === listener)) known.push({ type, listener });
    listenersByTarget.set(self ?? win, known);
  });
  observe(win.EventTarget.prototype, 'removeEventListener', (self, [type, listener]) => {
    const known = listenersByTarget.get(self ?? win);
    if (known)
      listenersByTarget.set(
        self ?? win,
        known.filter((other) => other.type !== type || other.listener !== listener),
      );
  });
});

export const sourceOf = perPass((/** @type {Function} */ fn) => native.source.call(fn));

// Looking a missing name up on the window is slow.
const globalNamed = perPass((/** @type {string} */ name) => Reflect.get(window, name));
/** @param {any} target */
const jqueryEvents = (target) => globalNamed('jQuery')?._data?.(target, 'events');

/** Whether no listener was added to it and no framework keeps anything on it, as with most elements. */
const isBare = perPass(
  (/** @type {any} */ target) => !listenersByTarget.has(target) && Reflect.ownKeys(target).length === 0,
);

/** Whether React rendered it and gave it no handler, and nothing else listens to it. */
const isPlainlyRendered = perPass((/** @type {any} */ target) => {
  const props = privateOf(target, '__reactProps$');
  const isReacts = (/** @type {PropertyKey} */ key) => typeof key === 'string' && key.startsWith('__react');
  return (
    Boolean(props) &&
    !listenersByTarget.has(target) &&
    Reflect.ownKeys(target).every(isReacts) &&
    !Object.keys(props).some((name) => name.startsWith('on'))
  );
});

const handlersByTypes = perPass((/** @type {string} */ types) =>
  perPass((/** @type {any} */ target) => listOwnHandlers(target, types.split(','))),
);

/**
 * The functions that listen on this very target.
 * @param {any} target
 * @param {string[]} types
 */
export const ownHandlers = (target, types) => (isPlainlyRendered(target) ? [] : handlersByTypes(types.join())(target));

/**
 * @param {any} target
 * @param {string[]} types
 * @returns {Function[]}
 */
function listOwnHandlers(target, types) {
  if (isBare(target)) return types.map((type) => target[`on${type}`]).filter(Boolean);
  const props = privateOf(target, '__reactProps$');
  const isReactRoot = Boolean(privateOf(target, '_reactListening'));
  const stores = Object.getOwnPropertySymbols(target).filter((key) => key.description === 'events');
  const jquery = jqueryEvents(target);
  return types
    .flatMap((type) => {
      const added = (listenersByTarget.get(target) ?? []).filter((known) => known.type === type);
      // Vue and jQuery each register one dispatcher, and React a bound one on its root.
      const direct = added
        .map(({ listener }) => listener.value ?? listener.handleEvent ?? listener)
        .flat()
        .filter((fn) => typeof fn === 'function' && !(isReactRoot && fn.name.startsWith('bound ')))
        // React code listens through props; a press listener beside them is a library's, for a pressed look.
        .filter(() => !(props && type.startsWith('pointer') && target.localName === 'button'))
        .filter((fn) => !(jquery?.[type] && /\.event\.(dispatch|handle)/.test(sourceOf(fn))));
      const undelegated = (jquery?.[type] ?? []).filter((/** @type {any} */ entry) => !entry.selector);
      const stored = stores.map((key) => target[key]?.[type]);
      const property = props ? props[REACT_NAMES[type]] : !isReactRoot && target[`on${type}`];
      return [
        ...direct,
        ...undelegated.map((/** @type {any} */ entry) => entry.handler),
        property,
        target[`__${type}`],
        target[`$$${type}`],
        ...stored,
      ].flat();
    })
    .filter((fn) => typeof fn === 'function');
}

/** Whether a function does nothing but log, or stop the event. */
const isIdle = perPass((/** @type {Function} */ fn) => {
  const source = sourceOf(fn);
  if (source.length > 600) return false;
  const body = source
    .replace(/\/\*[^]*?\*\/|^\s*\/\/.*$|(?<=[;{])\s*\/\/.*$/gm, '')
    .replace(/^(async\s*)?(function\s*)?[\w$]*\s*(\([^)]*\))?\s*(=>)?/, '')
    .replace(
      /console\.\w+\(([^()]|\([^()]*\))*\)|[\w$]+\.(preventDefault|stopPropagation)\(\)|return\b|false|null|undefined|void|!1|0/g,
      '',
    );
  return /^[\s{}();,]*$/.test(body);
});

/** @param {El} el */
export const isRoot = (el) => is(el, 'html, body') || Boolean(privateOf(el, '_reactListening'));

/**
 * Whether a listener on an ancestor picks this element out, by its id, a class or a data attribute.
 * @param {Function} fn
 * @param {El} el
 */
function mentions(fn, el) {
  const source = sourceOf(fn);
  const data = el.getAttributeNames().filter((name) => name.startsWith('data-'));
  const quoted = [attribute(el, 'id'), ...el.classList].filter(Boolean).map((word) => RegExp.escape(word));
  const patterns = [
    ...data.map((name) => RegExp.escape(name)),
    ...Object.keys(el.dataset ?? {}).map((key) => `dataset\\.${RegExp.escape(key)}\\b`),
  ];
  if (quoted.length > 0) patterns.push(`['"\`][^'"\`\\n]*?(?<![\\w-])(${quoted.join('|')})(?![\\w-])[^'"\`\\n]*['"\`]`);
  return patterns.length > 0 && source.length < 20000 && new RegExp(patterns.join('|')).test(source);
}

/**
 * The functions that would handle these events on an element, nearest first, those that do nothing left out.
 * @param {El} el
 * @param {string[]} types
 */
export function handlersOf(el, types) {
  const [found, own] = [/** @type {Function[]} */ ([]), handlersByTypes(types.join())];
  const line = lineage(el).filter((around) => around.ownerDocument === el.ownerDocument);
  const isMeant = (/** @type {Function} */ fn) => line.slice(0, 2).some((near) => mentions(fn, near));
  const picks = (/** @type {any} */ entry) => entry.selector && line.some((around) => fits(around, entry.selector));
  for (const target of [...line, el.ownerDocument, windowOf(el)]) {
    const [jquery, handlers] = [jqueryEvents(target), own(target)];
    if (jquery)
      found.push(
        ...types
          .flatMap((type) => jquery[type] ?? [])
          .filter(picks)
          .map((entry) => entry.handler),
      );
    if (handlers.length > 0)
      found.push(...(!('localName' in target) || isRoot(target) ? handlers.filter(isMeant) : handlers));
  }
  return found.filter((fn) => !isIdle(fn));
}

/**
 * The selectors by which the listeners on a container pick out their targets.
 * @param {El | Document} scope
 * @returns {string[]}
 */
export function delegatedSelectors(scope) {
  const jquery = jqueryEvents(scope)?.click ?? [];
  const written = ownHandlers(scope, ['click', 'dblclick'])
    .map(sourceOf)
    .filter((source) => !/!\s*[\w.]+\.(closest|matches)/.test(source))
    .flatMap((source) => [...source.matchAll(/\.(closest|matches|classList\.contains)\(\s*(['"`])(.+?)\2\s*\)/g)])
    .map(([, method, , text]) => (method === 'classList.contains' ? `.${text}` : text));
  return [...jquery.map((/** @type {any} */ entry) => entry.selector), ...written].filter(Boolean);
}

/**
 * The functions that listen anywhere but on a field, a button or a widget.
 * @param {string[]} types
 */
export const stageHandlers = (types) =>
  [
    window,
    document,
    ...allElements().filter((el) => !is(el, `${FIELDS}, button, a, [role]:not(canvas, [role=application])`)),
  ].flatMap((target) => ownHandlers(target, types));
