// Runs each site many times, every other time under CPU load, and prints how many sets of blocking findings there were.
// Usage: node stability.mjs BINARY RUNS FOLDER...

import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';

import { blocks, check } from './shared.mjs';

const [binary, runs, ...folders] = process.argv.slice(2);

for (const folder of folders) {
  /** @type {Map<string, number>} */
  const results = new Map();
  for (let run = 0; run < Number(runs); run++) {
    const load = Array.from({ length: run % 2 === 1 ? availableParallelism() : 0 }, () =>
      spawn('node', ['-e', 'for (;;);']),
    );
    try {
      const { record } = await check(binary, folder);
      const findings = record.findings
        .filter(blocks)
        .map((/** @type {any} */ finding) => `${finding.id} ${finding.rule} ${finding.file}:${finding.line}`);
      const result = [record.verdict, ...findings].join('\n  ');
      results.set(result, (results.get(result) ?? 0) + 1);
    } finally {
      load.forEach((process) => process.kill());
    }
  }
  console.log(`${folder}: ${results.size} distinct in ${runs} runs`);
  for (const [result, times] of results) console.log(`  ${times} times: ${result}`);
}
