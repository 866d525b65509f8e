// Plants one fault at a time in working sites, and counts what is caught.

import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { blocks } from '../shared.mjs';
import { closeBrowser } from './browser.mjs';
import { doubtAbout } from './confirm.mjs';
import { LAYER_OF } from './fault.mjs';
import { checkMutant, checkWorking, describe, unfinished } from './product.mjs';

const USAGE = `Usage: node benches/mutations/run.mjs [BINARY] [--only KIND|SITE]... [--peers [--sample N]]
Without BINARY, the faults are only confirmed and shown to the peers.
--sample N limits Lighthouse, which is slow, to N faults of each kind.`;

/** @typedef {{ site: import('./fault.mjs').Site, fault: import('./fault.mjs').Fault }} Mutant */

const KINDS = Object.keys(LAYER_OF);

/** @param {Mutant} mutant */
const title = ({ site, fault }) =>
  `${fault.kind} ${site.name}/${fault.file}: ${JSON.stringify(fault.old)} -> ${JSON.stringify(fault.new)}`;

/** @type {(heading: string, lines: string[]) => void} */
const print = (heading, lines) => console.log([heading, ...lines].join('\n    '));

/**
 * Prints the sums of each column, by kind and by layer.
 * @param {{ mutant: Mutant, counts: Record<string, boolean> }[]} results
 */
function tabulate(results) {
  for (const rowOf of [
    (/** @type {string} */ kind) => kind,
    (/** @type {string} */ kind) => Reflect.get(LAYER_OF, kind),
  ]) {
    /** @type {Record<string, Record<string, number>>} */
    const rows = {};
    /** @type {Record<string, number>} */
    const all = {};
    for (const { mutant, counts } of results) {
      for (const row of [(rows[rowOf(mutant.fault.kind)] ??= {}), all]) {
        for (const [column, counted] of Object.entries(counts)) row[column] = (row[column] ?? 0) + Number(counted);
      }
    }
    console.table({ ...rows, all });
  }
}

/** Cheap kinds come first. @param {string[]} only */
async function chooseMutants(only) {
  const folder = new URL('faults/', import.meta.url);
  const modules = await Promise.all(readdirSync(folder).map((name) => import(new URL(name, folder).href)));
  /** @type {import('./fault.mjs').Site[]} */
  const sites = modules.map((module) => module.default);
  const names = [...KINDS, ...sites.map((site) => site.name)];
  if (only.some((name) => !names.includes(name))) throw new Error(`--only takes one of: ${names.join(', ')}`);
  return sites
    .flatMap((site) => site.faults.map((fault) => ({ site, fault })))
    .filter(({ site, fault }) => only.length === 0 || only.includes(site.name) || only.includes(fault.kind))
    .sort((a, b) => KINDS.indexOf(a.fault.kind) - KINDS.indexOf(b.fault.kind));
}

/** @param {Mutant[]} mutants */
async function keepConfirmed(mutants) {
  const confirmed = [];
  for (const mutant of mutants) {
    const doubt = await doubtAbout(mutant.site, mutant.fault);
    if (doubt) print(`EXCLUDED ${title(mutant)}`, [doubt]);
    else confirmed.push(mutant);
  }
  await closeBrowser();
  console.log(`${confirmed.length} faults confirmed, ${mutants.length - confirmed.length} excluded`);
  return confirmed;
}

/** @type {(binary: string, mutants: Mutant[]) => Promise<void>} */
async function measureProduct(binary, mutants) {
  /** @type {Map<Mutant['site'], Set<string>>} */
  const falseAlarms = new Map();
  for (const site of new Set(mutants.map((mutant) => mutant.site))) {
    const { record, seconds } = await checkWorking(binary, site);
    const said = [...record.findings.map(describe), ...unfinished(record)];
    print(`working ${site.name}: ${record.verdict} (${seconds.toFixed(0)} s)`, said);
    falseAlarms.set(site, new Set(record.findings.filter(blocks).map((/** @type {any} */ finding) => finding.id)));
  }
  const results = [];
  for (const mutant of mutants) {
    const known = falseAlarms.get(mutant.site) ?? new Set();
    const { caught, atFile, atFileOrMarkup, said, seconds } = await checkMutant(
      binary,
      mutant.site,
      mutant.fault,
      known,
    );
    const outcome = atFileOrMarkup ? 'caught' : caught ? 'ELSEWHERE' : 'MISSED';
    print(`${outcome} ${title(mutant)} (${seconds.toFixed(0)} s)`, said);
    results.push({
      mutant,
      counts: { planted: true, caught, 'at the changed file': atFile, 'or at the markup': atFileOrMarkup },
    });
  }
  tabulate(results);
  const alarms = [...falseAlarms.values()].reduce((sum, ids) => sum + ids.size, 0);
  console.log(`${alarms} false alarms on ${falseAlarms.size} working sites`);
}

/** Up to `size` of each kind, evenly spaced. @type {(mutants: Mutant[], size: number) => Mutant[]} */
const sampleOf = (mutants, size) =>
  KINDS.flatMap((kind) => {
    const all = mutants.filter(({ fault }) => fault.kind === kind);
    const count = Math.min(size, all.length);
    return Array.from({ length: count }, (_, index) => all[Math.floor(((index + 0.5) * all.length) / count)]);
  });

/** @type {(mutants: Mutant[], sample: number) => Promise<void>} */
async function measurePeers(mutants, sample) {
  const { PEERS, newComplaints } = await import('./peers.mjs');
  for (const peer of Object.keys(PEERS)) {
    const results = [];
    for (const mutant of peer === 'lighthouse' ? sampleOf(mutants, sample) : mutants) {
      const complaints = await newComplaints(peer, mutant.site, mutant.fault);
      if (complaints.length > 0) print(`${peer} caught ${title(mutant)}`, complaints);
      results.push({ mutant, counts: { planted: true, [peer]: complaints.length > 0 } });
    }
    tabulate(results);
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true }, peers: { type: 'boolean' }, sample: { type: 'string' } },
});
const sample = Number(values.sample ?? Infinity);
if (positionals.length > 1 || !(sample >= 0)) throw new Error(USAGE);
try {
  const mutants = await keepConfirmed(await chooseMutants(values.only ?? []));
  if (positionals[0]) await measureProduct(positionals[0], mutants);
  if (values.peers) await measurePeers(mutants, sample);
} finally {
  await closeBrowser();
}
