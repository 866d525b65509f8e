// Proofs made in a browser: open a page, take some steps, and wait for one thing to be true.

/* global window, AudioNode, AudioDestinationNode, CanvasRenderingContext2D, HTMLMediaElement */

import { withPage } from './browser.mjs';

/**
 * @typedef {import('playwright-core').Page} Page
 * @typedef {(page: Page) => Promise<unknown>} Step
 * @typedef {{ posted: string[], missing: string[] }} Traffic
 * @typedef {(page: Page, traffic: Traffic) => Promise<boolean>} Expectation
 */

const PATIENCE_MS = 2000;

/** Runs in the page: fixes chance, and notes drawn text, audible output and printing. */
function observe() {
  const seen = { drawn: '', heard: false, printed: false };
  Object.assign(window, { seen, print: () => (seen.printed = true) });
  Math.random = () => 0.5;
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    seen.drawn += `${text}\n`;
    fillText.call(this, text, ...place);
  };
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    seen.drawn = '';
    clearRect.apply(this, area);
  };
  const { play } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.play = async function () {
    await play.call(this);
    seen.heard ||= this.volume > 0 && !this.muted;
  };
  AudioNode.prototype.connect = new Proxy(AudioNode.prototype.connect, {
    apply(connect, node, [target]) {
      if (target instanceof AudioDestinationNode) {
        const analyser = Object.assign(node.context.createAnalyser(), { fftSize: 32768 });
        const samples = new Float32Array(analyser.fftSize);
        Reflect.apply(connect, node, [analyser]);
        setInterval(() => {
          analyser.getFloatTimeDomainData(samples);
          seen.heard ||= samples.some((sample) => Math.abs(sample) > 0.001);
        }, 100);
      }
      return Reflect.apply(connect, node, [target]);
    },
  });
}

/**
 * A step that cannot be taken throws, so it never counts as a confirmation.
 * @param {string} path
 * @param {Step[]} steps
 * @param {Expectation} expectation
 * @param {string} [markup]
 * @returns {import('./fault.mjs').Proof}
 */
export const on = (path, steps, expectation, markup) => ({
  page: path,
  markup,
  holds: ({ served }) =>
    withPage(served, async (page, url) => {
      /** @type {Traffic} */
      const traffic = { posted: [], missing: [] };
      page.on('dialog', (dialog) => dialog.accept());
      page.on('response', (response) => response.ok() || traffic.missing.push(response.url()));
      await page.route(`${url}**`, (route) => {
        if (route.request().method() !== 'POST') return route.continue();
        traffic.posted.push(route.request().postData() ?? '');
        return route.fulfill({ body: 'Received' });
      });
      await page.addInitScript(observe);
      await page.goto(url + path, { waitUntil: 'networkidle' });
      for (const step of steps) await step(page);
      const deadline = Date.now() + PATIENCE_MS;
      while (!(await expectation(page, traffic))) {
        if (Date.now() > deadline) return false;
        await page.waitForTimeout(250);
      }
      return true;
    }),
});

/** @type {(selector: string, clickCount?: number) => Step} */
export const click =
  (selector, clickCount = 1) =>
  (page) =>
    page.click(selector, { clickCount });
/** @type {(selector: string, value: string) => Step} */
export const fill = (selector, value) => (page) => page.fill(selector, value);
/** @type {(selector: string, value: string) => Step} */
export const select = (selector, value) => (page) => page.selectOption(selector, value);
/** @type {(key: string) => Step} */
export const hold = (key) => (page) => page.keyboard.down(key);
/** @type {(seconds: number) => Step} */
export const wait = (seconds) => (page) => page.waitForTimeout(seconds * 1000);
/** @type {Step} */
export const phone = (page) => page.setViewportSize({ width: 390, height: 800 });

/** @param {Page} page */
const seenOn = (page) => page.evaluate(() => Reflect.get(window, 'seen'));

/** @type {(selector: string) => Expectation} */
export const shows = (selector) => (page) => page.locator(selector).first().isVisible();
/** @type {(selector: string) => Expectation} */
export const hides = (selector) => (page) => page.locator(selector).first().isHidden();
/** @type {(selector: string, text: RegExp) => Expectation} */
export const reads = (selector, text) => async (page) => text.test(await page.locator(selector).first().innerText());
/** @type {(...values: string[]) => Expectation} */
export const posts =
  (...values) =>
  async (_page, { posted }) =>
    values.every((value) => posted.join().includes(value));
/** @type {(text: RegExp) => Expectation} */
export const draws = (text) => async (page) => text.test((await seenOn(page)).drawn);
/** @type {Expectation} */
export const sounds = async (page) => (await seenOn(page)).heard;
/** @type {Expectation} */
export const prints = async (page) => (await seenOn(page)).printed;

/** @type {(path: string, selector: string, steps?: Step[]) => import('./fault.mjs').Proof} */
export const named = (path, selector, steps = []) =>
  on(path, steps, async (page) => /^- '?\w+ "/.test(await page.locator(selector).first().ariaSnapshot()));

/**
 * Every resource of the page loads, and every link to its own origin leads somewhere.
 * @type {(path: string, steps?: Step[]) => import('./fault.mjs').Proof}
 */
export const linksWork = (path, steps = []) =>
  on(path, steps, async (page, { missing }) => {
    const links = await page.locator('a[href]').evaluateAll((all) => all.map((link) => Reflect.get(link, 'href')));
    for (const link of links.map((address) => new URL(address))) {
      if (link.origin !== new URL(page.url()).origin) continue;
      const answer = await fetch(link);
      const target = link.hash && `id="${decodeURIComponent(link.hash.slice(1))}"`;
      if (!answer.ok || !(await answer.text()).includes(target)) return false;
    }
    return missing.length === 0;
  });
