// Scores a model on evals/: the reviewer on whole pull requests, and the planner on pairs of a clean and a broken app.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** @typedef {{ file: string, lines: [number, number], signs: string }} Fault */
/** @typedef {{ name: string, title: string, fault: Fault | null }} Pull */
/** @typedef {{ file: string, line: number | null, failure: string, state: string, severity: string, evidence: { observed: string[] } }} Finding */
/** @typedef {{ name: string, layer: string, isHarmful: boolean, namesFault: (finding: Finding) => boolean, prepare: (project: string) => string[] }} Case */

const { MODEL, MODEL_URL, CASES = '', INPUT_PRICE, OUTPUT_PRICE } = process.env;
const [binary] = process.argv.slice(2);
const evals = join(import.meta.dirname, '..', 'evals');

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(2);
}

/** @param {string} app @returns {Case[]} */
function pullsOf(app) {
  const folder = join(evals, 'pulls', app);
  /** @type {Pull[]} */
  const pulls = JSON.parse(readFileSync(join(folder, 'pulls.json'), 'utf8'));
  return pulls.map(({ name, title, fault }) => ({
    name: `${app}/${name}`,
    layer: 'review',
    isHarmful: fault !== null,
    namesFault: ({ file, line, failure, evidence }) =>
      fault?.file === file &&
      Number(line) >= fault.lines[0] &&
      Number(line) <= fault.lines[1] &&
      new RegExp(fault.signs, 'i').test(`${evidence.observed[0]} ${failure}`),
    prepare(project) {
      const author = ['-c', 'user.name=eval', '-c', 'user.email=eval@example.com'];
      /** @param {string[]} args */
      const git = (...args) => execFileSync('git', [...author, ...args], { cwd: project });
      cpSync(join(folder, 'base'), project, { recursive: true });
      git('init', '--quiet');
      git('add', '.');
      git('commit', '--quiet', '--message', 'Add the app');
      git('apply', '--index', join(folder, `${name}.patch`));
      git('commit', '--quiet', '--message', title);
      return ['--base', 'HEAD~1', '--site', '.'];
    },
  }));
}

/** @param {string} pair @returns {Case[]} */
function halvesOf(pair) {
  return ['clean', 'broken'].map((half) => ({
    name: `plans/${pair}/${half}`,
    layer: 'conformance',
    isHarmful: half === 'broken',
    namesFault: () => half === 'broken',
    prepare(project) {
      for (const part of ['clean', half]) cpSync(join(evals, 'plans', pair, part), project, { recursive: true });
      return [];
    },
  }));
}

/** @param {Case} one @param {string} model */
function check({ name, layer, isHarmful, namesFault, prepare }, model) {
  const scratch = mkdtempSync(join(tmpdir(), 'eval-'));
  const [project, out] = [join(scratch, 'project'), join(scratch, 'out')];
  const args = ['check', ...prepare(project), '--offline', '--layers', layer, '--out', out, '--model', model];
  if (MODEL_URL) args.push('--model-url', MODEL_URL);
  const run = spawnSync(resolve(binary), args, {
    cwd: project,
    encoding: 'utf8',
  });
  const file = join(out, 'record.json');
  const record = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
  rmSync(scratch, { recursive: true });
  if (!record) stop(run.stderr || String(run.error));
  /** @type {Finding[]} */
  const findings = record.findings;
  const errors = findings.filter(({ state, severity }) => state === 'open' && severity === 'error');
  const isNamed = errors.some(namesFault);
  console.log(`${name}: ${record.verdict}${isNamed ? ', and the fault is named' : ''}`);
  for (const error of errors) console.log(`  ${error.file}:${error.line} ${error.failure}`);
  if (record.verdict === 'incomplete') process.exitCode = 3;
  return { layer, isHarmful, isNamed, isBlocked: errors.length > 0, usage: record.model };
}

/** @param {string} layer @param {ReturnType<typeof check>[]} results */
function report(layer, results) {
  const [harmful, harmless] = [true, false].map((kind) => results.filter(({ isHarmful }) => isHarmful === kind));
  const named = harmful.filter(({ isNamed }) => isNamed).length;
  const [blocked, alarms] = [harmful, harmless].map((some) => some.filter(({ isBlocked }) => isBlocked).length);
  /** @param {string} key */
  const used = (key) => results.reduce((sum, { usage }) => sum + (usage?.[key] ?? 0), 0);
  const [input, output] = [used('input_tokens'), used('output_tokens')];
  const price = (input * Number(INPUT_PRICE) + output * Number(OUTPUT_PRICE)) / 1e6;
  console.log(`\n${layer}: ${named} of ${harmful.length} faults named, ${blocked - named} blocked for another reason`);
  console.log(`  ${alarms} of ${harmless.length} harmless cases blocked`);
  console.log(`  ${used('requests')} requests, ${input} tokens in, ${output} out`);
  console.log(Number.isNaN(price) ? '  Set INPUT_PRICE and OUTPUT_PRICE for the cost.' : `  cost ${price.toFixed(4)}`);
}

if (!MODEL) stop('Name the model: make eval-model MODEL=anthropic/NAME, with its key in THIRDBUTTON_API_KEY.');
const all = [
  ...readdirSync(join(evals, 'pulls')).flatMap(pullsOf),
  ...readdirSync(join(evals, 'plans')).flatMap(halvesOf),
];
const cases = all.filter(({ name }) => new RegExp(CASES).test(name));
if (cases.length === 0) stop(`No case in evals/ matches "${CASES}".`);

const results = cases.map((one) => check(one, MODEL));
for (const layer of new Set(results.map((result) => result.layer))) {
  const group = results.filter((result) => result.layer === layer);
  report(layer, group);
}
