// Tries, through the REST API, what others can do with one user's rows.

import { randomUUID } from 'node:crypto';

import { quoted, rowsOf } from './database.mjs';
import { addRows, columnsOf, isOwner, publicTables } from './rows.mjs';

/** @typedef {(path: string, init: RequestInit) => Promise<Response>} Api */

const POLICIES = `select policyname as name, cmd, qual from pg_policies
  where schemaname = 'public' and tablename = $1 and permissive = 'PERMISSIVE' and roles::text[] && array['public', $2]`;
/** A condition that says nothing of the row, nor of who the user is. */
const UNCONDITIONAL =
  /^[( ]*(true|(SELECT )?auth\.uid\(\)( AS uid\))? IS NOT NULL|(SELECT )?auth\.role\(\)( AS role\))? = 'authenticated'::text)[) ]*$/;
const METHODS = { GET: 'SELECT', PATCH: 'UPDATE', DELETE: 'DELETE' };

/**
 * @param {Api} api
 * @param {string} name
 * @returns {Promise<{ user?: { id: string }, access_token?: string }>}
 */
export async function signUp(api, name, email = `${name}@example.com`, password = String(randomUUID())) {
  // A trigger may copy these into columns that must have a value.
  const data = { name, full_name: name, username: name, display_name: name, first_name: name, last_name: name };
  const answer = await api('/auth/v1/signup', { method: 'POST', body: JSON.stringify({ email, password, data }) });
  return /** @type {Promise<{}>} */ (answer.json());
}

/**
 * It changes the data, so it needs a world of its own.
 * @param {import('./database.mjs').Postgres} db
 * @param {import('./schema.mjs').Schema} schema
 * @param {Api} api
 */
export async function tryAccess(db, schema, api) {
  const [owner, other] = [(await signUp(api, 'owner')).user?.id, (await signUp(api, 'other')).access_token];
  const [tried, openings] = [/** @type {string[]} */ ([]), /** @type {object[]} */ ([])];
  if (!owner || !other) throw new Error('no user could sign up');
  await db.exec('begin');
  await addRows(db, owner);
  await db.exec('commit');
  // Rows that others point to go last.
  for (const table of (await publicTables(db)).reverse().filter((name) => !schema.guessed.includes(name))) {
    const columns = await columnsOf(db, table);
    const key = columns.find(isOwner)?.name;
    const own = async () =>
      key ? rowsOf(db, `select xmin::text from public.${quoted(table)} where ${quoted(key)} = $1`, [owner]) : [];
    if (!key || (await own()).length === 0) continue;
    tried.push(table);
    const path = `/rest/v1/${encodeURIComponent(table)}?${key}=eq.${owner}`;
    for (const [method, command] of Object.entries(METHODS)) {
      for (const role of ['anon', 'authenticated']) {
        const before = JSON.stringify(await own());
        const headers = new Headers(role === 'anon' ? {} : { authorization: `Bearer ${other}` });
        const answer = await api(path, {
          method,
          headers,
          body: method === 'PATCH' ? JSON.stringify({ [key]: owner }) : null,
        });
        const isOpen =
          method === 'GET' ? answer.ok && (await answer.text()).length > 2 : JSON.stringify(await own()) !== before;
        if (!isOpen) continue;
        const policies = (await rowsOf(db, POLICIES, [table, role])).filter(({ cmd }) =>
          [command, 'ALL'].includes(cmd),
        );
        const [{ secured }] = await rowsOf(
          db,
          'select relrowsecurity as secured from pg_class where oid = $1::regclass',
          [`public.${quoted(table)}`],
        );
        const plain = policies.find(({ qual }) => UNCONDITIONAL.test(qual));
        const policy = secured
          ? (plain ?? policies.findLast(({ qual }) => !qual?.includes(`= ${key}`)) ?? policies.at(-1))?.name
          : undefined;
        openings.push({
          table,
          method,
          request: `${method} ${path.replace(owner, 'USER')}`,
          byVisitor: role === 'anon',
          isUnconditional: !secured || Boolean(plain),
          policy,
          at: schema.placeOf(table, policy),
        });
        break;
      }
    }
  }
  return { tried, openings };
}
