// A copy of the data for each script. One Postgres holds them in turn, so scripts can run side by side.

import { rowsOf } from './database.mjs';

/** @typedef {import('./database.mjs').Postgres} Postgres */
/** @typedef {Map<string, string>} Contents The rows of each table, and the state of the sequences, as JSON. */

/** What is written to this world is where every other one starts. */
export const START = 'start';
const MOST_WORLDS = 40;
const SEQUENCES = '';

const TABLES = `
  select c.oid::regclass::text as name, string_agg(quote_ident(attname), ', ') as columns
  from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = ''
  where relkind = 'r' and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema') group by c.oid`;
const SEQUENCE_STATES = `
  select format('%I.%I', schemaname, sequencename) as name, coalesce(last_value, start_value) as value,
    last_value is not null as called from pg_sequences`;

export class Worlds {
  /** @type {Map<string, Contents>} Those that have been written to, the latest last. */
  #written = new Map();
  /** @type {Contents} */
  #loaded = new Map();
  /** @type {string | null} The world whose writes Postgres alone holds. */
  #unsaved = START;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Map<string, string>} */
  #columns = new Map();
  #db;

  /** @param {Postgres} db */
  constructor(db) {
    this.#db = db;
  }

  /**
   * @template T
   * @param {string} world
   * @param {boolean} mayWrite
   * @param {() => Promise<T>} work
   */
  within(world, mayWrite, work) {
    const done = this.#queue.then(async () => {
      if (this.#unsaved !== world) await this.#enter(world);
      if (mayWrite) this.#unsaved = world;
      return work();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {string} world */
  async #enter(world) {
    if (this.#unsaved !== null) {
      this.#loaded = await this.#read();
      this.#written.delete(this.#unsaved);
      this.#written.set(this.#unsaved, this.#loaded);
      const oldest = [...this.#written.keys()].find((one) => one !== START);
      if (oldest && this.#written.size > MOST_WORLDS) this.#written.delete(oldest);
      this.#unsaved = null;
    }
    const wanted = this.#written.get(world) ?? this.#written.get(START) ?? this.#loaded;
    const stale = [...wanted].filter(([name, rows]) => this.#loaded.get(name) !== rows);
    if (stale.length > 0) await this.#write(stale);
    this.#loaded = wanted;
  }

  async #read() {
    if (this.#columns.size === 0)
      this.#columns = new Map((await rowsOf(this.#db, TABLES)).map(({ name, columns }) => [name, columns]));
    const names = [SEQUENCES, ...this.#columns.keys()];
    const whole = (/** @type {string} */ name) =>
      `(select coalesce(json_agg(entire.*), '[]')::text from ${name || `(${SEQUENCE_STATES})`} entire)`;
    const [{ contents }] = await rowsOf(this.#db, `select array[${names.map(whole)}] as contents`);
    return new Map(names.map((name, index) => [name, contents[index]]));
  }

  /** @param {[string, string][]} tables */
  #write(tables) {
    return this.#db.transaction(async (db) => {
      await db.exec('set local session_replication_role = replica');
      for (const [name, rows] of tables) {
        const columns = this.#columns.get(name);
        const restoring =
          name === SEQUENCES
            ? 'select setval(name, value, called) from json_to_recordset($1::text::json) as (name text, value bigint, called bool)'
            : `insert into ${name} (${columns}) overriding system value
               select ${columns} from json_populate_recordset(null::${name}, $1::text::json)`;
        if (name !== SEQUENCES) await db.exec(`delete from only ${name}`);
        await db.query(restoring, [rows]);
      }
    });
  }
}
