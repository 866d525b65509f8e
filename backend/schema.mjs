// Builds the project's schema: its migrations, what only its types know of, and its seed.

import { randomUUID } from 'node:crypto';

import { parse } from 'libpg-query';

import { stock } from './catalogue.mjs';
import { SEARCH_PATH, quoted } from './database.mjs';
import { creation, definition, foreignKeys, tablesIn } from './guess.mjs';
import { addRows, attempt, columnsOf, publicTables } from './rows.mjs';

/** @typedef {import('./database.mjs').Postgres} Postgres */
/** @typedef {{ file: string, text: string, isNew: boolean }} SqlFile */
/** @typedef {{ file: string, line: number, sql: string, tree: any, error?: { code?: string, message: string } }} Statement */
/** @typedef {{ file: string, line: number, message: string }} Failure */

const SYNTAX_ERROR = '42601';
const NULL_IN_REQUIRED_COLUMN = '23502';
/** Parts of a hosted project that this one lacks. */
const ABSENT =
  /extension "?([\w-]+)"? (?:is not available|does not exist)|(?:schema "|relation ")(cron|net|vault|realtime|graphql\w*|pgsodium|supabase_\w+|auth|storage)\b[^ ]* does not exist|of relation "(users|buckets|objects)" does not exist/;

/**
 * @param {SqlFile} source
 * @returns {Promise<Statement[]>}
 */
async function statementsOf({ file, text }) {
  const bytes = Buffer.from(text);
  const lineAfter = (/** @type {string} */ before) => before.split('\n').length;
  try {
    const { stmts = [] } = text.trim() ? await parse(text) : {};
    return stmts.map((/** @type {any} */ { stmt: tree, stmt_location: start = 0, stmt_len: length }) => {
      const sql = bytes.subarray(start, length && start + length).toString();
      const comments = sql.match(/^(?:\s+|--.*|\/\*[^]*?\*\/)*/)?.[0];
      return { file, line: lineAfter(bytes.subarray(0, start) + (comments ?? '')), sql, tree };
    });
  } catch (/** @type {any} */ error) {
    const line = lineAfter(text.slice(0, error.sqlDetails?.cursorPosition ?? 0));
    return [{ file, line, sql: '', tree: {}, error: { code: SYNTAX_ERROR, message: error.message } }];
  }
}

/** What was built, and how far it can be trusted. */
export class Schema {
  /** @type {(Failure & { isSure: boolean })[]} In the migrations that the change adds. */
  faults = [];
  /** @type {Failure[]} Older statements that did not apply. */
  skipped = [];
  /** @type {string[]} */
  guessed = [];
  /** @type {string[]} */
  absent = [];
  /** @type {string[]} The tables that hold made-up rows. */
  stocked = [];
  /** @type {Statement[]} */
  applied = [];
  #db;
  #types;

  /**
   * @param {Postgres} db
   * @param {string} types
   */
  constructor(db, types) {
    this.#db = db;
    this.#types = tablesIn(types);
  }

