// Times thirdbutton beside its peers, in turn, and prints each ratio of medians.
// Usage: node speed.mjs BINARY MANUAL [ROUNDS], where MANUAL is a copy of Python's HTML manual.

import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { CHROMIUM_FLAGS, check, chromiumPath, median, serve, timed } from './shared.mjs';

const [binary, manual, rounds = '3'] = process.argv.slice(2);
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
 * A peer that fails to start would look fast, so each must print what shows that it did its work.
 * @param {RegExp} done
 * @param {Parameters<typeof timed>} command
 */
async function peer(done, ...command) {
  const { seconds, output } = await timed(...command);
  if (!done.test(output)) throw new Error(`${command[0]} did not finish:\n${output.slice(-600)}`);
  return seconds;
}

/**
 * @param {string} folder
 * @param {string[]} args
 */
async function ours(folder, args) {
  const run = await check(binary, folder, args);
  if (run.record.layers.some((/** @type {any} */ layer) => layer.status === 'incomplete')) throw new Error(run.output);
  return run;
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

for (const race of races) {
  const [own, other] = /** @type {[Awaited<ReturnType<typeof ours>>[], number[]]} */ ([[], []]);
  try {
    for (let round = 0; round < Number(rounds); round++) {
      own.push(await race.ours());
      other.push(await race.theirs());
    }
  } catch (error) {
    console.log(`${race.work}: not measured. ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
    continue;
  }
  const [seconds, peerSeconds] = [median(own.map((run) => run.seconds)), median(other)];
  const memory = Math.max(...own.map((run) => run.megabytes)).toFixed(0);
  console.log(
    `${race.work}: ${seconds.toFixed(2)} s, ${peerSeconds.toFixed(2)} s, ${(seconds / peerSeconds).toFixed(2)}×; ${memory} MB`,
  );
}
site.close();
