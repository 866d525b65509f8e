// Times one input with its snapshot beside Playwright's, and a long table beside a short one.
// Usage: node inputs.mjs BINARY

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { chromium } from 'playwright-core';

import { run } from './race.mjs';
import { CHROMIUM_FLAGS, check, chromiumPath, serve } from './shared.mjs';

const [binary] = process.argv.slice(2);
const [FEW_CLICKS, MANY_CLICKS] = [20, 420];
const folder = mkdtempSync(join(tmpdir(), 'inputs-'));

/** @param {number} rows */
function writeTable(rows) {
  const row = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    `<tr><td>Order ${at}</td><td>$${at}.00</td><td><button onclick="this.closest('tr').remove()">Remove</button></td></tr>`;
  writeFileSync(
    join(folder, 'index.html'),
    `<!doctype html><html lang="en"><title>Orders</title><main><h1>Orders</h1>
    <p><button onclick="taken.value++">Take one</button> <output id="taken">0</output> taken</p>
    <table><tr><th>Order</th><th>Total</th><th>Action</th></tr>${Array.from({ length: rows }, row).join('')}</table></main>`,
  );
}

/** @param {number} rows */
async function checkTable(rows) {
  writeTable(rows);
  const checked = await check(binary, folder);
  if (checked.record.verdict !== 'pass') throw new Error(checked.output);
  return checked;
}

/** @param {number} clicks */
async function ourClicks(clicks) {
  const steps = [...Array(clicks).fill({ click: 'Take one' }), { expect: { text: `${clicks} taken` } }];
  writeFileSync(join(folder, 'plan.yml'), JSON.stringify({ checks: [{ name: 'It counts', steps }] }));
  const checked = await check(binary, folder, ['--layers', 'conformance', '--plan', join(folder, 'plan.yml')]);
  if (checked.record.promises[0]?.status !== 'kept') throw new Error(checked.output);
  return checked;
}

async function playwrightClick() {
  const [site, browser] = [
    await serve(folder),
    await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS }),
  ];
  const page = await browser.newPage();
  await page.goto(site.url);
  let began = 0;
  for (let click = 0; click < MANY_CLICKS; click++) {
    if (click === FEW_CLICKS) began = performance.now();
    await page.getByRole('button', { name: 'Take one' }).click();
    await page.locator('body').ariaSnapshot();
  }
  const seconds = (performance.now() - began) / 1000 / (MANY_CLICKS - FEW_CLICKS);
  await browser.close();
  site.close();
  return seconds;
}

await run([
  {
    work: 'One input with its snapshot on a page of 20 rows, against Playwright',
    async ours() {
      writeTable(20);
      // The difference leaves out what it costs to start.
      const [few, many] = [await ourClicks(FEW_CLICKS), await ourClicks(MANY_CLICKS)];
      return { ...many, seconds: (many.seconds - few.seconds) / (MANY_CLICKS - FEW_CLICKS) };
    },
    theirs: playwrightClick,
  },
  {
    work: 'All layers on a page of 3,000 rows, against one of 300',
    ours: () => checkTable(3000),
    theirs: async () => (await checkTable(300)).seconds,
  },
]);
rmSync(folder, { recursive: true });
