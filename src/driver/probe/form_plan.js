// How to fill a form in, and what the page then did with its fields.

import { cause, isCaused } from './cause.js';
import { BUTTONS, PICKERS, chosenForm, fieldsOf, hasCaptcha, submittersOf } from './forms.js';
import { EDITS, KEYS, handlersOf } from './listeners.js';
import { FIELDS, PRESSED_ROLES, TEXT_FIELDS, markupWords, nameOf, roleOf } from './names.js';
import { capture, clip, installers, oneLine } from './native.js';
import { revealedElements } from './reaction.js';
import { declaresBehaviour, isDisabled } from './traits.js';
import {
  allElements,
  attribute,
  is,
  isLaidOut,
  isShown,
  lineage,
  ownText,
  refer,
  references,
  styleOf,
  textOf,
  within,
} from './tree.js';
import { isCardField, planField } from './values.js';
import { watch } from './watch.js';

/** @type {WeakSet<Element>} Fields whose value the page's code has read. */
const fieldsRead = new WeakSet();

installers.push((win) => {
  const noteRead = (/** @type {Element} */ field) => isCaused() && !cause.guessed && fieldsRead.add(field);
  for (const { prototype } of [win.HTMLInputElement, win.HTMLTextAreaElement]) {
    const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, 'value'));
    Object.defineProperty(prototype, 'value', {
      ...property,
      get() {
        noteRead(this);
        return property.get?.call(this);
      },
    });
  }
  capture(win, ['formdata'], ({ target }) => [...target.elements].forEach(noteRead));
  capture(win, ['invalid'], ({ target }) => watch.invalid.add(target));
});

/** @param {El} picker */
function planPicker(picker) {
  const role = roleOf(picker);
  const group = role === 'radio' ? within(picker, '[role=radiogroup]') : undefined;
  const isSettled =
    role === 'radio'
      ? group?.querySelector('[role=radio]') !== picker || group.querySelector('[aria-checked=true]')
      : is(picker, '[aria-checked=true]');
  const kind = /checkbox|radio/.test(role) ? 'checkbox' : is(picker, '[aria-haspopup=dialog]') ? 'date' : 'select';
  const label = oneLine(picker.labels?.[0]?.textContent) || nameOf(picker);
  return isSettled
    ? null
    : { reference: refer(picker), label, how: kind === 'checkbox' ? 'tick' : 'pick', value: '', kind };
}

/**
 * `FormPlan` in Rust.
 * @param {Target} target
 */
export function planForm(target) {
  const chosen = chosenForm(target);
  if (!chosen) return null;
  const { form, named } = chosen;
  const isLone = is(form, FIELDS);
  const fields = isLone ? [form] : fieldsOf(form);
  const { buttons, sure } = isLone ? { buttons: [], sure: true } : submittersOf(form);
  const button = PRESSED_ROLES.test(roleOf(named)) && !is(named, FIELDS) ? named : buttons[0];
  const pickers = [form, ...allElements(form)].filter(
    (el) =>
      is(el, PICKERS) &&
      el !== button &&
      !isDisabled(el) &&
      isLaidOut(el) &&
      !(el.localName === 'button' && el.parentNode?.querySelector('input[role=combobox]')),
  );
  const used = new Set();
  const hasOwnButton = (/** @type {El} */ field) =>
    Boolean(field.nextElementSibling && field.nextElementSibling !== button && is(field.nextElementSibling, BUTTONS));
  const plans = fields
    .filter((field) => !pickers.includes(field))
    .map((field) => ({ field, plan: planField(field, used) }))
    .map(({ field, plan }) => plan && { ...plan, aside: hasOwnButton(field) || isCardField(field) });
  // A dialog listens for Tab and Escape, whatever it holds.
  const dialog = within(named, '[role=dialog], [role=alertdialog]');
  const listens = (/** @type {string[]} */ types) =>
    handlersOf(named, types).length > (dialog ? handlersOf(dialog, types).length : 0);
  return {
    fields: [...plans, ...pickers.map(planPicker)].filter(Boolean),
    submitter: refer(button ?? fields.find((field) => is(field, TEXT_FIELDS)) ?? form),
    byEnter: !button,
    sure: sure || !button,
    captcha: hasCaptcha(named),
    reference: refer(form),
    action: form.localName === 'form' ? attribute(form, 'action') : null,
    hostHandles:
      is(form, '[netlify], [data-netlify], [data-static-form-name]') || Boolean(form.querySelector('[name=form-name]')),
    search:
      Boolean(within(form, '[role=search], search')) ||
      fields.some((field) => field.type === 'search' || /\b(search|filter|query|q)\b/.test(markupWords(field))),
    live:
      !button &&
      !named.form &&
      (named.type === 'search' || pickers.length > 0
        ? listens([...KEYS, ...EDITS, 'focus', 'click']) || declaresBehaviour(named) || Boolean(named.list)
        : !listens(KEYS)),
  };
}

/**
 * The options of the list or calendar that is open, but for one that is chosen or stands for no choice.
 * @returns {{ reference: number, text: string }[]}
 */
export function openOptions() {
  const options = allElements().filter(
    (el) => is(el, '[role=option], [role=gridcell]') && isLaidOut(el) && !isDisabled(el),
  );
  const faces = options
    .map((el) => /** @type {El} */ (el.querySelector('button') ?? el))
    .filter((el) => !isDisabled(el) && textOf(el));
  // A calendar's last days are the likeliest to lie ahead.
  if (options.some((el) => roleOf(el) === 'gridcell')) faces.reverse();
  const others = faces.filter((el) => !is(el, '[aria-selected=true]'));
  return (others.length > 0 ? others : faces).slice(0, 2).map((el) => ({ reference: refer(el), text: textOf(el) }));
}

/** @param {El} el */
function looksLikeWarning(el) {
  const [red, green, blue] =
    styleOf(el)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  const isRed = styleOf(el).color.startsWith('rgb') && red > 140 && red > 1.8 * green && red > 1.5 * blue;
  return (
    isRed ||
    lineage(el)
      .slice(0, 3)
      .some((around) =>
        /\b(error|invalid|danger|destructive|warning)\b/.test(markupWords(around).replace(/\S*[:[]\S*( \w+)*/g, '')),
      )
  );
}

/**
 * How a form stands after it was submitted. `FormAfterwards` in Rust.
 * @param {number} reference
 * @param {number[]} filled
 */
export function formAfterwards(reference, filled) {
  const form = references[reference];
  const fields = form?.isConnected ? [form, ...allElements(form)].filter((el) => is(el, `${FIELDS}, ${PICKERS}`)) : [];
  const flagged = fields.find((field) => is(field, '[aria-invalid=true]') || watch.invalid.has(field));
  const written = [...watch.written, ...revealedElements()].flatMap((node) => [
    /** @type {El} */ (node),
    ...allElements(/** @type {El} */ (node)).slice(0, 20),
  ]);
  const warning = written.find(
    (el) => /\p{L}{2}/u.test(ownText(el)) && !within(el, BUTTONS) && isShown(el) && looksLikeWarning(el),
  );
  const typed = filled.map((one) => references[one]).filter(Boolean);
  return {
    flagged: flagged ? nameOf(flagged) || 'a field' : null,
    warning: warning ? clip(ownText(warning), 200) : null,
    read: typed.some((field) => fieldsRead.has(field)),
    kept: typed.some((field) => field.isConnected && isLaidOut(field) && field.value),
  };
}
