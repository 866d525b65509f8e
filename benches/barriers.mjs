// Counts the GDS barriers that are found for the right reason, and errors on W3C's passing ACT cases.
// Usage: node barriers.mjs BINARY GDS ACT, with checkouts of alphagov/accessibility-tool-audit and w3c/wcag-act-rules.

import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { blocks, check } from './shared.mjs';

const [binary, gds, act] = process.argv.slice(2);

/** @type {Record<string, string[]>} For each rule, parts of the names of the barriers for which it is the right reason. */
const REASONS = JSON.parse(readFileSync(join(import.meta.dirname, 'barrier-reasons.json'), 'utf8'));
/** Our own rules that can block, by the requirement that they check. */
const BLOCKING = {
  'wcag20:2.1.1': 'mouse-only-control',
  'wcag20:2.1.2': 'keyboard-trap',
  'wcag20:2.4.7': 'invisible-focus',
};

/**
 * Checks the pages of a folder as one site, and returns its open findings.
 * @param {string} folder
 * @param {string[]} pages
 * @param {string} layers
 * @returns {Promise<{ rule: string, pages: string[], blocks: boolean }[]>}
 */
async function findingsOn(folder, pages, layers) {
  writeFileSync(
    join(folder, 'index.html'),
    `<title>Cases</title>${pages.map((page) => `<a href="${page}">${page}</a>`).join('\n')}`,
  );
  writeFileSync(join(folder, '.thirdbutton.yml'), 'max-pages: 500\nbudget: 3000\n');
  const { record } = await check(binary, folder, ['--site', folder, '--layers', layers]);
  rmSync(folder, { recursive: true });
  for (const layer of record.layers)
    if (layer.status === 'incomplete') console.log(`${layer.name} is incomplete: ${layer.reason}`);
  return record.findings
    .filter((/** @type {any} */ finding) => finding.state === 'open')
    .map((/** @type {any} */ finding) => ({
      rule: finding.rule,
      blocks: blocks(finding),
      pages: finding.occurrences.map((/** @type {any} */ { url }) => new URL(url).pathname.slice(1)),
    }));
}

async function gdsBarriers() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  for (const part of ['tests', 'assets', 'example-pages'])
    cpSync(join(gds, part), join(folder, part), { recursive: true });
  const barriers = readdirSync(join(gds, 'tests'))
    .filter((name) => name.endsWith('.html'))
    .map((name) => `tests/${name}`);
  const findings = await findingsOn(folder, barriers, 'accessibility,browser');
  const found = barriers.flatMap((barrier) => {
    // A barrier of a whole page stands on an example page that its own links to.
    const pages = [barrier, /example-pages\/\w+\.html/.exec(readFileSync(join(gds, barrier), 'utf8'))?.[0]];
    const isRight = (/** @type {(typeof findings)[0]} */ finding) =>
      REASONS[finding.rule]?.some((part) => barrier.includes(part)) &&
      finding.pages.some((page) => pages.includes(page));
    const right = findings.filter(isRight);
    return right.length > 0
      ? [
          {
            barrier,
            rules: [...new Set(right.map(({ rule }) => rule))],
            blocks: right.some((finding) => finding.blocks),
          },
        ]
      : [];
  });
  for (const { barrier, rules } of found) console.log(`  ${barrier}: ${rules.join(', ')}`);
  const share = ((100 * found.length) / barriers.length).toFixed(0);
  console.log(
    `GDS: ${found.length} of ${barriers.length} (${share}%), ${found.filter((one) => one.blocks).length} of them as errors`,
  );
}

async function actCases() {
  const [assets, folder] = [join(act, 'content-assets/wcag-act-rules'), mkdtempSync(join(tmpdir(), 'bench-'))];
  const requirements = (/** @type {any} */ test) => Object.keys(test.ruleAccessibilityRequirements ?? {});
  const cases = JSON.parse(readFileSync(join(assets, 'testcases.json'), 'utf8')).testcases.filter(
    (/** @type {any} */ test) =>
      test.expected === 'passed' &&
      test.relativePath.endsWith('.html') &&
      requirements(test).some((name) => name in BLOCKING),
  );
  cpSync(join(assets, 'test-assets'), join(folder, 'WAI/content-assets/wcag-act-rules/test-assets'), {
    recursive: true,
  });
  for (const { relativePath } of cases) {
    mkdirSync(join(folder, relativePath, '..'), { recursive: true });
    cpSync(join(assets, relativePath), join(folder, relativePath));
  }
  const findings = await findingsOn(
    folder,
    cases.map((/** @type {any} */ test) => test.relativePath),
    'accessibility',
  );
  const wrong = cases.filter((/** @type {any} */ test) =>
    findings.some(
      ({ rule, pages, blocks }) =>
        blocks &&
        pages.includes(test.relativePath) &&
        requirements(test).some((name) => Reflect.get(BLOCKING, name) === rule),
    ),
  );
  for (const test of wrong) console.log(`  ${test.relativePath}: ${test.ruleName}`);
  console.log(`ACT: errors on ${wrong.length} of ${cases.length} passing cases`);
}

if (gds) await gdsBarriers();
if (act) await actCases();
