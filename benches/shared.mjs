// What the benchmarks share: a static server, Chromium, and runs of the binary.

import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join, normalize } from 'node:path';
import { createInterface } from 'node:readline';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

/** Every request that is not for a loopback address fails, as it does under `--offline`. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export const chromiumPath = () => execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

/**
 * @param {string} folder
 * @returns {Promise<{ url: string, close: () => void }>} The address ends with a slash.
 */
export async function serve(folder) {
  const server = createServer((request, response) => {
    let path = join(folder, normalize(decodeURIComponent(new URL(request.url ?? '/', 'http://site').pathname)));
    if (existsSync(path) && statSync(path).isDirectory()) path = join(path, 'index.html');
    if (request.url === '/favicon.ico' && !existsSync(path)) return response.writeHead(204).end();
    if (!existsSync(path)) return response.writeHead(404).end('Not found');
    response.writeHead(200, { 'content-type': Reflect.get(TYPES, extname(path)) ?? 'application/octet-stream' });
    response.end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}

/**
 * Runs a command to its end, and notes its own peak memory, without its children's.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<{ seconds: number, status: number | null, output: string, megabytes: number, lines: { text: string, at: number }[] }>}
 */
export function timed(program, args, env = {}) {
  const [began, child] = [performance.now(), spawn(program, args, { env: { ...process.env, ...env } })];
  let [output, megabytes] = ['', 0];
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = (output + chunk).slice(-1e5)));
  /** @type {{ text: string, at: number }[]} */
  const lines = [];
  createInterface(child.stderr).on('line', (text) => lines.push({ text, at: (performance.now() - began) / 1000 }));
  const sampler = setInterval(() => {
    const status = `/proc/${child.pid}/status`;
    if (existsSync(status))
      megabytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(status, 'utf8'))?.[1] ?? megabytes * 1024) / 1024;
  }, 20);
  return new Promise((resolve, reject) => {
    child.on('error', (error) => (clearInterval(sampler), reject(error)));
    child.on(
      'close',
      (status) => (
        clearInterval(sampler),
        resolve({ seconds: (performance.now() - began) / 1000, status, output, megabytes, lines })
      ),
    );
  });
}

/**
 * `thirdbutton check --offline`, and its record.
 * @param {string} binary
 * @param {string} folder
 * @param {string[]} [args]
 */
export async function check(binary, folder, args = []) {
  const out = mkdtempSync(join(tmpdir(), 'bench-'));
  try {
    const run = await timed(binary, ['check', folder, '--offline', '--out', out, ...args]);
    if (!existsSync(join(out, 'record.json'))) throw new Error(`No record was written:\n${run.output}`);
    return { ...run, record: JSON.parse(readFileSync(join(out, 'record.json'), 'utf8')) };
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

/** @param {any} finding */
export const blocks = (finding) => finding.state === 'open' && finding.severity === 'error';

/** @param {number[]} numbers */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
