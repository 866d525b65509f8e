// express.mjs FILE INPUT: calls each route with INPUT for every field, and prints the SQL that results.

import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';

const [file, input] = process.argv.slice(2);
/** @type {Function[]} */
const routes = [];
const ignore = () => {};
const add = (/** @type {string} */ _path, /** @type {Function} */ route) => routes.push(route);
const express = Object.assign(() => ({ use: ignore, listen: ignore, get: add, post: add }), {
  json: ignore,
  static: ignore,
});

class Pool {
  /** @param {string} text */
  async query(text) {
    console.log(text);
    return { rows: [] };
  }
}

runInNewContext(readFileSync(file, 'utf8'), {
  require: (/** @type {string} */ name) => (name === 'pg' ? { Pool } : express),
  process: { env: {} },
});
const fields = new Proxy({}, { get: () => input });
const response = { json: ignore, status: () => response };
for (const route of routes) await route({ query: fields, params: fields, body: fields }, response);
