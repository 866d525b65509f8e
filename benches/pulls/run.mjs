// Checks each pull request of apps/ against its base, and prints what was said beside what it really does.
// Usage: node run.mjs BINARY [APP[/PULL]...]
// With `bombadil` for BINARY, that peer checks them instead. FLAGS holds further flags of `check`.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { blocks, check, median } from '../shared.mjs';
import { bombadil } from './bombadil.mjs';

/** @typedef {{ name: string, title: string, kind: 'harmful' | 'announced' | 'look' | 'refactor', what: string }} Pull */

const APPS = join(import.meta.dirname, 'apps');
const [binary, ...wanted] = process.argv.slice(2);

/**
 * A repository whose last commit is the pull request.
 * @param {string} app
 * @param {Pull} pull
 */
function repository(app, pull) {
  const folder = mkdtempSync(join(tmpdir(), 'pull-'));
  const git = (/** @type {string[]} */ ...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: folder });
  cpSync(join(APPS, app, 'site'), folder, { recursive: true });
  if (existsSync(join(folder, 'public'))) {
    const config = { build: `node '${join(import.meta.dirname, 'build.mjs')}'`, site: 'dist' };
    writeFileSync(join(folder, '.thirdbutton.yml'), JSON.stringify(config));
  }
  git('init', '--quiet', '--initial-branch', 'main');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start the app');
  git('apply', '--index', '--whitespace=nowarn', join(APPS, app, `${pull.name}.patch`));
  git('commit', '--quiet', '--message', pull.title);
  return folder;
}

/**
 * @param {string} app
 * @param {Pull} pull
 */
async function measure(app, pull) {
  const folder = repository(app, pull);
  const { record, seconds } = await check(binary, folder, [
    '--base',
    'HEAD~1',
    ...(process.env.FLAGS?.split(' ') ?? []),
  ]).finally(() => rmSync(folder, { recursive: true }));
  const errors = record.findings.filter(blocks);
  const listed = (record.changes ?? []).filter((/** @type {any} */ one) => one.kind === 'behaviour' && !one.finding);
  const outcome = errors.length
    ? 'blocked'
    : record.verdict !== 'pass'
      ? 'incomplete'
      : listed.length
        ? 'listed'
        : 'quiet';
  console.log(`${app}/${pull.name} (${pull.kind}): ${outcome} in ${seconds.toFixed(0)} s\n  truth: ${pull.what}`);
  for (const error of errors) console.log(`  ${error.rule} at ${error.file}:${error.line}: ${error.failure}`);
  for (const change of listed) console.log(`  listed: ${change.summary}`);
  return { kind: pull.kind, outcome, seconds };
}

/**
 * @param {string} app
 * @param {Pull} pull
 */
async function measurePeer(app, pull) {
  const folder = repository(app, pull);
  const { violation, seconds } = await bombadil(folder).finally(() => rmSync(folder, { recursive: true }));
  console.log(`${app}/${pull.name} (${pull.kind}): ${violation ?? 'quiet'}`);
  return { kind: pull.kind, outcome: violation ? 'blocked' : 'quiet', seconds };
}

/** @type {{ kind: string, outcome: string, seconds: number }[]} */
const results = [];
for (const app of readdirSync(APPS)) {
  /** @type {Pull[]} */
  const pulls = JSON.parse(readFileSync(join(APPS, app, 'pulls.json'), 'utf8'));
  for (const pull of pulls) {
    const isWanted = wanted.length === 0 || wanted.includes(app) || wanted.includes(`${app}/${pull.name}`);
    if (isWanted) results.push(await (binary === 'bombadil' ? measurePeer : measure)(app, pull));
  }
}
if (results.length === 0) throw new Error(`No pull request matches. The apps are ${readdirSync(APPS).join(', ')}.`);

/** @type {Record<string, Record<string, number>>} */
const table = {};
for (const { kind, outcome } of results)
  (table[kind] ??= { blocked: 0, listed: 0, quiet: 0, incomplete: 0 })[outcome]++;
console.table(table);
console.log(`Median: ${median(results.map((result) => result.seconds)).toFixed(0)} s`);