  get #lacksNothing() {
    return this.guessed.length + this.skipped.length + this.absent.length === 0;
  }

  /** Whether the migrations tell all, so that whatever else the app asks for is its own mistake. */
  get isWhole() {
    return this.applied.length > 0 && this.#lacksNothing;
  }

  /**
   * @param {SqlFile[]} migrations
   * @param {SqlFile[]} seeds
   */
  async build(migrations, seeds) {
    const read = async (/** @type {SqlFile[]} */ files) => (await Promise.all(files.map(statementsOf))).flat();
    const [old, added] = [
      await read(migrations.filter((one) => !one.isNew)),
      await read(migrations.filter((one) => one.isNew)),
    ];
    for (const statement of old) await this.#replay(statement);
    await this.#fillIn([...old, ...added]);
    if (added.length > 0 && old.length > 0) await this.#tryOnRows(added);
    for (const statement of added) await this.#apply(statement);
    for (const statement of await read(seeds)) await this.#replay(statement);
    await this.#db.exec(`reset role; set row_security = on; ${SEARCH_PATH}`);
    if (seeds.length === 0) this.stocked = await stock(this.#db, this.guessed);
  }

  /**
   * A table that was made in the dashboard is guessed as soon as a statement needs it.
   * @param {Statement} statement
   * @returns {Promise<Statement['error']>}
   */
  async #run(statement) {
    if (statement.error || statement.tree.TransactionStmt) return statement.error;
    try {
      await this.#db.exec(statement.sql);
      this.applied.push(statement);
    } catch (/** @type {any} */ error) {
      const missing = /^relation "(?:public\.)?(\w+)" does not exist/.exec(error.message)?.[1];
      if (missing && (await this.#guessTable(missing))) return this.#run(statement);
      const absent = ABSENT.exec(error.message)?.slice(1).find(Boolean);
      if (!absent) return error;
      if (absent !== 'moddatetime' && !this.absent.includes(absent)) this.absent.push(absent);
    }
  }

  /** @param {Statement} statement */
  async #replay(statement) {
    const error = await this.#run(statement);
    // Generated histories often say the same twice.
    if (error && !/already (exists|member)/.test(error.message))
      this.skipped.push({ file: statement.file, line: statement.line, message: error.message });
  }

  /** @param {Statement} statement */
  async #apply(statement) {
    const wasWhole = this.#lacksNothing;
    const error = await this.#run(statement);
    if (error) this.#blame(statement, error.message, wasWhole || error.code === SYNTAX_ERROR);
  }

  /**
   * What follows a failure in its file mostly fails because of it.
   * @param {Statement} statement
   * @param {string} message
   * @param {boolean} isSure
   */
  #blame({ file, line }, message, isSure) {
    if (this.faults.every((fault) => fault.file !== file)) this.faults.push({ file, line, message, isSure });
  }

  /**
   * Made-up values may break any other constraint, so only a missing value counts.
   * @param {Statement[]} added
   */
  async #tryOnRows(added) {
    const user = randomUUID();
    await this.#db.exec('begin');
    await attempt(
      this.#db,
      `insert into auth.users (id, email, raw_user_meta_data) values ('${user}', 'a@example.com', '{}')`,
    );
    await addRows(this.#db, user);
    for (const statement of added.filter(({ tree }) => !tree.TransactionStmt)) {
      const error = await attempt(this.#db, statement.sql);
      const addsColumn = statement.tree.AlterTableStmt?.cmds.some(
        (/** @type {any} */ one) => one.AlterTableCmd.subtype === 'AT_AddColumn',
      );
      if (error?.code === NULL_IN_REQUIRED_COLUMN && statement.tree.AlterTableStmt)
        this.#blame(statement, `${error.message}, once the table holds a row`, addsColumn);
      if (error) break;
    }
    await this.#db.exec('rollback');
  }

  /** @param {string} name */
  async #guessTable(name) {
    const table = this.#types.find((one) => one.name === name && !this.guessed.includes(name));
    const isMade = table && (await this.#db.exec(creation(table)).catch(() => null));
    if (isMade) this.guessed.push(name);
    return Boolean(isMade);
  }

  /**
   * Types may lag behind a migration that renames or drops, so only what no migration names is taken from them.
   * @param {Statement[]} statements
   */
  async #fillIn(statements) {
    const names = (/** @type {string} */ sql, /** @type {string} */ name) =>
      sql.toLowerCase().split(/\W+/).includes(name.toLowerCase());
    const present = await publicTables(this.#db);
    const skipped = new Set(this.skipped.map(({ file, line }) => `${file}:${line}`));
    const sound = statements.filter(({ file, line }) => !skipped.has(`${file}:${line}`));
    for (const { name, columns } of this.#types) {
      const about = sound.filter(
        ({ sql, tree }) => !tree.CreateFunctionStmt && names(sql.replaceAll(/--.*/g, ''), name),
      );
      const makesIt = ({ tree } = about[0]) =>
        tree.CreateStmt?.relation.relname === name || tree.RenameStmt || tree.DropStmt?.removeType === 'OBJECT_TABLE';
      if (!present.includes(name)) {
        if (!about.some(makesIt)) await this.#guessTable(name);
        continue;
      }
      const known = (await columnsOf(this.#db, name)).map((column) => column.name);
      for (const column of columns.filter(
        (one) => !known.includes(one.name) && !about.some(({ sql }) => names(sql, one.name)),
      )) {
        await this.#db.exec(`alter table public.${quoted(name)} add column ${definition(column)}`).catch(() => {});
        this.guessed.push(`${name}.${column.name}`);
      }
    }
    for (const table of this.#types.filter(({ name }) => this.guessed.includes(name)))
      for (const sql of foreignKeys(table)) await this.#db.exec(sql).catch(() => {});
  }

  /**
   * Where a policy was last written, or else where its table's row-level security was last set or the table made.
   * @param {string} table
   * @param {string} [policy]
   */
  placeOf(table, policy) {
    const found = this.applied.findLast(({ tree }) => {
      const written = tree.CreatePolicyStmt ?? tree.AlterPolicyStmt;
      if (policy) return written?.policy_name === policy && written.table.relname === table;
      const switches = tree.AlterTableStmt?.cmds.some((/** @type {any} */ one) =>
        /RowSecurity/.test(one.AlterTableCmd.subtype),
      );
      return (tree.CreateStmt ?? (switches && tree.AlterTableStmt))?.relation?.relname === table;
    });
    return found && { file: found.file, line: found.line };
  }
}
