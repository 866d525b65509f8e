// What a control's label says that it does, and whether it did.

const THEME_WORDS =
  /(dark|night) ?(mode|theme)|(toggle|switch) (the )?(theme|colou?r)|theme (toggle|switch)|🌙|chế độ tối/i;
const MENU_WORDS = /burger|☰|(menu|nav\w*) toggler?|(toggle|open|mobile) (main |the )?(menu|nav)|menu (btn|button)/i;
const CLOCK = /^\d{1,2}:\d\d(:\d\d)?([.,]\d+)?$/;
const LOOKS = ['color', 'background', 'filter', 'opacity', 'visibility', 'clip-path', 'transform', 'color-scheme'];

/**
 * A number that changes when anything but the control looks or lies otherwise.
 * @param {El} control
 */
function lookOfRest(control) {
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) animation.finish();
  }
  const face = within(control, 'label') ?? control;
  const own = new Set([face, ...allElements(face)]);
  const look = (/** @type {El} */ el) => {
    const [style, { x, y, width, height }] = [styleOf(el), el.getBoundingClientRect()];
    return [x, y, width, height, ownText(el), ...LOOKS.map((name) => style.getPropertyValue(name))].join();
  };
  const others = allElements().filter((el) => !own.has(el) && el.checkVisibility());
  return hash(others.map(look).join()) ^ canvasHash();
}

/**
 * A control may go through several settings before one differs from the first.
 * @param {El} control
 * @param {() => boolean} changed
 */
async function changesOnRepeat(control, changed) {
  for (let presses = 0; presses < 2 && !changed() && control.isConnected; presses++) {
    control.click();
    await advance(1000);
  }
  return changed() || !control.isConnected;
}

/** @typedef {(control: El) => (() => Promise<string | false>) | undefined} Claim Looks before a press; its result, after. */

/**
 * What it would open may be open already, as a menu is under the pointer or in a wide layout.
 * @param {El} control
 */
function showsWhatItControls(control) {
  const named = control.ownerDocument.getElementById(attribute(control, 'aria-controls'));
  const panel = named ?? control.nextElementSibling;
  return Boolean(panel && [panel, ...allElements(panel)].some((el) => ownText(el) && isShown(el)));
}

/** @type {Claim} */
function opensSomething(control) {
  const state = attribute(control, 'aria-expanded');
  if (state === 'true' || (state !== 'false' && !MENU_WORDS.test(wordsOf(control)))) return undefined;
  const before = lookOfRest(control);
  return async () =>
    (!state || attribute(control, 'aria-expanded') === 'true') &&
    !showsWhatItControls(control) &&
    lookOfRest(control) === before &&
    'it changes its own state, and nothing opens';
}

/** @type {Claim} */
function switchesTheme(control) {
  if (!THEME_WORDS.test(wordsOf(control)) || isCurrent(control) || waitsForButton(control)) return undefined;
  // A button for the dark theme alone rightly changes nothing on a dark page, whose text is light.
  const toggles = /toggle|switch/i.test(`${wordsOf(control)} ${roleOf(control)}`) || control.type === 'checkbox';
  if (!toggles && Number(/\d+/.exec(styleOf(document.body).color)) > 128) return undefined;
  const before = lookOfRest(control);
  return async () =>
    !(await changesOnRepeat(control, () => lookOfRest(control) !== before)) && 'no colour on the page changes';
}

/** @type {Claim} */
function sortsColumn(control) {
  const [heading, table] = [within(control, 'th'), within(control, 'table')];
  if (!heading || !table) return undefined;
  const cells = () =>
    [...table.querySelectorAll('tbody tr')].map((row) => textOf(row.children[heading.cellIndex] ?? row));
  const before = cells();
  if (new Set(before).size < 3) return undefined;
  return async () =>
    /ing$/.test(attribute(heading, 'aria-sort')) &&
    !(await changesOnRepeat(control, () => cells().join() !== before.join())) &&
    'the column is marked as sorted, and its rows never move';
}

/** @type {Claim} */
function startsClock(control) {
  if (!/^\W*(start|bắt đầu)\W*$/i.test(nameOf(control)) || mainCanvas()) return undefined;
  const clock = allElements().find((el) => CLOCK.test(ownText(el)) && isShown(el));
  if (!clock) return undefined;
  return async () => {
    if (!/pause|stop|dừng/i.test(nameOf(control)) || !clock.isConnected) return false;
    const before = pageText();
    await advance(7000);
    return pageText() === before && `it shows that the clock runs, which stays at ${ownText(clock)}`;
  };
}

/**
 * @param {RegExp} label
 * @param {RegExp} success
 * @param {string} lack
 * @returns {Claim}
 */
const announces = (label, success, lack) => (control) => {
  if (!label.test(nameOf(control))) return undefined;
  return async () => {
    const said = watch.texts.find(
      (text) => text.length < 120 && success.test(text) && !/\b(not?|fail\w*)\b/i.test(text),
    );
    return Boolean(said) && `it says "${said}" while ${lack}`;
  };
};

const CLAIMS = [
  sortsColumn,
  switchesTheme,
  opensSomething,
  startsClock,
  announces(/^\W*(copy|sao chép)/i, /copied.{0,20}clipboard|^\W*((link|code|text) )?copied\W*$/i, 'nothing is copied'),
  announces(
    /^\W*(download|export)\b/i,
    /download(ed| (has )?(started|complete))|exported|export (complete|success)/i,
    'no file is given',
  ),
];

/** @type {ReturnType<Claim>} The check for the control that was pressed last. */
let claimCheck;

/** @param {El | null} control */
function noteClaim(control) {
  const isPressed = control && (!is(control, FIELDS) || control.type === 'checkbox') && roleOf(control) !== 'link';
  claimCheck = undefined;
  for (const claim of isPressed ? CLAIMS : []) claimCheck ??= claim(/** @type {El} */ (control));
}

/** What happened instead, if the last control did not do what it says. */
const unmetClaim = async () => (await claimCheck?.()) || null;
