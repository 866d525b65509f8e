// Consent banners, and dialogs that greet a visitor.

import { isRoot } from './listeners.js';
import { locate } from './locate.js';
import { markupWords, nameOf } from './names.js';
import { MODALS, allElements, holds, is, isLaidOut, isPinned, shadowOf } from './tree.js';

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
export function isConsent(el) {
  if (el.childElementCount > 20 || !(isPinned(el) || is(el, MODALS) || /cookie|consent|gdpr/.test(markupWords(el))))
    return false;
  const text = el.textContent ?? '';
  if (text.length > 3000 || !CONSENT_WORDS.test(text) || isRoot(el)) return false;
  const named =
    /cookie|consent|gdpr/.test(markupWords(el)) && /\b(use|uses|using|dùng|dụng|policy|privacy)\b/i.test(text);
  return (
    (named || isPinned(el) || is(el, MODALS)) &&
    buttonsIn(el).some((button) => DECLINE.test(nameOf(button)) || ACCEPT.test(nameOf(button)))
  );
}

export const consentBanner = () =>
  CONSENT_WORDS.test(document.body?.textContent ?? '') || allElements().some(shadowOf)
    ? allElements().find((el) => el.childElementCount > 0 && isConsent(el) && isLaidOut(el))
    : undefined;

/**
 * A banner that holds one of `spared` is left for the script that wants it.
 * @param {Target[]} spared
 */
export function hasConsentBanner(spared) {
  const banner = consentBanner();
  return Boolean(banner && !spared.some((target) => holds(banner, locate(target) ?? null)));
}

export function dismissConsent() {
  const banner = consentBanner();
  const buttons = banner ? buttonsIn(banner) : [];
  [DECLINE, ACCEPT]
    .map((words) => buttons.find((button) => words.test(nameOf(button))))
    .find(Boolean)
    ?.click();
}

/** Whether its buttons work is tested apart; it must not hide the page either way. */
export function hideConsent() {
  consentBanner()?.style.setProperty('display', 'none', 'important');
}
