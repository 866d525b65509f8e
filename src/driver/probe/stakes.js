// What an input may do that cannot be taken back. These words only make us more careful.

import { nameOf } from './names.js';
import { allElements, is } from './tree.js';

const SIGNS_OUT = /(sign|log)\s*-?(out|off)|abmelden|ausloggen|déconnexion|cerrar sesión|đăng xuất/i;
const FINAL =
  /\b(delete|close|deactivate|remove)\b.{0,12}\b(account|profile)|^pay\b|\bpay now|place (my |your )?order|(complete|confirm) (purchase|order|payment)|buy now|check ?out|donate|thanh toán|x[oó][aá] tài khoản/i;

/** @type {WeakMap<El, string>} What each field held before we could have typed into it. */
const firstValues = new WeakMap();

/**
 * Whether the control, its form or our earlier typing concerns a password, or an e-mail address that the page filled in.
 * @param {El | null} control
 */
function editsCredentials(control) {
  const fields = allElements().filter((el) => el.localName === 'input');
  for (const field of fields) if (!firstValues.has(field)) firstValues.set(field, field.value);
  return fields.some((field) => {
    const first = firstValues.get(field) ?? '';
    const isUsed = field === control || (field.form && field.form === control?.form) || field.value !== first;
    return isUsed && (is(field, '[type=password i]') || /^\S+@\S+$/.test(first));
  });
}

/** @param {El} el */
const isFinal = (el) =>
  FINAL.test(nameOf(el)) || Boolean(el.form?.querySelector('[autocomplete^=cc-], [name*=cvc i], [name*=cvv i]'));

/** @param {El} el */
export const isIrreversible = (el) => isFinal(el) || SIGNS_OUT.test(nameOf(el));

/**
 * The phase that an input to this control begins.
 * @param {El | null} control
 * @param {Caution} caution
 * @returns {InputPhase}
 */
export function phaseAfter(control, { isReal, guardsAccount }) {
  if (!isReal) return 'touched';
  if ((control && isFinal(control)) || (guardsAccount && editsCredentials(control))) return 'sealed';
  return control && SIGNS_OUT.test(nameOf(control)) ? 'signing-out' : 'touched';
}
