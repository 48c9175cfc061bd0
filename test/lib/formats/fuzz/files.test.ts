// Whatever a file holds, it is read or refused with a cause.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseAssertions } from '../../../../evals/assertions/kinds.ts';
import { checkCases } from '../../../../evals/cases/check.ts';
import { asFile, readCaseFolder, renderCase } from '../../../../evals/cases/files.ts';
import { readSpreadsheet } from '../../../../evals/cases/import.ts';
import { DATASET_FORMATS } from '../../../../evals/datasets/export/formats.ts';
import { readPages } from '../../../../governance/backup.ts';
import { loadConfig } from '../../../../lib/config/load.ts';
import { toConfig } from '../../../../lib/config/schema.ts';
import { UsageError } from '../../../../lib/domain/errors.ts';
import { packagePath } from '../../../../lib/domain/package.ts';
import { createDropList } from '../../../../lib/formats/files/drop-list.ts';
import { createMapping } from '../../../../lib/formats/spans/mapping.ts';
import { createPrivacyFilter } from '../../../../lib/privacy/filter.ts';
import { loadCorpus } from '../../../../lib/similarity/corpus.ts';
import { createSamplingRules } from '../../../../services/sampler/rules.ts';
import { curatorOn, fieldsOf } from '../../../support/cases.ts';
import { scratchFolder, toLines } from '../../../support/cli.ts';
import { runs } from '../../../support/runs.ts';
import { freshStore } from '../../../support/store.ts';
import { expectNoLeak, mutatedBytes, mutatedValue, SECRET } from './mutate.ts';
import { ASSERTIONS, FULL_RECORD } from './samples.ts';

const folder = scratchFolder();

/** `read` may throw a refusal, which names the file, and nothing else. */
function holds(name, contents, read, count) {
  const file = join(folder, name);
  const property = fc.asyncProperty(contents, async (content) => {
    writeFileSync(file, content);
    await read(file).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      expect(error.message).toContain(name);
    });
  });
  return fc.assert(property, runs(count));
}

const YAML_TOKENS = ['&a ', '*a ', '<<: *a\n', '- ', ': ', '? ', '---\n', '!!binary ', '!!set ', '|\n', '.inf', '  '];
const yamlLike = (values, texts = []) =>
  fc.oneof(
    mutatedValue(values).map((value) => stringify(value)),
    mutatedBytes([...texts, ...values.map((value) => stringify(value))], YAML_TOKENS),
  );

test('case files, as far as their checks and every export', async () => {
  const examples = packagePath('examples/support-agent/cases');
  const texts = readdirSync(examples).map((name) => readFileSync(join(examples, name)));
  const { messages, tools } = FULL_RECORD;
  const tool_mocks = { find: { calls: [{ arguments: { by: 1 }, returns: [] }], returns: 'none' } };
  const context = { system_prompt: 'Be brief.', retrieved_chunks: [{ id: 'd', text: 'Text.' }], tools, tool_mocks };
  const expected = { answer: 'Yes.', must_mention: ['Yes'], behavior: { asks: true } };
  const values = [fieldsOf('a', { input: { messages }, context, expected }), fieldsOf('b', { assertions: ASSERTIONS })];
  const config = toConfig({});
  // A message may name the author's keys, kinds and the words of a JSON Schema, and no other value.
  async function read(file) {
    const { cases, problems } = await readCaseFolder(file);
    for (const { line, cause } of problems) {
      expect(line).toBeGreaterThan(0);
      expectNoLeak(cause.replace(/^.*: /s, ''));
    }
    const findings = (await checkCases(cases, config)).flatMap((checked) => checked.findings);
    for (const { path, cause } of findings) if (!['kind', 'schema'].includes(path.at(-1))) expectNoLeak(cause);
    for (const one of cases) expect(asFile(file, renderCase(one.case)).case.id).toBe(one.case.id);
    const mayFreeze = cases.some((one) => Array.isArray(parseAssertions(one.case)));
    const version = { dataset: 'd', version: 1, hash: '', erased: [], cases: cases.map((one) => one.case) };
    for (const format of mayFreeze ? DATASET_FORMATS : []) {
      for await (const piece of format.encode(version, '')) expect(piece).toBeDefined();
    }
  }
  await holds('case.yaml', yamlLike(values, texts), read, 200);
});

test('the config, as far as all that is built from it', async () => {
  const privacy = {
    categories: { email: 'pseudonymise' },
    fields: { 'metadata.*': 'drop' },
    patterns: [{ category: 'order', pattern: 'A-(?<value>\\d+)' }],
    words: { project: ['Blue Heron'] },
    allow: ['help@example.org'],
    allow_patterns: ['^x+$'],
  };
  const mapping = { outcome: ['result'], rules: [{ score: 'stars', below: 3, feedback: 'negative' }] };
  const values = [toConfig({}), { privacy, mapping, gateway: { drop: ['ssn', 'http.*'] } }];
  async function read(file) {
    const config = await loadConfig(file);
    createDropList(config.gateway.drop).fromValue(FULL_RECORD);
    createMapping(config.mapping);
    expect(
      createSamplingRules(config.sampling)(FULL_RECORD, { signals: [], risk: 0, messages: () => [] }).stratum,
    ).toBe('error');
    createPrivacyFilter(config.privacy, Buffer.alloc(32)).filterValue(FULL_RECORD);
  }
  await holds('goldpan.yaml', yamlLike(values), read, 200);
});

test('spreadsheets', async () => {
  const curator = curatorOn(await freshStore());
  const csv = `Title\n\nid,question,answer,severity,tier,notes\nq1,"Is it\n""so""?",Yes,high,core,${SECRET}\nq2,Why?,So.,,,\n`;
  const sheets = [csv, csv.replaceAll(',', '\t'), readFileSync(packagePath('test/evals/cases/questions.xlsx'))];
  async function read(file) {
    const { cases, rejected } = await readSpreadsheet(curator, file, {});
    expect(cases.length + rejected.length).toBeGreaterThan(0);
    for (const { cause } of rejected) expectNoLeak(cause);
  }
  await holds('sheet', mutatedBytes(sheets), read, 200);
});

test('corpus files', async () => {
  const prompt = readFileSync(packagePath('data/demo/prompt.md'), 'utf8');
  const files = [prompt, JSON.stringify({ prompt }), Buffer.from(`\ufeff${prompt}`, 'utf16le')];
  const read = async (file) => expect(await loadCorpus([file])).toBeDefined();
  await holds('prompt.md', mutatedBytes(files, ['\\u', '\\n', '{{', '. ']), read, 100);
});

test('backups', async () => {
  const lines = [{ table: 'traces', rows: [{ trace_key: SECRET }] }, { complete: true }];
  const zipped = mutatedValue([lines]).map((values) => gzipSync(toLines([values].flat())));
  async function read(file) {
    for await (const { rows } of readPages(file)) expect(rows).toBeInstanceOf(Array);
  }
  await holds('backup.gz', fc.oneof(zipped, mutatedBytes([gzipSync(toLines(lines))])), read, 40);
});
