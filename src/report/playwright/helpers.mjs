// What an exported test may call. Each function is copied into the tests that use it, so none holds a blank line.
/* global AudioDestinationNode, AudioNode, HTMLMediaElement, document, window */

import { expect } from '@playwright/test';

/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {import('@playwright/test').Locator} Locator */
/** @typedef {{ role?: any, name?: string, css?: string, near?: string, nth?: number }} Target */
/** @typedef {{ errors: string[], requests: string[], events: string[], status: number }} Seen */

/**
 * Every element that a target may mean, by the first way that finds any.
 * @param {Page} page
 * @param {Target} target
 * @returns {Promise<Locator>}
 */
export async function matches(page, { role, name, css }) {
  const escaped = (name ?? '').replace(/[.*+?^${}()|[\]\\/]/g, '\\$&');
  const ways = [];
  for (const pattern of name ? [`^\\s*${escaped}\\s*$`, `^\\s*${escaped.replace(/\d+/g, '\\d+')}\\s*$`, escaped] : []) {
    const text = new RegExp(pattern, 'i');
    if (css) ways.push(page.locator(css).filter({ hasText: text }));
    if (role) ways.push(page.getByRole(role, { name: text }));
    else ways.push(page.getByRole('button', { name: text }), page.getByRole('link', { name: text }));
    ways.push(page.getByLabel(text), page.getByPlaceholder(text));
    if (css?.startsWith('#')) ways.push(page.locator(css));
    if (!role) ways.push(page.getByText(text));
  }
  if (css || !name) ways.push(role && !css ? page.getByRole(role) : page.locator(css ?? 'body'));
  for (const way of ways) if (await way.filter({ visible: true }).count()) return way.filter({ visible: true });
  return ways[0];
}

/**
 * @param {Page} page
 * @param {Target} target
 * @returns {Promise<Locator>}
 */
export async function find(page, target) {
  const { near, nth = 0 } = target;
  const count = async () => (await matches(page, target)).count();
  await expect.poll(count, { message: `${JSON.stringify(target)} is on the page` }).toBeGreaterThan(0);
  const all = await matches(page, target);
  if (!near) return all.nth(nth);
  const distances = await all.evaluateAll(
    (elements, text) =>
      elements.map((element) => {
        let [around, distance] = [/** @type {Element | null} */ (element), 0];
        for (; around && !around.textContent?.toLowerCase().includes(text); distance++) around = around.parentElement;
        return around ? distance : 1000;
      }),
    near.toLowerCase(),
  );
  return all.nth([...distances.keys()].sort((a, b) => distances[a] - distances[b])[nth]);
}

/**
 * Notes errors and requests, and says yes to each dialog.
 * @param {Page} page
 * @returns {Seen}
 */
export function observe(page) {
  /** @type {Seen} */
  const seen = { errors: [], requests: [], events: [], status: 200 };
  page.on('pageerror', (error) => seen.errors.push(error.message));
  page.on('console', (line) => line.type() === 'error' && /Error:/.test(line.text()) && seen.errors.push(line.text()));
  page.on('request', (request) => seen.requests.push(`${request.url()} ${request.postData() ?? ''}`));
  page.on('response', (response) => {
    const [kind, status] = [response.request().resourceType(), response.status()];
    if (kind === 'document') seen.status = status;
    if (/document|fetch|xhr/.test(kind) && (status >= 500 || status === 404 || status === 405))
      seen.errors.push(`${response.url()} answers ${status}`);
  });
  page.on('dialog', (dialog) => (seen.events.push(dialog.message()), dialog.accept()));
  page.on('popup', (popup) => seen.events.push(popup.url()));
  page.on('download', (download) => seen.events.push(download.suggestedFilename()));
  page.on('filechooser', () => seen.events.push('file chooser'));
  return seen;
}

/**
 * What came before this moment no longer counts.
 * @param {Seen} seen
 */
export function forget(seen) {
  Object.assign(seen, { errors: [], requests: [], events: [] });
}

/**
 * Gives the page a moment, so that an expectation cannot hold only because nothing has happened yet.
 * @param {Page} page
 */
export async function settle(page) {
  await page.waitForTimeout(300);
  await page.waitForLoadState();
}

/**
 * @param {Locator} element
 * @returns {Promise<string>}
 */
export async function contentOf(element) {
  return element.evaluate((/** @type {HTMLElement} */ root) => {
    const parts = [root, ...root.querySelectorAll('input, select, textarea, canvas')];
    const states = parts.map((/** @type {any} */ part) => [part.value, part.checked, part.toDataURL?.()]);
    return JSON.stringify([root.innerText, states]);
  });
}

/**
 * All that an input may change.
 * @param {Page} page
 * @param {Seen} seen
 * @returns {Promise<string>}
 */
export async function stateOf(page, seen) {
  const shown = await page.evaluate(() => [document.documentElement.outerHTML, window.scrollY]);
  const content = await contentOf(page.locator('body'));
  return JSON.stringify([page.url(), shown, content, await stored(page), seen.requests, seen.events]);
}

/**
 * @param {Page} page
 * @returns {Promise<string>}
 */
export async function stored(page) {
  return page.evaluate(() =>
    JSON.stringify([{ ...window.localStorage }, { ...window.sessionStorage }, document.cookie]),
  );
}

/**
 * The number in or beside the element.
 * @param {Locator} element
 * @returns {Promise<number>}
 */
