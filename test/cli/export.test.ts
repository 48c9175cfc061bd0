import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { beforeAll, expect, test } from 'vitest';
import { fromLines, project } from '../support/cli.ts';
import { trace, words } from '../support/traces.ts';

const goldpan = project();
const said = `${words('a')}, "quoted"\non two lines`;

beforeAll(() =>
  goldpan.ingest([
    trace('a', { outcome: 'failure', topic: '=SUM(A1)', confidence: 0.25 }, said),
    trace('b', { outcome: 'failure' }, said),
    trace('c', { outcome: 'escalated', agent: "o'clock" }),
  ]),
);

test('JSON Lines holds each trace as an object, and takes a selection', async () => {
  const exported = async (...args) => fromLines((await goldpan.run(['export', ...args])).stdout);
  const rows = await exported('--clean');
  expect(rows.map((row) => row.trace_id)).toEqual(['a', 'c']);
  expect(rows[0].trace.messages[0].content).toBe(said);
  expect(await exported('--agent', "o'clock", '--stratum', 'Escalated')).toMatchObject([{ trace_id: 'c' }]);
});

test('CSV keeps a formula as text', async () => {
  expect((await goldpan.run(['export', '--out', 'out/c.csv', '--json'])).json).toMatchObject({ exported: 3 });
  const [a, b] = parse(readFileSync(goldpan.path('out/c.csv')), { columns: true });
  expect([a.topic, b.duplicate_of, b.contaminated_by]).toEqual(["'=SUM(A1)", 'a', '[]']);
  expect(JSON.parse(a.trace).messages[0].content).toBe(said);
});

test('Parquet keeps the types', async () => {
  await goldpan.run(['export', '--out', 'c.parquet']);
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(goldpan.path('c.parquet')) });
  expect(rows).toMatchObject([
    { trace_id: 'a', timestamp: new Date('2026-12-01T09:30:00Z'), confidence: 0.25, cluster_size: 2n },
    { trace_id: 'b', confidence: null, contaminated_by: [] },
    { trace_id: 'c' },
  ]);
});

test('what `discover` found is exported too', async () => {
  await goldpan.run(['discover', '--model', 'none']);
  const [a] = fromLines((await goldpan.run(['export'])).stdout);
  expect(a).toMatchObject({ found_topic: expect.stringMatching(/\w/), pattern_id: expect.stringMatching(/^p-/) });
});

test('an unknown format is refused with the known ones', async () => {
  const result = await goldpan.run(['export', '--out', 'c.xlsx']);
  expect([result.status, result.stderr]).toEqual([2, expect.stringContaining('jsonl, csv, parquet')]);
});
