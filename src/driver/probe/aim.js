// Bringing an element under the pointer, and finding what lies over it.

const MODALS =
  'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], [role=menu], [role=listbox], :popover-open';
const PRESSABLE = 'a[href], button, input, select, textarea, summary, label, [role=button], [onclick]';

/** @param {El} el */
function bringIntoView(el) {
  const box = boxOf(el);
  const inView = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
  if (inView && pointOn(el)) return false;
  enter(UNPROMPTED);
  el.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return boxOf(el).top !== box.top || boxOf(el).left !== box.left;
}

/** @param {El} el */
function samplePoints(el) {
  const boxes = [...el.getClientRects()].slice(0, 3).map((box) => boxOf(el, box));
  return boxes.flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const shares =
      width > 0 && height > 0
        ? [
            [0.5, 0.5],
            [0.2, 0.25],
            [0.8, 0.25],
            [0.2, 0.75],
            [0.8, 0.75],
          ]
        : [];
    return shares.map(([across, down]) => ({
      x: Math.floor(left + width * across),
      y: Math.floor(top + height * down),
    }));
  });
}

/**
 * A point at which a click reaches the element itself, not a control inside it if that can be helped.
 * @param {El} el
 */
function pointOn(el) {
  const hits = samplePoints(el).map((point) => ({ point, hit: elementAt(point.x, point.y) }));
  const reaching = hits.filter(({ hit }) => hit && (holds(el, hit) || within(hit, 'label')?.control === el));
  const own = reaching.find(({ hit }) => {
    const inner = hit && within(hit, PRESSABLE);
    return !inner || inner === el || !holds(el, inner);
  });
  return (own ?? reaching[0])?.point;
}

/** @param {El} el */
const isPinned = (el) => /fixed|sticky/.test(styleOf(el).position);

/**
 * The pseudo-element, with no words of its own, that an element lays over its contents.
 * @param {El} el
 */
const veilOf = (el) =>
  ['::after', '::before'].find((pseudo) => {
    const { content, position, pointerEvents } = styleOf(el, pseudo);
    return /^"\s*"$/.test(content) && position === 'absolute' && pointerEvents !== 'none';
  });

/**
 * What keeps every click from the element. `rightly` is for a dialog, a card in front, or whatever can be put away.
 * @param {El} el
 * @returns {{ by: El, how: string, rightly: boolean } | null}
 */
function coverOf(el) {
  const [point] = samplePoints(el);
  const hit = point && !pointOn(el) ? elementAt(point.x, point.y) : null;
  if (!hit) return null;
  const layer = lineage(hit).findLast((around) => !holds(around, el));
  const faded = lineage(el).some(
    (around) => Number(styleOf(around).opacity) < 1 || styleOf(around).backfaceVisibility === 'hidden',
  );
  const modal = allElements().some((other) => is(other, MODALS) && !holds(other, el) && isShown(other));
  if (styleOf(el).pointerEvents === 'none') {
    const own = parentOf(el) && styleOf(/** @type {El} */ (parentOf(el))).pointerEvents !== 'none';
    const inert =
      /disabled|active|current|selected|loading/.test(markupWords(el)) || Boolean(layer && within(hit, PRESSABLE));
    return { by: el, how: 'it has `pointer-events: none`', rightly: faded || modal || inert || !own };
  }
  const veil = holds(hit, el) && veilOf(hit);
  if (veil) {
    const meant = /disabled|loading|locked|busy|sold|soon/.test(markupWords(hit)) || is(hit, PRESSABLE);
    return { by: hit, how: `\`${selectorOf(hit)}${veil}\` lies over it`, rightly: faded || modal || meant };
  }
  const cover = lineage(hit).findLast((around) => !holds(around, el) && styleOf(around).position !== 'static') ?? hit;
  const parts = [cover, ...allElements(cover)].filter(isShown);
  const operable = parts.some((part) => is(part, `${PRESSABLE}, iframe`) || ownHandlers(part, CLICKS).length > 0);
  const speaks = parts.some((part) => ownText(part) || is(part, 'img, video, canvas, svg'));
  const box = boxOf(cover);
  const fillsScreen = box.width * box.height > 0.8 * innerWidth * innerHeight;
  // A backdrop belongs to a panel that lies above it.
  const backdrop =
    isShown(cover) &&
    isPinned(cover) &&
    fillsScreen &&
    allElements().some(
      (other) => is(other, PRESSABLE) && isShown(other) && pointOn(other) && lineage(other).some(isPinned),
    );
  const stuckUnderBar = isPinned(cover) && !fillsScreen && !operable && !isConsent(cover);
  const stacked = Boolean(
    layer &&
    lineage(el).some(
      (around) =>
        around.parentNode === layer.parentNode && around.classList[0] && around.classList[0] === layer.classList[0],
    ),
  );
  const wrongly = !faded && !modal && !backdrop && !stacked && (stuckUnderBar || (!speaks && !operable));
  const how = `${layer && !isShown(cover) ? 'the invisible ' : ''}\`${selectorOf(cover)}\` lies over it`;
  return { by: cover, how, rightly: !wrongly };
}

