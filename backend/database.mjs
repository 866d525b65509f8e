// An empty Supabase in memory: @supabase/lite on PGlite, put right where it differs from the hosted one.

import { btree_gin } from '@electric-sql/pglite/contrib/btree_gin';
import { btree_gist } from '@electric-sql/pglite/contrib/btree_gist';
import { citext } from '@electric-sql/pglite/contrib/citext';
import { fuzzystrmatch } from '@electric-sql/pglite/contrib/fuzzystrmatch';
import { hstore } from '@electric-sql/pglite/contrib/hstore';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { unaccent } from '@electric-sql/pglite/contrib/unaccent';
import { uuid_ossp } from '@electric-sql/pglite/contrib/uuid_ossp';
import { vector } from '@electric-sql/pglite/vector';
import { App, setExperimental } from '@supabase/lite';
import { createPgliteConnection } from '@supabase/lite/pglite';

import { filesInMemory } from './files.mjs';

/** @typedef {import('@electric-sql/pglite').PGlite} Postgres */

const [NUMERIC, TIMESTAMP, TIMESTAMP_WITH_ZONE] = [1700, 1114, 1184];
const A_WEEK = 604800;
const API_ROLES = 'anon, authenticated, service_role';

export const SEARCH_PATH = 'set search_path = public, extensions';

/** What migrations take for granted in a hosted project. */
const PRELUDE = `
  create schema if not exists extensions;
  create extension if not exists "uuid-ossp" schema extensions;
  create extension if not exists pgcrypto schema extensions;
  create publication supabase_realtime;
  create role supabase_auth_admin;
  create role supabase_storage_admin;
  create role supabase_admin;
  create role authenticator;
  create function extensions.moddatetime() returns trigger language plpgsql as $$
    begin return jsonb_populate_record(new, jsonb_build_object(tg_argv[0], now())); end $$;
  create or replace function auth.email() returns text language sql stable as $$ select auth.jwt() ->> 'email' $$;
  grant usage on schema public, auth, storage, extensions to ${API_ROLES};
  alter default privileges in schema public grant all on tables to ${API_ROLES};
  alter default privileges in schema public grant all on sequences to ${API_ROLES};
  alter default privileges in schema public grant all on functions to ${API_ROLES};
  set time zone 'UTC';
  ${SEARCH_PATH};`;

/** @param {string} secret Signs its tokens. */
export async function openDatabase(secret) {
  const iso = (/** @type {string} */ time) => time.replace(' ', 'T').replace(/([+-]\d\d)$/, '$1:00');
  const connection = await createPgliteConnection({
    pgliteOptions: {
      extensions: { btree_gin, btree_gist, citext, fuzzystrmatch, hstore, pg_trgm, unaccent, uuid_ossp, vector },
      parsers: { [NUMERIC]: Number, [TIMESTAMP]: iso, [TIMESTAMP_WITH_ZONE]: iso },
    },
  });
  setExperimental('storage', true);
  const app = new App({
    connection,
    api: { pg_safe_update: true },
    auth: { enabled: true, jwt_secret: secret, jwt_expiry: A_WEEK, email: { enable_confirmations: false } },
    storage: { enabled: true },
    options: { server: { admin: false } },
  });
  app._storageAdapter = filesInMemory();
  await app.ensureSystemSchema();
  // Left for the first request, it would grant again what a migration has revoked.
  await connection['ensureRlsContext']();
  await connection.driver.exec(PRELUDE);
  return { app, connection, db: connection.driver };
}

/** @param {string} name */
export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/**
 * @param {Postgres} db
 * @param {string} sql
 * @param {unknown[]} [values]
 * @returns {Promise<any[]>}
 */
export const rowsOf = async (db, sql, values) => (await db.query(sql, values)).rows;
