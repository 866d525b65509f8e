// Each peer lists its complaints about one page. It has caught a fault if the mutant adds one.

import { AxeBuilder } from '@axe-core/playwright';
import { launch } from 'chrome-launcher';
import lighthouse from 'lighthouse';
import { LinkChecker } from 'linkinator';
import { CHROMIUM_FLAGS, chromiumPath, serve } from '../shared.mjs';
import { withPage } from './browser.mjs';
import { withCopy } from './fault.mjs';

/** @type {Record<string, (served: string, path: string) => Promise<string[]>>} */
export const PEERS = {
  axe: (served, path) =>
    withPage(served, async (page, url) => {
      await page.goto(url + path);
      const { violations } = await new AxeBuilder({ page }).analyze();
      return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} ${target}`));
    }),

  linkinator: (served, path) =>
    whileServed(served, async (url) => {
      const { links } = await new LinkChecker().check({
        path: url + path,
        checkCss: true,
        checkFragments: true,
        linksToSkip: async (link) => !link.startsWith(url),
      });
      return links.filter(({ state }) => state === 'BROKEN').map((link) => link.url.replace(url, '/'));
    }),

  lighthouse: (served, path) =>
    whileServed(served, async (url) => {
      const chrome = await launch({ chromePath: chromiumPath(), chromeFlags: ['--headless', ...CHROMIUM_FLAGS] });
      try {
        const onlyCategories = ['accessibility', 'best-practices', 'seo'];
        const result = await lighthouse(url + path, { port: chrome.port, onlyCategories, logLevel: 'silent' });
        if (!result || result.lhr.runtimeError) throw new Error(`Lighthouse could not audit ${path}`);
        return Object.values(result.lhr.audits).flatMap(({ id, score }) => (score === 0 ? [id] : []));
      } finally {
        chrome.kill();
      }
    }),
};

/**
 * @param {string} folder
 * @param {(url: string) => Promise<string[]>} use
 */
async function whileServed(folder, use) {
  const server = await serve(folder);
  return use(server.url).finally(server.close);
}

/** @type {Map<string, string[]>} */
const onWorkingPage = new Map();

/**
 * @param {string} peer
 * @param {import('./fault.mjs').Site} site
 * @param {import('./fault.mjs').Fault} fault
 */
export async function newComplaints(peer, site, fault) {
  const look = (/** @type {import('./fault.mjs').Copy} */ { served }) => PEERS[peer](served, fault.proof.page);
  const complaints = await withCopy(site, fault, look);
  if (complaints.length === 0) return [];
  const key = `${peer} ${site.name} ${fault.proof.page}`;
  const before = onWorkingPage.get(key) ?? (await withCopy(site, null, look));
  onWorkingPage.set(key, before);
  return complaints.filter((complaint) => !before.includes(complaint));
}
