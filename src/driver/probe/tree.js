// The page as a visitor sees it: one tree, through shadow roots and frames of the same origin.

/** @type {WeakMap<Element, ShadowRoot>} Closed roots too. */
const shadowRoots = new WeakMap();
const TOOLBARS =
  'vercel-live-feedback, nextjs-portal, netlify-drawer, [data-netlify-deploy-id], #lovable-badge, astro-dev-toolbar';

installers.push((win) => {
  hook(win.Element.prototype, 'attachShadow', (host, _, proceed) => {
    const root = proceed();
    shadowRoots.set(host, root);
    watchRoot(root);
    return root;
  });
});

/**
 * @param {Element} el
 * @param {string} selector
 */
const is = (el, selector) => native.matches.call(el, selector);
/** @param {Element} el */
const shadowOf = (el) => el.shadowRoot ?? shadowRoots.get(el);
/** @param {Element} el */
const windowOf = (el) => /** @type {Realm} */ (el.ownerDocument.defaultView ?? window);
/**
 * @param {Element} el
 * @param {string} [pseudo]
 */
const styleOf = (el, pseudo) => windowOf(el).getComputedStyle(el, pseudo);
/**
 * A form's fields shadow its own properties, `id` among them.
 * @param {Element} el
 * @param {string} name
 */
const attribute = (el, name) => Element.prototype.getAttribute.call(el, name) ?? '';

/**
 * @param {Node} node
 * @returns {El | null}
 */
function parentOf(node) {
  const parent = /** @type {any} */ (node).assignedSlot ?? node.parentNode;
  if (parent?.nodeType === Node.DOCUMENT_NODE) return parent.defaultView?.frameElement ?? null;
  return parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? (parent.host ?? null) : parent;
}

/**
 * The element and its ancestors, nearest first.
 * @param {Element | null} el
 */
function lineage(el) {
  const line = [];
  for (let next = el; next; next = parentOf(next)) line.push(/** @type {El} */ (next));
  return line;
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
const holds = (outer, inner) => lineage(inner).includes(/** @type {El} */ (outer));
/**
 * @param {Element} el
 * @param {string} selector
 */
const within = (el, selector) => lineage(el).find((next) => is(next, selector));

/**
 * The number of steps up from `from` to where it meets `to`.
 * @param {Element} from
 * @param {Element} to
 */
function climb(from, to) {
  const other = new Set(lineage(to));
  return lineage(from).findIndex((el) => other.has(el));
}

/**
 * Every element below `root`, in order.
 * @param {ParentNode} [root]
 * @param {El[]} [found]
 */
function allElements(root = document, found = []) {
  for (let el = /** @type {El | null} */ (root.firstElementChild); el; el = /** @type {El} */ (el.nextElementSibling)) {
    if (el.localName === 'head' || (el.parentNode === document.body && is(el, TOOLBARS))) continue;
    found.push(el);
    const inner = shadowOf(el) ?? (el.localName === 'iframe' ? el.contentDocument : null);
    if (inner) allElements(inner, found);
    allElements(el, found);
  }
  return found;
}

/**
 * Its box in the top window's coordinates.
 * @param {Element} el
 * @param {DOMRect} [box]
 * @returns {DOMRect}
 */
function boxOf(el, box = el.getBoundingClientRect()) {
  const frame = windowOf(el).frameElement;
  if (!frame) return box;
  const outer = boxOf(frame);
  return new DOMRect(box.x + outer.x + frame.clientLeft, box.y + outer.y + frame.clientTop, box.width, box.height);
}

/**
 * Whether it takes up room and is not hidden. It may still be transparent, as things are until hovered or scrolled to.
 * @param {Element} el
 * @returns {boolean}
 */
function isLaidOut(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) return false;
  const box = el.getBoundingClientRect();
  if (box.width < 2 || box.height < 2) return false;
  const frame = windowOf(el).frameElement;
  return !isClipped(el, box) && (!frame || isLaidOut(frame));
}

/** @param {Element} el */
const isShown = (el) => el.checkVisibility({ opacityProperty: true }) && isLaidOut(el);

/**
 * Whether no scrolling by a visitor could bring it into view.
 * @param {Element} el
 * @param {DOMRect} box
 */
function isClipped(el, box) {
  const win = windowOf(el);
  let [position, scrollsX, scrollsY] = [styleOf(el).position, false, false];
  for (let parent = parentOf(el); parent && position !== 'fixed'; parent = parentOf(parent)) {
    if (parent === el.ownerDocument.body || parent === el.ownerDocument.documentElement) break;
    const style = styleOf(parent);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    position = style.position;
    if (style.overflowX === 'visible' && style.overflowY === 'visible') continue;
    const frame = parent.getBoundingClientRect();
    if (frame.width < 2 || frame.height < 2) return true;
    scrollsX ||= /auto|scroll/.test(style.overflowX) && parent.scrollWidth > parent.clientWidth;
    scrollsY ||= /auto|scroll/.test(style.overflowY) && parent.scrollHeight > parent.clientHeight;
    if (!scrollsX && style.overflowX !== 'visible' && (box.right <= frame.left + 1 || box.left >= frame.right - 1))
      return true;
    if (!scrollsY && style.overflowY !== 'visible' && (box.bottom <= frame.top + 1 || box.top >= frame.bottom - 1))
      return true;
  }
  const fixed = position === 'fixed';
  const [left, top] = fixed ? [0, 0] : [-win.scrollX, -win.scrollY];
  const right = fixed ? win.innerWidth : left + el.ownerDocument.documentElement.scrollWidth;
  const outsideX = box.right <= left + 1 || box.left >= right - 1;
  const outsideY = box.bottom <= top + 1 || (fixed && box.top >= win.innerHeight - 1);
  return (outsideX && !scrollsX) || (outsideY && !scrollsY);
}

/**
 * The element that a click at this point of the top window would reach.
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let hit = /** @type {El | null} */ (document.elementFromPoint(x, y));
  while (hit) {
    const frame = hit.localName === 'iframe' ? hit.contentDocument : null;
    const origin = frame ? hit : windowOf(hit).frameElement;
    const box = origin ? boxOf(origin) : { x: 0, y: 0 };
    const inner = (frame ?? shadowOf(hit))?.elementFromPoint(x - box.x, y - box.y);
    if (!inner || holds(inner, hit)) break;
    hit = inner;
  }
  return hit;
}

/** @param {Element} el */
const textOf = (el) => oneLine(/** @type {El} */ (el).innerText ?? el.textContent);
/** @param {Element} el */
const ownText = (el) =>
  oneLine([...el.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : ' ')).join(''));

/** All the text that the page shows. */
function pageText() {
  const parts = [document.body?.innerText ?? ''];
  for (const el of allElements()) {
    const roots = shadowOf(el)?.children ?? (el.localName === 'iframe' ? [el.contentDocument?.body] : []);
    for (const root of roots) if (root?.checkVisibility()) parts.push(textOf(root));
    if (el.localName === 'input' && /^(submit|button|reset)$/.test(el.type) && el.checkVisibility())
      parts.push(el.value);
  }
  return oneLine([...parts, ...drawnTexts()].join(' '));
}

/** @type {El[]} Elements that the driver refers to by number. */
const references = [];

/** @param {Element} el */
function refer(el) {
  const known = references.indexOf(/** @type {El} */ (el));
  return known >= 0 ? known : references.push(/** @type {El} */ (el)) - 1;
}
