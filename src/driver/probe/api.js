// What the driver may call.

import { mark, samplePoints } from './aim.js';
import { markupBarriers } from './barriers.js';
import { brokenValueStack } from './broken.js';
import { canvasHash, pictureHash } from './canvas.js';
import { enterInput } from './cause.js';
import { advance } from './clock.js';
import { dismissConsent, hasConsentBanner, hideConsent } from './consent.js';
import { contentOf, isScrollLocked, lookDigest } from './content.js';
import { balances, earn, income } from './economy.js';
import { answerChooser, giveFile } from './files.js';
import {
  beginWalk,
  hiddenControls,
  isFocusGuard,
  isInModalWidget,
  mouseOnlyControls,
  showFocus,
  unmarkedShapes,
  walkState,
} from './focus.js';
import { formAfterwards, openOptions, planForm } from './form_plan.js';
import { gameKeys, gameSigns, namedKeys } from './game.js';
import { holdings } from './holdings.js';
import { CLICKS, KEYS, ownHandlers, stageHandlers } from './listeners.js';
import { locate, matchesOf, textIn } from './locate.js';
import { componentsOf, describe } from './names.js';
import { inOnePass, installers, stackPositions } from './native.js';
import { numberIn } from './numbers.js';
import { appearance, outline } from './outline.js';
import { pageText, scriptText, textBlocks } from './page_text.js';
import { menuNames, nextPoint, playOn, soundSwitches, startPoint } from './player.js';
import { reach } from './reach.js';
import { beginInput, listenIdle, pressAgain, reaction } from './reaction.js';
import { forgetScore, scoreReport } from './score.js';
import { beginPlay, settle } from './settle.js';
import { isEmpty, snapshot } from './snapshot.js';
import { forgetSound, hasAudioCode, listenAfresh, soundReport, stopListening } from './sound.js';
import { findByPath, holdStill, release } from './still.js';
import { restoreStorage, retire, saveStorage } from './storage.js';
import { controlHandlers, isDisabled, isOn } from './traits.js';
import { allElements, attribute, focused, is, isShown, refer, references, textOf } from './tree.js';
import { prepareTyping, setValue } from './values.js';
import { watch } from './watch.js';

/** @param {Realm} win */
function install(win) {
  for (const installer of installers) installer(win);
}

/**
 * @template T
 * @param {(el: El) => T} read
 */
const byReference = (read) => (/** @type {number} */ reference) => read(references[reference]);

/**
 * @template T
 * @param {(el: El) => T} read
 */
const byTarget = (read) => (/** @type {Target} */ target) => {
  const el = locate(target);
  return el ? read(el) : null;
};

/** @param {Callback} read */
const asOnePass =
  (read) =>
  (/** @type {unknown[]} */ ...args) =>
    inOnePass(() => read(...args));

const sensing = {
  snapshot,
  reaction,
  allElements,
  describe,
  pageText,
  textBlocks,
  scriptText,
  appearance,
  textIn,
  pictureHash,
  outline: asOnePass(outline),
  holdings: asOnePass(holdings),
  find: byTarget(refer),
  optionsOf: byTarget((el) => [...(el.options ?? [])].map((option) => option.text)),
  isShown: byTarget(isShown),
  centreOf: byTarget((el) => samplePoints(el)[0]),
  numberIn: byTarget(numberIn),
  countOf: asOnePass((/** @type {Target} */ target) => matchesOf(target, true).length),
  textsOf: asOnePass((/** @type {Target} */ target) => matchesOf(target, true).map(textOf)),
  valuesOf: byTarget((el) =>
    [el.value ?? textOf(el), ...[...(el.selectedOptions ?? [])].map((one) => one.text)].map(String),
  ),
  isOn: byTarget((el) => Boolean(isOn(el.control ?? el))),
  isEnabled: byTarget((el) => !isDisabled(el)),
  contentOf: (/** @type {Target} */ target) => {
    const el = Object.keys(target).length > 0 ? locate(target) : document.body;
    return el ? [contentOf(el), el.matches('canvas, :has(canvas)') ? canvasHash() : 0] : null;
  },
  scrolls: () => !isScrollLocked(),
  lookDigest: asOnePass(lookDigest),
  passingTexts: () => watch.texts,
  element: byReference(describe),
};

const acting = {
  install,
  settle,
  advance,
  retire,
  saveStorage,
  restoreStorage,
  hasConsentBanner,
  dismissConsent,
  hideConsent,
  reach,
  mark,
  listenIdle,
  beginInput,
  pressAgain,
  setValue,
  prepareTyping,
  answerChooser,
  planForm: asOnePass(planForm),
  openOptions: asOnePass(openOptions),
  formAfterwards: asOnePass(formAfterwards),
  giveFile: byReference(giveFile),
  isOpen: byReference((el) => attribute(el, 'aria-expanded') === 'true'),
  sliderValue: byReference((el) => Number(attribute(el, 'aria-valuenow'))),
  tick: byReference((el) => (enterInput(), el.click())),
  focus: byReference((el) => el.focus()),
  blur: () => void (is(focused() ?? document.body, 'button, a, input') && focused()?.blur()),
};

const tracing = {
  componentsOf: byReference(componentsOf),
  // A handler that does nothing is still the line to edit.
  handlersOf: byReference((el) => [
    ...controlHandlers(el),
    ...ownHandlers(el, CLICKS),
    ...(el.form && el.type !== 'button' ? ownHandlers(el.form, ['submit']) : []),
  ]),
  keyHandlers: () => stageHandlers(KEYS),
  brokenValueWriter: () => stackPositions(brokenValueStack),
};

const gaming = {
  gameSigns,
  gameKeys,
  namedKeys,
  beginPlay,
  startPoint,
  nextPoint,
  menuNames,
  playOn,
  scoreReport,
  forgetScore,
  earn,
  income,
  balances,
  soundReport,
  forgetSound,
  listenAfresh,
  stopListening,
  hasAudioCode,
  soundSwitches,
};

const auditing = {
  holdStill,
  findByPath,
  beginWalk,
  walkState,
  unmarkedShapes,
  showFocus,
  hiddenControls,
  isInModalWidget,
  isFocusGuard: byReference(isFocusGuard),
  isEmpty: asOnePass(isEmpty),
  mouseOnlyControls: asOnePass(mouseOnlyControls),
  markupBarriers: asOnePass(markupBarriers),
  release: () => release(),
};

install(window);
Object.defineProperty(window, '__thirdbutton', {
  value: Object.freeze({ ...sensing, ...acting, ...tracing, ...gaming, ...auditing }),
});
