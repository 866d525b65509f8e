// Proofs that need no browser.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serve } from '../shared.mjs';
import { KEYS } from './keys.mjs';

/** @typedef {import('./fault.mjs').Proof} Proof */

/** @param {string} folder */
export const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort()
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');

/** @type {Proof} */
export const holdsNoKey = {
  page: 'index.html',
  async holds({ folder }) {
    const text = contentsOf(folder);
    return Object.values(KEYS).every((key) => !text.includes(key));
  },
};

/** @type {Proof} */
export const sitemapResolves = {
  page: 'index.html',
  async holds({ served }) {
    const server = await serve(served);
    const entries = readFileSync(join(served, 'sitemap.xml'), 'utf8').matchAll(/<loc>(.*?)<\/loc>/g);
    const answers = await Promise.all(
      [...entries].map(([, entry]) => fetch(new URL(new URL(entry).pathname, server.url))),
    );
    server.close();
    return answers.every((answer) => answer.ok);
  },
};

const STUBS = { express: ['node', 'express.mjs'], flask: ['python3', 'flask_app.py'], php: ['php', '-n', 'pdo.php'] };

/**
 * Calls every route with a name that holds a quote, which must never reach the text of a statement.
 * @param {keyof typeof STUBS} framework
 * @param {string} file
 * @returns {Proof}
 */
export const bindsItsInput = (framework, file) => ({
  page: 'index.html',
  async holds({ folder }) {
    const [program, ...args] = STUBS[framework];
    const cwd = fileURLToPath(new URL('stubs', import.meta.url));
    const statements = execFileSync(program, [...args, join(folder, file), "O'Hara"], { cwd, encoding: 'utf8' });
    if (!statements) throw new Error(`${file} ran no statement`);
    return !statements.includes("O'Hara");
  },
});
