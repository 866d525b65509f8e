// What one input brought about.

import { shownAround } from './aim.js';
import { canvasHash, mainCanvas } from './canvas.js';
import { UNPROMPTED, enter, enterInput, nextInput, signal } from './cause.js';
import { DECORATION, changedClasses, collectChanges, isStyled } from './changes.js';
import { advance, frameCallbacks, handClockOn, timers } from './clock.js';
import { TEXT_FIELDS } from './names.js';
import { capture, hash, inOnePass, installers, native } from './native.js';
import { finishAnimations } from './settle.js';
import { seal } from './signals.js';
import { phaseAfter } from './stakes.js';
import { retired, storedText } from './storage.js';
import { controlHandlers, declaresBehaviour, isPlaceholderLink } from './traits.js';
import {
  allElements,
  attribute,
  byId,
  focused,
  holds,
  is,
  isShown,
  ownText,
  references,
  styleOf,
  within,
} from './tree.js';
import { watch } from './watch.js';

/** @param {El} field */
const fieldState = (field) => `${field.value}|${field.checked}|${field.type}`;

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
/** @type {number | null} How all but the control looked before it was pressed. */
let restBefore = null;
const LOOKS = [
  'color',
  'backgroundColor',
  'backgroundImage',
  'filter',
  'opacity',
  'visibility',
  'clipPath',
  'transform',
  'colorScheme',
];

/**
 * A number that changes when anything but the control looks or lies otherwise.
 * @param {El} control
 */
function lookOfRest(control) {
  const face = within(control, 'label, th') ?? control;
  const own = new Set([face, ...allElements(face)]);
  const look = (/** @type {El} */ el) => {
    const [style, { x, y, width, height }] = [/** @type {any} */ (styleOf(el)), el.getBoundingClientRect()];
    return [x, y, width, height, ownText(el), ...LOOKS.map((name) => style[name])].join();
  };
  const others = allElements().filter((el) => !own.has(el) && el.checkVisibility());
  return hash(others.length + others.slice(0, 600).map(look).join()) ^ canvasHash();
}

/**
 * Whether what it would open shows already, as a menu does under the pointer or in a wide layout.
 * @param {El} control
 */
function showsWhatItControls(control) {
  const panel = byId(control, attribute(control, 'aria-controls')) ?? control.nextElementSibling;
  return Boolean(panel && [panel, ...allElements(panel)].some((el) => ownText(el) && isShown(el)));
}

/** Lets time pass untouched, to learn what changes by itself. */
export async function listenIdle() {
  const picture = canvasHash();
  nextInput(null, true);
  if (timers.size + frameCallbacks.size > 0) await advance(1100);
  idleMotion = { picture: picture !== canvasHash(), page: watch.busiest >= 4 };
}

/**
 * Starts watching for what the next input does, and returns the phase that it begins.
 * @param {number | null} reference
 * @param {Caution & { around?: number, compared?: boolean }} manner
 */
export function beginInput(reference, { around = 0, compared = false, ...caution }) {
  const control = reference === null ? null : references[reference];
  nextInput(control, !control || declaresBehaviour(control) || controlHandlers(control).length > 0);
  watch.around = around;
  inOnePass(() => {
    restBefore = control && !compared ? lookOfRest(control) : null;
    beforeInput = stillState();
  });
  const phase = phaseAfter(control, caution);
  if (phase === 'sealed' || (phase === 'signing-out' && !caution.maySignOut)) seal();
  return phase;
}

/** The elements that the last input brought into view. */
export const revealedElements = () =>
  allElements()
    .filter((el) => beforeInput?.visible.has(el) === false && el.checkVisibility())
    .slice(0, 200);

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
          watch.changes.add('link');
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
  if (![...timers.values()].some((timer) => timer.repeats)) watch.changes.add('storage');
  enter(UNPROMPTED);
  signal('storage', stored);
  beforeInput.stored = stored;
}

installers.push((win) => capture(win, ['pagehide'], () => retired || (noteDirectStorage(), handClockOn())));

/** Changes that last from while the button was down; a pressed look that is gone again is none. */
function pressLeftChange() {
  return [...watch.pressed].some(([el, before]) =>
    [...before].some(([name, old]) => {
      if (name === 'class') return isStyled(changedClasses(el, old));
      return el.getAttribute(name) !== old && !DECORATION.test(name) && !(name === 'style' && holds(el, watch.control));
    }),
  );
}

/**
 * `Reaction` in Rust.
 * @param {boolean} patient Whether to let the page's own loops run, in case they show what the input changed.
 */
export async function reaction(patient) {
  collectChanges();
  const { control, changes, wired } = watch;
  if (patient && wired && timers.size + frameCallbacks.size > 0) await advance(1100);
  const [before, after] = [beforeInput, stillState()];
  noteDirectStorage();
  const revealed = before ? after.visible.difference(before.visible).size : 0;
  const concealed = before ? before.visible.difference(after.visible).size : 0;
  if (before) {
    const [focus, pictureChanged] = [after.focus, before.picture !== after.picture];
    const edited = [...before.values].filter(([field, value]) => fieldState(field) !== value).map(([field]) => field);
    const others = edited.filter((field) => field !== control);
    const isEmptied = (/** @type {El} */ field) => (is(field, TEXT_FIELDS) ? !field.value : Boolean(field.form));
    const focusMoved =
      focus &&
      focus !== before.focus &&
      !is(focus, 'body') &&
      !(control && (holds(focus, control) || holds(control, focus)));
    /** @type {[unknown, PageChange][]} */
    const checks = [
      [others.some(isEmptied), 'emptied-field'],
      [!others.every(isEmptied), 'field'],
      [edited.length > others.length, 'own-value'],
      // A style sheet alone may filter by a field.
      [edited.length > others.length && revealed + concealed > 0, 'visibility'],
      [control && watch.around > 0 && shownAround(control) > watch.around, 'hover'],
      [before.address !== after.address, 'address'],
      [before.scrolled !== after.scrolled && !watch.jumped, 'scroll'],
      [focusMoved, 'focus'],
      [pressLeftChange(), 'document'],
      [
        pictureChanged && (watch.drew || (wired && idleMotion?.picture === false)),
        idleMotion?.picture ? 'live-content' : 'picture',
      ],
      [wired && idleMotion && watch.unexplained.size > 0, 'document'],
      [
        patient && wired && ((idleMotion?.picture && !pictureChanged) || (idleMotion?.page && watch.busiest < 2)),
        'motion',
      ],
    ];
    for (const [happened, change] of checks) if (happened) changes.add(change);
  }
  const isLive =
    changes.has('live-content') ||
    watch.drew ||
    Boolean(mainCanvas()) ||
    watch.busiest >= 4 ||
    Boolean(idleMotion?.page);
  return {
    changes: [...changes],
    texts: watch.texts.filter(Boolean),
    missing: [...watch.missing],
    unstyled: [...watch.classes].flatMap(([el, old]) => changedClasses(el, old)),
    restless: Boolean(control) && wired && isLive,
    redrew: watch.redrew || watch.drew,
    revealed,
    concealed,
    restChanged: !control?.isConnected || restBefore === null || inOnePass(() => lookOfRest(control)) !== restBefore,
    showsPanel: Boolean(control && showsWhatItControls(control)),
  };
}

/** Presses the last control again, for one that goes through several settings. */
export async function pressAgain() {
  enterInput();
  watch.control?.click();
  await advance(1000);
  finishAnimations();
}
