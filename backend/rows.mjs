// Made-up rows, for trying a migration or a policy on tables that hold something.

import { quoted, rowsOf } from './database.mjs';

/** @typedef {import('./database.mjs').Postgres} Postgres */

const TABLES = `select relname as name from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace order by oid`;
const COLUMNS = `
  select attname as name, format_type(atttypid, atttypmod) as type, typcategory as kind, attnotnull as required,
    atthasdef or attidentity <> '' as filled,
    (select enumlabel from pg_enum where enumtypid = atttypid order by enumsortorder desc limit 1) as label,
    (select string_agg(pg_get_constraintdef(oid), ' ') from pg_constraint
      where conrelid = attrelid and contype = 'c' and attnum = any(conkey)) as rule,
    link.target, link.key
  from pg_attribute a join pg_type t on t.oid = atttypid
  left join lateral (
    select confrelid::regclass::text as target,
      (select attname from pg_attribute where attrelid = confrelid and attnum = confkey[1]) as key
    from pg_constraint where conrelid = a.attrelid and contype = 'f' and conkey = array[a.attnum] limit 1) link on true
  where attrelid = $1::regclass and attnum > 0 and not attisdropped and attgenerated = '' order by attnum`;

/** @typedef {{ name: string, type: string, kind: string, required: boolean, filled: boolean, label?: string, rule?: string, target?: string, key?: string }} Column */

/** @type {Record<string, string>} By Postgres's category of types. */
const SAMPLES = { S: 'sample', N: '1', B: 'false', D: '2030-01-02 03:04', A: '{}', T: '1 day', I: '127.0.0.1' };

/** @param {Postgres} db */
export const publicTables = async (db) => (await rowsOf(db, TABLES)).map(({ name }) => String(name));

/**
 * @param {Postgres} db
 * @param {string} table
 * @returns {Promise<Column[]>}
 */
export const columnsOf = (db, table) => rowsOf(db, COLUMNS, [`public.${quoted(table)}`]);

/**
 * Whether it says whose row this is.
 * @param {Column} column
 */
export const isOwner = ({ name, type, target }) =>
  type === 'uuid' && (target === 'auth.users' || /^(user_id|owner_id|author_id|created_by)$/.test(name));

/**
 * @param {Column} column
 * @param {string} user
 */
export function sampleFor(column, user) {
  const { name, type, kind, label, rule, target, key } = column;
  if (isOwner(column)) return `'${user}'`;
  if (target && key) return `(select ${quoted(key)} from ${target} order by ${quoted(key)}::text <> '${user}' limit 1)`;
  if (type === 'uuid') return 'gen_random_uuid()';
  const listed = rule?.match(/(?:ARRAY\[|= )'([^']*)'/)?.[1];
  const sample = label ?? listed ?? (name.includes('mail') && kind === 'S' ? 'a@example.com' : (SAMPLES[kind] ?? '{}'));
  return `'${sample.replaceAll("'", "''")}'::${type}`;
}

/**
 * Gives a user a row in each table that takes one. It must run inside a transaction.
 * @param {Postgres} db
 * @param {string} user
 */
export async function addRows(db, user) {
  let waiting = await publicTables(db);
  // A table may need a row of one that comes after it.
  for (let round = 0; round < 2; round++) {
    const refused = [];
    for (const table of waiting) {
      const given = (await columnsOf(db, table)).filter((column) => !column.filled || isOwner(column));
      const insert = (/** @type {Column[]} */ columns) =>
        attempt(
          db,
          `insert into public.${quoted(table)} (${columns.map(({ name }) => quoted(name))})
           values (${columns.map((column) => sampleFor(column, user))})`,
        );
      const isRefused = (await insert(given)) && (await insert(given.filter((one) => one.required || isOwner(one))));
      if (isRefused) refused.push(table);
    }
    waiting = refused;
  }
}

/**
 * Runs a statement inside a transaction that outlives its failure.
 * @param {Postgres} db
 * @param {string} sql
 * @returns {Promise<{ code?: string, message: string } | null>} Its error.
 */
export async function attempt(db, sql) {
  try {
    await db.exec(`savepoint attempt; ${sql}\n; release attempt`);
    return null;
  } catch (error) {
    await db.exec('rollback to attempt; release attempt');
    return /** @type {Error} */ (error);
  }
}
