// What one input brought about.

/** @param {El} field */
const fieldState = (field) => `${field.value}|${field.checked}|${field.type}`;

function focused() {
  let el = /** @type {El | null} */ (document.activeElement);
  for (let inner; el && (inner = (shadowOf(el) ?? el.contentDocument)?.activeElement) && inner !== el;) el = inner;
  return el;
}

/** An address that gains only `#`, `#!` or `?` has led nowhere. */
const plainAddress = () => location.href.replace(/(\?)?(#[!0]?)?$/, '');

function stillState() {
  const elements = allElements();
  return {
    values: new Map(elements.filter((el) => is(el, 'input, select, textarea')).map((el) => [el, fieldState(el)])),
    visible: new Set(elements.filter((el) => el.checkVisibility({ visibilityProperty: true }))),
    scrolled: scrollX + scrollY,
    address: plainAddress(),
    stored: storedText(),
    picture: canvasHash(),
    focus: focused(),
  };
}

/** @type {ReturnType<typeof stillState> | null} */
let beforeInput = null;
/** @type {{ picture: boolean, page: boolean } | null} What moved by itself while we listened before the input. */
let idleMotion = null;
/** Whether a link's own navigation is noted rather than followed, which saves loading the page again. */
let stayOnPage = false;

/** Lets time pass untouched, to learn what changes by itself. */
async function listenIdle() {
  const picture = canvasHash();
  [watch, currentInput] = [newWatch(null), currentInput + 1];
  if (timers.size + frameCallbacks.size > 0) await advance(1100);
  idleMotion = { picture: picture !== canvasHash(), page: watch.busiest >= 4 };
}

/**
 * Starts watching for what the next input does.
 * @param {number | null} reference
 * @param {{ seal?: boolean, stay?: boolean, around?: number }} manner
 */
function beginInput(reference, { seal = false, stay = false, around = 0 }) {
  enter(UNPROMPTED);
  currentInput++;
  watch = newWatch(reference === null ? null : references[reference]);
  watch.around = around;
  noteClaim(watch.control);
  beforeInput = stillState();
  sealed ||= seal;
  stayOnPage = stay;
}

installers.push((win) => {
  capture(win, ['click'], (click) => {
    if (!click.isTrusted) return;
    // Added now, so that it runs after every listener of the page.
    native.listen.call(
      win,
      'click',
      (event) => {
        const link = /** @type {El[]} */ (event.composedPath()).find(
          (el) => el.localName === 'a' && el.hasAttribute('href'),
        );
        if (event !== click || !link || event.defaultPrevented) return;
        if (isPlaceholderLink(link)) {
          watch.jumped = true;
          // This very page again, here or in a new tab, is no effect.
          if (attribute(link, 'href').trim() === '' || link.target === '_blank') event.preventDefault();
        } else {
          watch.effects.add('followed the link');
          if (stayOnPage) event.preventDefault();
        }
      },
      { once: true },
    );
  });
});

/** Assigning to a store's property passes no hook, so its contents are compared. A timer may have written them too. */
function noteDirectStorage() {
  const stored = storedText();
  if (!beforeInput || beforeInput.stored === stored || !watch.wired) return;
  if (![...timers.values()].some((timer) => timer.repeats)) watch.effects.add('stored something');
  enter(UNPROMPTED);
  signal('storage', stored);
  beforeInput.stored = stored;
}

installers.push((win) => capture(win, ['pagehide'], () => retired || noteDirectStorage()));

/** Changes that last from while the button was down; a pressed look that is gone again is none. */
function pressLeftChange() {
  return [...watch.pressed].some(([el, before]) =>
    [...before].some(([name, old]) => {
      if (name === 'class') return isStyled(changedClasses(el, old));
      return el.getAttribute(name) !== old && !DECORATION.test(name) && !(name === 'style' && holds(el, watch.control));
    }),
  );
}

/** @param {boolean} patient Whether to let the page's own loops run, in case they show what the input changed. */
async function reaction(patient) {
  collectChanges();
  const { control, effects, wired } = watch;
  if (patient && wired && effects.size === 0 && timers.size + frameCallbacks.size > 0) await advance(1100);
  const [before, after] = [beforeInput, stillState()];
  noteDirectStorage();
  const pictureChanged = Boolean(before && before.picture !== after.picture);
  if (before) {
    const focus = after.focus;
    const changed = [...before.values].filter(([field, value]) => fieldState(field) !== value).map(([field]) => field);
    // Taking a value is all that most fields do. A style sheet alone may filter by one.
    const isLoose = control && after.visible.symmetricDifference(before.visible).size === 0 && isLooseChoice(control);
    const edited = changed.filter((field) => !(isLoose && field === control));
    const isEmptied = (/** @type {El} */ field) =>
      field !== control && (is(field, TEXT_FIELDS) ? !field.value : Boolean(field.form));
    const focusMoved =
      focus &&
      focus !== before.focus &&
      !is(focus, 'body') &&
      !(control && (holds(focus, control) || holds(control, focus)));
    /** @type {[unknown, string][]} */
    const checks = [
      [edited.some(isEmptied), 'emptied a field'],
      [!edited.every(isEmptied), 'changed a field'],
      [control && watch.around > 0 && shownAround(control) > watch.around, 'opened on hover'],
      [before.address !== after.address, 'changed the address'],
      [before.scrolled !== after.scrolled && !watch.jumped, 'scrolled'],
      [focusMoved, 'moved the focus'],
      [pressLeftChange(), 'changed the page'],
      [pictureChanged && (watch.drew || (wired && idleMotion?.picture === false)), 'changed the picture'],
      [wired && idleMotion && watch.unexplained.size > 0, 'changed the page'],
      [
        patient && wired && ((idleMotion?.picture && !pictureChanged) || (idleMotion?.page && watch.busiest < 2)),
        'stopped the motion',
      ],
    ];
    for (const [happened, effect] of checks) if (happened) effects.add(effect);
  }
  return {
    effects: [...effects],
    texts: watch.texts.filter(Boolean),
    missing: [...watch.missing],
    unstyled: [...watch.classes].flatMap(([el, old]) => changedClasses(el, old)),
    restless: Boolean(control) && wired && (watch.drew || Boolean(mainCanvas()) || watch.busiest >= 4),
    wired,
    redrew: watch.redrew || watch.drew,
    revealed: before ? after.visible.difference(before.visible).size : 0,
    concealed: before ? before.visible.difference(after.visible).size : 0,
  };
}
