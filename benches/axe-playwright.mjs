// The peer for accessibility: @axe-core/playwright on each address given. Prints how many nodes fail.

import AxeBuilder from '@axe-core/playwright';
import { chromium } from 'playwright-core';

import { CHROMIUM_FLAGS, chromiumPath } from './shared.mjs';

const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
const page = await (await browser.newContext()).newPage();
let nodes = 0;
for (const url of process.argv.slice(2)) {
  await page.goto(url);
  const { violations } = await new AxeBuilder({ page }).analyze();
  nodes += violations.flatMap((violation) => violation.nodes).length;
}
await browser.close();
console.log(`${nodes} nodes`);
