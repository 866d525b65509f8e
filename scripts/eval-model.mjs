// Scores a model on the pairs in evals/. Each holds clean/, a whole project, and broken/, the files that differ.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { MODEL, MODEL_URL, PAIRS = '', INPUT_PRICE, OUTPUT_PRICE } = process.env;
const [binary] = process.argv.slice(2);
const evals = join(import.meta.dirname, '..', 'evals');

function stop(message) {
  console.error(message);
  process.exit(2);
}

function check(pair, side) {
  const scratch = mkdtempSync(join(tmpdir(), 'eval-'));
  const [project, out] = [join(scratch, 'project'), join(scratch, 'out')];
  for (const part of new Set(['clean', side])) cpSync(join(evals, pair, part), project, { recursive: true });
  const layer = existsSync(join(project, 'PLAN.md')) ? 'conformance' : 'review';
  const args = ['check', project, '--offline', '--layers', layer, '--out', out, '--model', MODEL];
  if (MODEL_URL) args.push('--model-url', MODEL_URL);
  if (layer === 'review' && existsSync(join(project, 'index.html'))) args.push('--site', project);
  const run = spawnSync(binary, args, { encoding: 'utf8' });
  const file = join(out, 'record.json');
  const record = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
  rmSync(scratch, { recursive: true });
  if (!record) stop(run.stderr || String(run.error));
  return { layer, record, reason: record.layers.find(({ name }) => name === layer).reason };
}

function report(layer, results) {
  const blocked = (side) => results.filter(({ [side]: { record } }) => record.verdict === 'fail').length;
  const share = (part, whole) => (whole ? `${Math.round((100 * part) / whole)}% (${part} of ${whole})` : 'none');
  const [hits, alarms] = [blocked('broken'), blocked('clean')];
  const records = results.flatMap(({ clean, broken }) => [clean.record, broken.record]);
  const used = (key) => records.reduce((sum, { model }) => sum + (model?.[key] ?? 0), 0);
  const [input, output] = [used('input_tokens'), used('output_tokens')];
  const price = (input * Number(INPUT_PRICE) + output * Number(OUTPUT_PRICE)) / 1e6;
  console.log(`\n${layer}: precision ${share(hits, hits + alarms)}, recall ${share(hits, results.length)}`);
  console.log(`  ${used('requests')} requests, ${input} tokens in, ${output} out`);
  console.log(Number.isNaN(price) ? '  Set INPUT_PRICE and OUTPUT_PRICE for the cost.' : `  cost ${price.toFixed(4)}`);
}

if (!MODEL) stop('Name the model: make eval-model MODEL=anthropic/NAME, with its key in THIRDBUTTON_API_KEY.');
const pairs = readdirSync(evals).filter((pair) => new RegExp(PAIRS).test(pair));
if (pairs.length === 0) stop(`No pair in evals/ matches "${PAIRS}".`);

const results = pairs.map((pair) => {
  const [clean, broken] = [check(pair, 'clean'), check(pair, 'broken')];
  console.log(`${pair.padEnd(28)} clean: ${clean.record.verdict.padEnd(11)} broken: ${broken.record.verdict}`);
  const unfinished = [clean, broken].find(({ record }) => record.verdict === 'incomplete');
  if (unfinished) {
    console.log(`  ${unfinished.reason}`);
    process.exitCode = 3;
  }
  return { clean, broken };
});
for (const layer of new Set(results.map(({ clean }) => clean.layer))) {
  const group = results.filter(({ clean }) => clean.layer === layer);
  report(layer, group);
}
