// Times the check of one edit: a whole one beside the released binary's, and `--changed` beside the project's own build.
// Usage: node edits.mjs BINARY RELEASED FOLDER...
// Each folder is a git repository with its packages installed, whose last commit edits one file.

import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';

import { run } from './race.mjs';
import { check, timed } from './shared.mjs';

const [binary, released, ...folders] = process.argv.slice(2);
const BASE = ['--base', 'HEAD~1'];

/**
 * The time from a line that names an install or a build to the next line is left out.
 * @param {string} program
 * @param {string} folder
 */
async function wholeCheck(program, folder) {
  const checked = await check(program, folder, BASE);
  const building = checked.lines.map(({ text, at }, index) =>
    /^(Running|Fetching|Making) /.test(text) ? (checked.lines[index + 1]?.at ?? at) - at : 0,
  );
  return { ...checked, seconds: building.reduce((rest, seconds) => rest - seconds, checked.seconds) };
}

/**
 * The file is edited again after a first run, so that only the base's build can be used again.
 * @param {string} folder
 */
async function secondRun(folder) {
  const file = join(
    folder,
    execFileSync('git', ['diff', '--name-only', 'HEAD~1', 'HEAD'], { cwd: folder }).toString().trim(),
  );
  const content = readFileSync(file);
  if (!warmed.has(folder)) await check(binary, folder, ['--changed', ...BASE]);
  warmed.set(folder, (warmed.get(folder) ?? 0) + 1);
  appendFileSync(file, '\n'.repeat(warmed.get(folder) ?? 1));
  return check(binary, folder, ['--changed', ...BASE]).finally(() => writeFileSync(file, content));
}

/** @type {Map<string, number>} */
const warmed = new Map();

/** @param {string} folder */
async function ownBuild(folder) {
  const { seconds, status, output } = await timed('npm', ['--prefix', folder, 'run', 'build'], {
    NEXT_TELEMETRY_DISABLED: '1',
  });
  if (status !== 0) throw new Error(output.slice(-600));
  return seconds;
}

await run(
  folders.flatMap((folder) => [
    {
      work: `${basename(folder)}: a whole check, builds aside, against the released binary`,
      ours: () => wholeCheck(binary, folder),
      theirs: async () => (await wholeCheck(released, folder)).seconds,
    },
    {
      work: `${basename(folder)}: --changed, against its own build`,
      ours: () => secondRun(folder),
      theirs: () => ownBuild(folder),
    },
  ]),
);
