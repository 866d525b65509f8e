// A planted fault is one edit to one file of a working site, with a proof that it does harm.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withKeys } from './keys.mjs';

/**
 * @typedef {object} Copy A scratch copy of a site.
 * @property {string} folder
 * @property {string} served The folder that visitors see.
 *
 * @typedef {object} Proof Holds on the working site and not on the mutant. It never uses thirdbutton.
 * @property {(copy: Copy) => Promise<boolean>} holds
 * @property {string} page The affected page, relative to the served folder.
 * @property {string} [markup] The file that holds the control, where that is not the page.
 *
 * @typedef {keyof typeof LAYER_OF} Kind
 * @typedef {{ kind: Kind, file: string, old: string, new: string, proof: Proof }} Fault
 * @typedef {{ name: string, served: string, faults: Fault[] }} Site
 */

/** The layer that answers for each kind of fault. */
export const LAYER_OF = {
  key: 'security',
  sql: 'security',
  link: 'links',
  sitemap: 'links',
  label: 'accessibility',
  handler: 'browser',
  form: 'browser',
  score: 'browser',
  sound: 'browser',
};

/**
 * @param {string} file
 * @param {[kind: Kind, old: string, replacement: string, proof: Proof][]} edits
 * @returns {Fault[]}
 */
export const inFile = (file, edits) =>
  edits.map(([kind, old, replacement, proof]) => ({ kind, file, old, new: replacement, proof }));

/** @param {Site} site */
export const folderOf = (site) => fileURLToPath(new URL(`../sites/${site.name}`, import.meta.url));

/**
 * Hands `use` a copy of the site, with the fault planted if one is given.
 * @template T
 * @param {Site} site
 * @param {Fault | null} fault
 * @param {(copy: Copy) => Promise<T>} use
 */
export async function withCopy(site, fault, use) {
  const folder = mkdtempSync(join(tmpdir(), 'mutant-'));
  try {
    cpSync(folderOf(site), folder, { recursive: true });
    if (fault) {
      const parts = readFileSync(join(folder, fault.file), 'utf8').split(fault.old);
      if (parts.length !== 2) throw new Error(`${site.name}/${fault.file} must hold this exactly once: ${fault.old}`);
      writeFileSync(join(folder, fault.file), parts.join(withKeys(fault.new)));
    }
    return await use({ folder, served: join(folder, site.served) });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
