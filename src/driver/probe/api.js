// What the driver may call.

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

install(window);
Object.defineProperty(window, '__thirdbutton', {
  value: Object.freeze({
    install, settle, advance, retire, saveStorage, restoreStorage,
    allElements, describe, pageText, textBlocks, appearance, isBlank, outline, controls, dismissConsent,
    reach, mark, listenIdle, beginInput, reaction,
    planForm, refusalOf, setValue, prepareTyping, totalFor, brokenValues,
    soundReport, forgetSound, pictureHash,
    recogniseGame, gameKeys, scoreReport, forgetScore, startPoint, nextPoint, soundSwitches, playOn,
    find: byTarget(refer),
    textIn: byTarget((el) => (is(el, FIELDS) ? el.value : textOf(el))),
    numberIn: byTarget(numberIn),
    countOf: (/** @type {Target} */ target) => matchesOf(target, nameIndex(), true).length,
    element: byReference(describe),
    shownAround: byReference(shownAround),
    componentsOf: byReference(componentsOf),
    handlersOf: byReference(controlHandlers),
    tick: byReference((el) => el.click()),
  }),
});
