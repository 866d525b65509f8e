// One Chromium for the proofs and the peers, started when first needed.

import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, chromiumPath, serve } from '../shared.mjs';

/** @type {import('playwright-core').Browser | undefined} */
let browser;

/**
 * Serves a folder and hands `use` a blank page in a clean context.
 * @template T
 * @param {string} folder
 * @param {(page: import('playwright-core').Page, url: string) => Promise<T>} use
 */
export async function withPage(folder, use) {
  browser ??= await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  const [server, context] = await Promise.all([serve(folder), browser.newContext()]);
  try {
    return await use(await context.newPage(), server.url);
  } finally {
    await context.close();
    server.close();
  }
}

export async function closeBrowser() {
  await browser?.close();
  browser = undefined;
}
