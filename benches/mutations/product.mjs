// What thirdbutton makes of the working sites and of each mutant.

import { posix } from 'node:path';
import { blocks, check } from '../shared.mjs';
import { LAYER_OF, withCopy } from './fault.mjs';

/**
 * @typedef {import('./fault.mjs').Site} Site
 * @typedef {import('./fault.mjs').Fault} Fault
 */

/** @param {any} finding */
export const describe = (finding) =>
  `${finding.state} ${finding.severity} ${finding.rule} ${finding.file}:${finding.line} ${finding.failure}`;

/** @param {any} record */
export const unfinished = (record) =>
  record.layers
    .filter((/** @type {any} */ layer) => layer.status === 'incomplete')
    .map((/** @type {any} */ layer) => `${layer.name} is incomplete: ${layer.reason}`);

/**
 * @param {string} binary
 * @param {Site} site
 */
export const checkWorking = (binary, site) =>
  withCopy(site, null, ({ folder, served }) => check(binary, folder, ['--site', served]));

/**
 * @param {string} binary
 * @param {Site} site
 * @param {Fault} fault
 * @param {Set<string>} known The ids of the findings that block the working site.
 */
export async function checkMutant(binary, site, fault, known) {
  const layer = LAYER_OF[fault.kind];
  // Review proves wiring faults, and accessibility sees a closed dialog only when the browser layer opens it.
  const layers = { browser: 'review,browser', accessibility: 'accessibility,browser' }[layer] ?? layer;
  const { record, seconds } = await withCopy(site, fault, ({ folder, served }) =>
    check(binary, folder, ['--site', served, '--layers', layers]),
  );
  /** @type {any[]} */
  const fresh = record.findings.filter((/** @type {any} */ finding) => !known.has(finding.id));
  const files = fresh.filter(blocks).map((finding) => finding.file);
  const markup = fault.proof.markup ?? posix.join(site.served, fault.proof.page);
  const atFile = files.includes(fault.file);
  return {
    caught: files.length > 0,
    atFile,
    atFileOrMarkup: atFile || (['handler', 'form'].includes(fault.kind) && files.includes(markup)),
    said: [...fresh.map(describe), ...unfinished(record)],
    seconds,
  };
}
