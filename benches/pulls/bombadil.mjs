// The peer for pull requests: Bombadil, with its default properties, on the head alone.

import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { CHROMIUM_FLAGS, chromiumPath, serve, timed } from '../shared.mjs';

/**
 * The property that it saw broken within 30 s, if any. Only for apps that need no server.
 * @param {string} folder
 * @returns {Promise<{ violation: string | undefined, seconds: number }>}
 */
export async function bombadil(folder) {
  const isBuilt = existsSync(join(folder, 'public'));
  if (isBuilt) execFileSync('node', [join(import.meta.dirname, 'build.mjs')], { cwd: folder });
  const [site, chrome] = [await serve(join(folder, isBuilt ? 'dist' : '')), join(folder, 'chrome')];
  const flags = CHROMIUM_FLAGS.map((flag) => `'${flag}'`).join(' ');
  writeFileSync(chrome, `#!/bin/sh\nexec ${chromiumPath()} ${flags} "$@"\n`, { mode: 0o755 });
  const limits = ['--headless', '--exit-on-violation', '--time-limit=30s', `--output-path=${join(folder, 'trace')}`];
  const program = join(import.meta.dirname, '../node_modules/.bin/bombadil');
  const { status, output, seconds } = await timed(program, ['browser', 'test', ...limits, site.url], {
    CHROME: chrome,
  });
  site.close();
  if (status !== 0 && !/violat/i.test(output)) throw new Error(`Bombadil did not finish:\n${output.slice(-600)}`);
  return {
    violation:
      status === 0
        ? undefined
        : output
            .slice(output.search(/.*violat/i))
            .replace(/\s+/g, ' ')
            .slice(0, 300),
    seconds,
  };
}
