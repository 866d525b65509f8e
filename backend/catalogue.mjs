// A shop's products live in its database and not in its repository, and without them no order can be made.

import { quoted, rowsOf } from './database.mjs';
import { attempt, columnsOf, isOwner, publicTables, sampleFor } from './rows.mjs';

/** @typedef {import('./rows.mjs').Column} Column */

/** One row has every switch on, one has every switch off, and one is left to the defaults. */
const SWITCHES = ['true', 'false', 'default'];

/**
 * @param {Column} column
 * @param {number} number Of the row, from 1.
 */
function valueOf(column, number) {
  const { name, type, kind, required, filled, rule, target, key } = column;
  if (kind === 'B') return SWITCHES[number - 1] === 'default' && !filled ? 'true' : SWITCHES[number - 1];
  if (target && key) return `(select ${quoted(key)} from ${target} order by 1 offset ${number - 1} limit 1)`;
  // A parent that is not declared as one could make a row its own.
  if (!required && name.includes('parent')) return 'null';
  if (kind === 'N' && name !== 'id') return String(number);
  const isAddress = /url|image|photo|link/.test(name);
  if (kind === 'S' && !rule && !filled && !isAddress) return `'Sample ${'ABC'[number - 1]}'::${type}`;
  return filled || (!required && kind !== 'D') ? 'default' : isAddress && kind === 'S' ? "''" : sampleFor(column, '');
}

/**
 * The empty tables that belong to no user, and that others point to or that were made in the dashboard.
 * @param {import('./database.mjs').Postgres} db
 * @param {string[]} guessed
 */
async function catalogues(db, guessed) {
  /** @type {Map<string, Column[]>} */
  const tables = new Map();
  for (const name of await publicTables(db)) tables.set(name, await columnsOf(db, name));
  const targets = [...tables.values()].flat().map(({ target }) => target);
  /** @type {(name: string, seen?: string[]) => boolean} */
  const isOwned = (name, seen = []) =>
    // Supabase's own guides key `profiles` by the user's id, which generated types do not show.
    name === 'profiles' ||
    (!seen.includes(name) &&
      (tables.get(name) ?? []).some((one) => isOwner(one) || isOwned(one.target ?? '', [...seen, name])));
  const found = [];
  for (const [name, columns] of tables) {
    const isWanted = (targets.includes(name) || guessed.includes(name)) && !isOwned(name);
    if (isWanted && (await rowsOf(db, `select from public.${quoted(name)} limit 1`)).length === 0)
      found.push({ name, columns });
  }
  return found;
}

/**
 * Returns the tables that were given rows.
 * @param {import('./database.mjs').Postgres} db
 * @param {string[]} guessed
 */
export async function stock(db, guessed) {
  const stocked = [];
  const pointsOut = (/** @type {{ columns: Column[] }} */ { columns }) => columns.filter((one) => one.target).length;
  await db.exec('begin');
  for (const { name, columns } of (await catalogues(db, guessed)).sort((a, b) => pointsOut(a) - pointsOut(b))) {
    const rows = SWITCHES.map((_, index) => `(${columns.map((column) => valueOf(column, index + 1))})`);
    const insert = `insert into public.${quoted(name)} (${columns.map((column) => quoted(column.name))}) values ${rows}`;
    if (!(await attempt(db, insert))) stocked.push(name);
  }
  await db.exec('commit');
  return stocked;
}