/**
 * Finds a target, and scrolls to it.
 * @param {Target | number} target
 */
async function reach(target) {
  const find = () => (typeof target === 'number' ? references[target] : locate(target));
  let el = find();
  if (!el) return null;
  if (bringIntoView(standIn(el))) await settle('glance');
  // Scrolling may have made a list draw itself again.
  el = el.isConnected ? el : find();
  if (!el) return null;
  const [face, cover] = [standIn(el), coverOf(standIn(el))];
  return {
    reference: refer(el),
    point: pointOn(face) ?? samplePoints(face)[0] ?? null,
    cover: cover && { how: cover.how, rightly: cover.rightly, reference: refer(cover.by) },
    disabled: isDisabled(el),
    irreversible: isIrreversible(el),
    markup: markupAround(el),
    around: is(el, ':hover') ? 0 : shownAround(el),
    element: describe(el),
  };
}

/**
 * Whether a dialog or a panel has to be put away before it can be used.
 * @param {El} el
 */
function isBehindSomething(el) {
  const cover = isShown(el) && coverOf(el);
  if (samplePoints(el).length > 0) return Boolean(cover && cover.rightly && cover.by !== el && !isNarrowBar(cover.by));
  const layers = [2, innerHeight - 2].map((y) => lineage(elementAt(2, y)).findLast(isPinned));
  return Boolean(
    layers[0] &&
    layers[0] === layers[1] &&
    boxOf(layers[0]).width > 0.9 * innerWidth &&
    !holds(layers[0], el) &&
    !lineage(el).some(isPinned) &&
    Number(styleOf(layers[0]).zIndex) > 0 &&
    layers[0].querySelector(PRESSABLE),
  );
}

/**
 * Scrolling brings a control out from under one of these.
 * @param {El} el
 */
const isNarrowBar = (el) => isPinned(el) && boxOf(el).height < innerHeight / 3 && boxOf(el).width > innerWidth / 2;

/**
 * The indexes of the targets that something covers which should not.
 * @param {Target[]} targets
 */
function wronglyCovered(targets) {
  const index = nameIndex();
  return targets.slice(0, 120).flatMap((target, at) => {
    const el = locate(target, index);
    if (!el || isDisabled(el)) return [];
    bringIntoView(standIn(el));
    return coverOf(standIn(el))?.rightly === false ? [at] : [];
  });
}

/**
 * The attributes of an element and its nearest ancestors, which tell whether a library may own it.
 * @param {El} el
 */
const markupAround = (el) =>
  lineage(el)
    .slice(0, 3)
    .filter((around) => !isRoot(around))
    .map((around) =>
      around
        .getAttributeNames()
        .map((name) => (name === 'class' ? attribute(around, name) : name))
        .join(' '),
    )
    .join(' ');

/**
 * How much shows beside a control; more after hovering means that it opens a menu or a tip.
 * @param {El} el
 */
function shownAround(el) {
  const parent = parentOf(el);
  if (!parent || parent.childElementCount > 4 || !isShown(el)) return 0;
  const others = allElements(parent)
    .slice(0, 200)
    .filter((other) => other !== el && ownText(other) && isShown(other));
  return 1 + others.length;
}

/**
 * Draws a frame around an element for a screenshot.
 * @param {number} reference
 */
function mark(reference) {
  const el = references[reference];
  if (!el?.isConnected) return;
  bringIntoView(standIn(el));
  const box = boxOf(standIn(el));
  const frame = document.createElement('div');
  frame.popover = 'manual';
  frame.style.cssText = `all: initial; position: fixed; left: ${box.left - 6}px; top: ${box.top - 6}px; width: ${box.width + 12}px;
    height: ${box.height + 12}px; border-radius: 6px; box-shadow: 0 0 0 3px #e11d48, 0 0 0 5px #fff; pointer-events: none`;
  document.documentElement.append(frame);
  frame.showPopover();
}
