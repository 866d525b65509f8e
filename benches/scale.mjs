// Prints what ten times the pages, files and findings cost. Usage: node scale.mjs BINARY

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { check } from './shared.mjs';

const [binary] = process.argv.slice(2);

/** @param {number} number */
const letters = (number) => [...String(number)].map((digit) => 'bcdfghjklm'[Number(digit)]).join('');

/** @type {Record<string, { layers: string, file: (n: number, count: number) => [string, string] }>} */
const KINDS = {
  'pages, each with a dead link': {
    layers: 'links',
    file: (n, count) => {
      const links = [2 * n + 1, 2 * n + 2]
        .filter((next) => next < count)
        .map((next) => `<a href="${letters(next)}.html">Next</a>`);
      return [
        n === 0 ? 'index.html' : `${letters(n)}.html`,
        `<title>Page ${n}</title>${links.join('')}<a href="gone/${letters(n)}">Gone</a>`,
      ];
    },
  },
  'source files, each with a finding': {
    layers: 'review,security',
    file: (n) => [
      `${letters(n)}.js`,
      `app.get('/${n}', (req, res) => db.query('SELECT * FROM t${n} WHERE id = ' + req.query.id));\n`,
    ],
  },
};

for (const [kind, { layers, file }] of Object.entries(KINDS)) {
  const results = [];
  for (const count of [500, 5000]) {
    const folder = mkdtempSync(join(tmpdir(), 'bench-'));
    for (let n = 0; n < count; n++) writeFileSync(join(folder, file(n, count)[0]), file(n, count)[1]);
    const { seconds, record } = await check(binary, folder, ['--layers', layers]);
    results.push(`${count} in ${seconds.toFixed(2)} s (${record.findings.length} findings)`);
    rmSync(folder, { recursive: true });
  }
  console.log(`${kind}: ${results.join(', ')}`);
}
