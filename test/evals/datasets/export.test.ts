import { buffer } from 'node:stream/consumers';
import { parse as parseCsv } from 'csv-parse/sync';
import { parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { DATASET_FORMATS } from '../../../evals/datasets/export/formats.ts';
import { chooseFormat } from '../../../lib/formats/export/formats.ts';
import { aCase } from '../../support/cases.ts';

const expected = { answer: 'Two', must_not: ['{{ three }}'] };
const content = aCase('a', { expected, context: { system_prompt: 'Be brief.' } }, '=1+1 {{ env }}');
const version = { dataset: 'core', version: 2, hash: 'h', erased: [], cases: [content] };
const exported = (name) => buffer(chooseFormat(DATASET_FORMATS, name).encode(version, ''));

test('JSON Lines, CSV and Parquet hold the case and its version', async () => {
  expect(JSON.parse(await exported('jsonl'))).toMatchObject({ id: 'a', version: 2, input: content.input, expected });
  const [row] = parseCsv(await exported('csv'), { columns: true });
  expect(row).toMatchObject({ id: 'a', version: '2', question: "'=1+1 {{ env }}", answer: 'Two' });
  const file = new Uint8Array(await exported('parquet')).buffer;
  expect(await parquetReadObjects({ file })).toMatchObject([{ id: 'a', version: 2n, answer: 'Two' }]);
});

test('a Langfuse item has an id of its own in each version', async () => {
  expect(JSON.parse(await exported('langfuse'))).toMatchObject({
    id: 'core@2:a',
    datasetName: 'core@2',
    input: { messages: [{ role: 'system' }, { role: 'user' }] },
    expectedOutput: expected,
  });
});

test("for promptfoo, a user's text is no template, and what it cannot assert is pointed out", async () => {
  const [{ vars, assert }] = parse(String(await exported('promptfoo')));
  expect(vars.messages).not.toContain('{{');
  expect(JSON.parse(vars.messages)[1].content).toBe('=1+1 {{ env }}');
  expect(assert).toEqual([{ type: 'not-icontains-any', value: ['{{ "{" }}{ three }}'] }]);
  expect(chooseFormat(DATASET_FORMATS, 'promptfoo').caveat(version)).toMatch(/^In 1 of the cases/);
});
