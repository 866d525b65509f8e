// Times thirdbutton beside its peers, in turn, and prints each ratio of medians.
// Usage: node speed.mjs BINARY [MANUAL], where MANUAL is a copy of Python's HTML manual.

import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { peer, run } from './race.mjs';
import { CHROMIUM_FLAGS, check, chromiumPath, serve } from './shared.mjs';

const [binary, manual] = process.argv.slice(2);
const here = import.meta.dirname;
const tool = (/** @type {string} */ name) => join(here, 'node_modules/.bin', name);

const business = join(here, 'node_modules/startbootstrap-modern-business/dist');
const site = await serve(business);
const urls = readdirSync(business)
  .filter((name) => name.endsWith('.html'))
  .map((name) => site.url + name);
const pa11yConfig = join(mkdtempSync(join(tmpdir(), 'bench-')), 'pa11y.json');
writeFileSync(
  pa11yConfig,
  JSON.stringify({ urls, defaults: { chromeLaunchConfig: { executablePath: chromiumPath(), args: CHROMIUM_FLAGS } } }),
);

/**
 * @param {string} folder
 * @param {string[]} args
 */
async function ours(folder, args) {
  const checked = await check(binary, folder, args);
  if (checked.record.layers.some((/** @type {any} */ layer) => layer.status === 'incomplete'))
    throw new Error(checked.output);
  return checked;
}

const lighthouseFlags = `--chrome-flags=--headless ${CHROMIUM_FLAGS.map((flag) => flag.replace(/=(.* .*)/, '="$1"')).join(' ')}`;
const races = [
  {
    work: 'links,accessibility on the business template, against @axe-core/playwright',
    ours: () => ours(business, ['--url', site.url, '--layers', 'links,accessibility']),
    theirs: () => peer(/\d+ nodes/, 'node', [join(here, 'axe-playwright.mjs'), ...urls]),
  },
  {
    work: 'All six layers on it, against linkinator, pa11y-ci and Lighthouse',
    ours: () => ours(business, ['--url', site.url]),
    theirs: async () =>
      (await peer(/scanned \d+ links/i, tool('linkinator'), [site.url, '--recurse', '--skip', '^(?!http://127)'])) +
      (await peer(/URLs passed/, tool('pa11y-ci'), ['--config', pa11yConfig])) +
      (await peer(
        /Auditing/,
        tool('lighthouse'),
        [site.url, '--output-path=/dev/null', '--no-enable-error-reporting', lighthouseFlags],
        { CHROME_PATH: chromiumPath() },
      )),
  },
  {
    work: 'links on the manual, against lychee',
    ours: () => ours(manual, ['--site', manual, '--layers', 'links']),
    theirs: () =>
      peer(/Total/, 'lychee', [
        '--offline',
        '--include-fragments',
        '--no-progress',
        '--root-dir',
        manual,
        `${manual}/**/*.html`,
      ]),
  },
  {
    work: 'security on the manual, against ripsecrets',
    ours: () => ours(manual, ['--layers', 'security']),
    theirs: () => peer(/^(?!Error)/, 'ripsecrets', [manual]),
  },
];

await run(races.filter(({ work }) => manual || !work.includes('manual')));
site.close();
