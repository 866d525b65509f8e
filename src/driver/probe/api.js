// What the driver may call.

/** @param {Realm} win */
function install(win) {
  for (const installer of installers) installer(win);
}

function drawnTexts() { return []; }

install(window);
Object.defineProperty(window, '__thirdbutton', {
  value: Object.freeze({
    install, settle, advance, retire, saveStorage, restoreStorage, pageText,
  }),
});
