// Consent banners, and dialogs that greet a visitor.

const CONSENT_WORDS = /cookie|consent|gdpr|your privacy|quyền riêng tư|datenschutz|confidentialité/i;
const DECLINE = /reject|decline|deny|refuse|necessary|essential|no,? thanks|từ chối|ablehnen|refuser|rechazar|rifiuta/i;
const ACCEPT =
  /accept|agree|allow|got it|understand|^ok(ay)?\W*$|continue|close|dismiss|^[×✕✖x]$|đồng ý|chấp nhận|akzeptieren|acept|accett/i;

/** @param {El} box */
const buttonsIn = (box) =>
  allElements(box).filter(
    (el) => is(el, 'button, a, [role=button], input[type=button], input[type=submit], [onclick]') && isLaidOut(el),
  );

/** @param {El} el */
function isConsent(el) {
  const text = el.textContent ?? '';
  if (text.length > 3000 || !CONSENT_WORDS.test(text) || isRoot(el)) return false;
  const named =
    /cookie|consent|gdpr/.test(markupWords(el)) && /\b(use|uses|using|dùng|dụng|policy|privacy)\b/i.test(text);
  return (
    (named || isPinned(el) || is(el, MODALS)) &&
    buttonsIn(el).some((button) => DECLINE.test(nameOf(button)) || ACCEPT.test(nameOf(button)))
  );
}

const consentBanner = () => allElements().find((el) => el.childElementCount > 0 && isConsent(el) && isLaidOut(el));

/**
 * A banner that holds one of `spared` is left for the script that wants it.
 * @param {Target[]} spared
 */
function hasConsentBanner(spared) {
  const banner = consentBanner();
  return Boolean(banner && !spared.some((target) => holds(banner, locate(target) ?? null)));
}

function dismissConsent() {
  const banner = consentBanner();
  const buttons = banner ? buttonsIn(banner) : [];
  [DECLINE, ACCEPT]
    .map((words) => buttons.find((button) => words.test(nameOf(button))))
    .find(Boolean)
    ?.click();
}

/** Whether its buttons work is tested apart; it must not hide the page either way. */
function hideConsent() {
  consentBanner()?.style.setProperty('display', 'none', 'important');
}
