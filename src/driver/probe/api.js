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
    install,
    settle,
    advance,
    retire,
    saveStorage,
    restoreStorage,
    allElements,
    describe,
    pageText,
    textBlocks,
    appearance,
    isBlank,
    outline,
    holdings,
    controls,
    hasConsentBanner,
    dismissConsent,
    hideConsent,
    reach,
    wronglyCovered,
    mark,
    listenIdle,
    beginInput,
    reaction,
    planForm,
    refusalOf,
    setValue,
    prepareTyping,
    totalFor,
    unmetClaim,
    brokenValues,
    brokenValueWriter: () => stackPositions(brokenValueStack),
    soundReport,
    forgetSound,
    listenAfresh,
    hasAudioCode,
    pictureHash,
    recogniseGame,
    gameKeys,
    scoreReport,
    forgetScore,
    startPoint,
    nextPoint,
    soundSwitches,
    offersRestart: (/** @type {string[]} */ avoided) => Boolean(restartButton(avoided)),
    playOn,
    holdStill,
    findByPath,
    beginWalk,
    walkState,
    unmarkedShapes,
    showFocus,
    mouseOnlyControls,
    markupBarriers,
    hiddenControls,
    release: () => release(),
    find: byTarget(refer),
    textIn,
    isShown: byTarget(isShown),
    centreOf: byTarget((el) => samplePoints(el)[0]),
    passingTexts: () => watch.texts,
    focus: byReference((el) => el.focus()),
    blur: () => void (is(focused() ?? document.body, 'button, a, input') && focused()?.blur()),
    numberIn: byTarget(numberIn),
    countOf: (/** @type {Target} */ target) => matchesOf(target, nameIndex(), true).length,
    element: byReference(describe),
    componentsOf: byReference(componentsOf),
    // A handler that does nothing is still the line to edit.
    handlersOf: byReference((el) => [
      ...controlHandlers(el),
      ...ownHandlers(el, CLICKS),
      ...(el.form && el.type !== 'button' ? ownHandlers(el.form, ['submit']) : []),
    ]),
    keyHandlers: () => stageHandlers(KEYS),
    earn,
    income,
    balances,
    tick: byReference((el) => el.click()),
  }),
});
