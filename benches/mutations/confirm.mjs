// Shows, without thirdbutton, that a planted fault is real.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { folderOf, withCopy } from './fault.mjs';
import { contentsOf } from './source-proofs.mjs';

const CONFIRMED = new URL('../../target/mutations/', import.meta.url);

/**
 * A confirmation is kept until the site or the edit changes.
 * @param {import('./fault.mjs').Site} site
 * @param {import('./fault.mjs').Fault} fault
 * @returns {Promise<string | null>} Why the fault is not confirmed, if it is not.
 */
export async function doubtAbout(site, fault) {
  const name = createHash('sha256')
    .update(contentsOf(folderOf(site)) + JSON.stringify(fault))
    .digest('hex');
  if (existsSync(new URL(name, CONFIRMED))) return null;
  const { proof } = fault;
  try {
    if (!(await withCopy(site, null, proof.holds))) return 'its proof fails on the working site';
    if (await withCopy(site, fault, proof.holds)) return 'its proof still holds on the mutant';
  } catch (error) {
    return `its proof could not run: ${String(error).split('\n')[0]}`;
  }
  mkdirSync(CONFIRMED, { recursive: true });
  writeFileSync(new URL(name, CONFIRMED), '');
  return null;
}