export async function numberIn(element) {
  const texts = await element.evaluate((/** @type {any} */ own) => [
    own.matches('input, select, textarea') ? own.value : own.innerText,
    ...[own.nextElementSibling, own.previousElementSibling, own.parentElement].map((other) => other?.innerText),
  ]);
  const digits = texts.map((text) => /-?\d(?:[\d.,]*\d)?/.exec(text ?? '')?.[0]).find(Boolean) ?? 'none';
  // The last separator is a decimal point unless three digits follow it.
  return Number(
    digits
      .replace(/[.,](\d{1,2}|\d{4,})$/, ':$1')
      .replace(/[.,]/g, '')
      .replace(':', '.'),
  );
}

/**
 * @param {Page} page
 * @param {Locator} list
 * @param {string} option
 */
export async function choose(page, list, option) {
  if (await list.evaluate((element) => element.localName === 'select')) return void (await list.selectOption(option));
  await list.click();
  await page.getByRole('option', { name: option }).first().click();
}

/**
 * The form that the element is, or belongs to.
 * @param {Locator} element
 * @returns {Promise<Locator>}
 */
export async function formOf(element) {
  const fields = '*[self::input or self::textarea or self::select]';
  for (const path of ['ancestor-or-self::form', 'descendant::form', `ancestor-or-self::*[.//${fields}][1]`])
    if (await element.locator(`xpath=${path}`).count()) return element.locator(`xpath=${path}`).first();
  return element;
}

/**
 * Gives each field a plausible value, and returns those that were typed.
 * @param {Locator} form
 * @returns {Promise<string[]>}
 */
export async function fillIn(form) {
  /** @type {Record<string, string>} */
  const samples = {
    email: 'tb.check@example.com',
    password: 'Tb-check-7391!x',
    tel: '0912555014',
    url: 'https://example.com/page',
    number: '42',
    date: '2039-06-15',
    time: '14:30',
    month: '2039-06',
    'datetime-local': '2039-06-15T14:30',
  };
  const typed = [];
  for (const field of await form.locator('input, textarea, select').filter({ visible: true }).all()) {
    const { type, name, max } = await field.evaluate((/** @type {any} */ { type, name, id, max }) => ({
      type,
      name: name + id,
      max,
    }));
    if (!(await field.isEditable()) || /submit|button|reset|image|file|range|color/.test(type)) continue;
    if (/checkbox|radio/.test(type)) await field.check();
    else if (type.startsWith('select'))
      await field.selectOption({ index: (await field.locator('option').count()) - 1 });
    else {
      /** @type {string} */
      const value = max || (samples[/mail/i.test(name) ? 'email' : type] ?? `Check ${'abcdefghij'[typed.length % 10]}`);
      await field.fill(value);
      if (type !== 'password') typed.push(value);
    }
  }
  return typed;
}

/** @param {Locator} element */
export async function submit(element) {
  if (await element.evaluate((own) => own.matches('button, [type=submit], [role=button]'))) return element.click();
  const form = await formOf(element);
  const button = form.locator('[type=submit], button:not([type])').filter({ visible: true });
  return (await button.count()) ? button.first().click() : form.locator('input').first().press('Enter');
}

/**
 * All that was sent, stored or shown, in lower case.
 * @param {Page} page
 * @param {Seen} seen
 * @returns {Promise<string>}
 */
export async function delivered(page, seen) {
  const sent = seen.requests.map((request) => `${request} ${[...new URLSearchParams(request)].flat().join(' ')}`);
  return [...sent, ...seen.events, await stored(page), await page.locator('body').innerText()].join(' ').toLowerCase();
}

/**
 * Makes each page note when a sound reaches the output.
 * @param {Page} page
 */
export async function listen(page) {
  await page.addInitScript(() => {
    const hear = () => Object.assign(window, { heard: true });
    /** @type {any} */
    const [nodes, media] = [AudioNode.prototype, HTMLMediaElement.prototype];
    const [connect, play] = [nodes.connect, media.play];
    nodes.connect = function (/** @type {any[]} */ ...to) {
      if (to[0] instanceof AudioDestinationNode) {
        const [tap, wave] = [connect.call(this, this.context.createAnalyser()), new Float32Array(2048)];
        setInterval(
          () => (tap.getFloatTimeDomainData(wave), wave.some((level) => Math.abs(level) > 1e-4) && hear()),
          20,
        );
      }
      return connect.apply(this, to);
    };
    media.play = function () {
      return play.call(this).then(() => !this.muted && this.volume > 0 && hear());
    };
  });
}

/**
 * Whether there was a sound since this was last asked.
 * @param {Page} page
 * @returns {Promise<boolean>}
 */
export async function heard(page) {
  return page.evaluate(() => 'heard' in window && Reflect.deleteProperty(window, 'heard'));
}

/**
 * Loads the page again as another visitor would.
 * @param {Page} page
 * @param {{ 'time-zone'?: string, storage?: Record<string, string> }} visitor
 */
export async function revisit(page, { 'time-zone': timezoneId, storage = {} }) {
  if (timezoneId)
    await (await page.context().newCDPSession(page)).send('Emulation.setTimezoneOverride', { timezoneId });
  await page.evaluate((kept) => (window.localStorage.clear(), Object.assign(window.localStorage, kept), null), storage);
  await page.reload();
}

/**
 * @param {Page} page
 * @param {Locator} element
 * @param {number} dx
 * @param {number} dy
 */
export async function dragBy(page, element, dx, dy) {
  await element.hover();
  const { x = 0, y = 0, width = 0, height = 0 } = (await element.boundingBox()) ?? {};
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 8 });
  await page.mouse.up();
}
