// An app's owner is made its admin by hand in the database, so signing up never leads to the pages that they use.

import { quoted, rowsOf } from './database.mjs';
import { attempt, columnsOf, isOwner, publicTables, sampleFor } from './rows.mjs';

/** @typedef {import('./database.mjs').Postgres} Postgres */

/**
 * The columns that say what a user may do, in tables about users.
 * @param {Postgres} db
 */
export async function roleColumns(db) {
  const found = [];
  for (const table of (await publicTables(db)).filter((name) => /role|profile|users$|admin/.test(name))) {
    const columns = await columnsOf(db, table);
    const key = columns.find(isOwner) ?? columns.find(({ name, type }) => name === 'id' && type === 'uuid');
    const role = columns.find(({ name, kind }) => (kind === 'B' ? /admin/ : /(^|_)role$/).test(name));
    if (key && role) found.push({ table, columns, key, role });
  }
  return found;
}

/**
 * Returns whether any table took the user as an admin.
 * @param {Postgres} db
 * @param {string} user
 */
export async function promote(db, user) {
  let isPromoted = false;
  // A trigger may keep users from raising their own role.
  await db.exec('begin; set local session_replication_role = replica');
  for (const { table, columns, key, role } of await roleColumns(db)) {
    const [name, own] = [`public.${quoted(table)}`, `${quoted(key.name)} = '${user}'`];
    const value = role.kind === 'B' ? 'true' : "'admin'";
    const others = columns.filter((one) => one.required && !one.filled && one !== key && one !== role);
    const statement =
      (await rowsOf(db, `select from ${name} where ${own}`)).length === 1
        ? `update ${name} set ${quoted(role.name)} = ${value} where ${own}`
        : `insert into ${name} (${[key, role, ...others].map((one) => quoted(one.name))})
           values (${[`'${user}'`, value, ...others.map((one) => sampleFor(one, user))]})`;
    if (!(await attempt(db, statement))) isPromoted = true;
  }
  await db.exec('commit');
  return isPromoted;
}
