import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewItem } from '../../../evals/review/context.ts';
import { importLabels } from '../../../evals/review/import.ts';
import { readLabelFile } from '../../../evals/review/label-file.ts';
import { undoLabel } from '../../../evals/review/labels.ts';
import { project, scratchFolder, toLines } from '../../support/cli.ts';
import { trace, traces } from '../../support/traces.ts';
import { reviewContextWith } from './support.ts';

function fileWith(name, text) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, text);
  return file;
}

test.each([
  ['a.csv', 'trace_id,verdict\n7,failure\nb,fine\n'],
  ['a.csv', '\uFEFFOur labels\r\n\r\nTrace ID;Label\r\n 7 ;FAIL\r\n;\r\nb;Pass\r\n'],
  ['a.tsv', 'id\toutcome\tfailed\n7\tsuccess\tyes\nb\tunknown\t0\n'],
  ['a.jsonl', '{"traceId": 7, "passed": false}\n\n{"traceId": "b", "passed": true, "note": null}\n'],
  ['a.json', '[{"trace_id": "7", "outcome": "failure"},\n {"trace_id": "b", "outcome": "success"}]'],
])('labels are read from %s %j', async (name, text) => {
  expect(await readLabelFile(fileWith(name, text))).toMatchObject([
    { id: '7', verdict: 'failure', judge: '' },
    { id: 'b', verdict: 'fine', judge: '' },
  ]);
});

test('a row that is unclear is rejected by its line, and a file without labels is refused', async () => {
  const rows = await readLabelFile(fileWith('a.csv', 'trace_id,label\na,1\nb,maybe\n,fine\nc,dismissed\nd,fine,x\n'));
  expect(rows.map(({ line, cause }) => `${line} ${cause}`)).toEqual([
    expect.stringMatching(/^2 .*could mean either/),
    expect.stringMatching(/^3 needs a verdict/),
    '4 has no trace id',
    expect.stringMatching(/^5 .*needs a reason/),
    expect.stringMatching(/^6 has more cells/),
  ]);
  await expect(readLabelFile(fileWith('a.csv', 'name,age\nx,1\n'))).rejects.toThrow('no header with the columns');
  await expect(readLabelFile(fileWith('a.jsonl', ''))).rejects.toThrow('holds no labels');
});

test('guarantee 13: a reviewer that is a program is told from a person', async () => {
  const models = [
    'ChatGPT',
    'gpt',
    'gpt4',
    'claude-sonnet',
    'gemini_2.5',
    'llm_judge_v2',
    'judge-v3',
    'auto-labeler',
    'qa_bot',
  ];
  const people = ['Claude', 'Gemma', 'Mike Judge', 'abbot', 'llmartin', 'ana@gpt-shop.example'];
  const lines = [...models, ...people].map((reviewer) => ({ trace_id: 't', verdict: 'fine', reviewer }));
  const rows = await readLabelFile(fileWith('who.jsonl', toLines(lines)));
  expect(rows.filter(({ judge }) => judge).map(({ judge }) => judge)).toEqual(models);
});

test("an import is filtered, repeatable and undoable, and guarantee 13: a model's labels stay a model's", async () => {
  const review = await reviewContextWith([...traces(5), trace('chat-of-ana@example.org')]);
  const rows = [
    'trace_id,verdict,reviewer,reason',
    't-0,failure,,Wrote to bo@example.org',
    'chat-of-ana@example.org,fine,Claude,',
    't-0,fine,,',
    'gone,fine,,',
    't-1,failure,gpt-4o,',
    't-2,fine,LLM,',
  ];
  const file = fileWith('a.csv', rows.join('\n'));
  const faults = { not_found: [5], rejected: [{ line: 4, cause: 'contradicts line 2' }] };
  expect(await importLabels(review, file, 'me')).toEqual({ imported: 2, model_labels: 2, unchanged: 0, ...faults });
  expect(await importLabels(review, file, 'me')).toEqual({ imported: 0, model_labels: 0, unchanged: 4, ...faults });
  expect((await reviewItem(review, 't-0')).label).toMatchObject({
    reviewer: 'me',
    reason: expect.stringMatching(/^Wrote to EMAIL_/),
    judged_messages: 2,
  });

  const named = fileWith('b.jsonl', toLines([{ trace_id: 't-3', verdict: 'fail', model: 'ours' }]));
  await expect(importLabels(review, named, 'me')).rejects.toThrow('--model or --reviewer');
  await importLabels(review, named, 'me', { model: 'ours' });
  const query = (sql) => review.database.rows(sql).then((found) => found.map((row) => Object.values(row).join(' ')));
  expect(await query('SELECT reviewer FROM goldpan.labels ORDER BY reviewer')).toEqual(['Claude', 'me']);
  expect(await query('SELECT trace_id, judge_version, verdict FROM goldpan.model_labels ORDER BY trace_id')).toEqual([
    't-1 gpt-4o@imported fail',
    't-2 LLM@imported pass',
    't-3 ours@imported fail',
  ]);

  const other = fileWith('c.csv', 'trace_id,verdict\nt-0,fine');
  expect((await importLabels(review, other, 'you')).rejected).toMatchObject([
    { cause: expect.stringContaining('--replace') },
  ]);
  expect(await importLabels(review, other, 'you', { replace: true })).toMatchObject({ imported: 1 });
  expect(await undoLabel(review, 't-0', 'you')).toMatchObject({ label: { verdict: 'failure', reviewer: 'me' } });
});

test('`case new` labels its trace a failure, unless it has a label or is told not to', {
  tags: ['large'],
}, async () => {
  const { run, ingest, sql, write } = project();
  await ingest(traces(3, { outcome: 'failure' }));
  expect(await run(['review', 'import', write('a.csv', 'trace_id,verdict\nt-1,fine')])).toMatchObject({ status: 0 });
  await run(['case', 'new', 't-0', '--id', 'first', '--failure-mode', 'bad_retrieval', '--reason', 'Old page']);
  expect((await run(['case', 'new', 't-1'])).stderr).toContain('It keeps the label "fine"');
  expect(await run(['case', 'new', 't-2', '--no-label'])).toMatchObject({ status: 0 });
  expect(await sql('SELECT * FROM labels ORDER BY trace_id')).toMatchObject([
    { trace_id: 't-0', verdict: 'failure', case_id: 'first', failure_mode: 'bad_retrieval', reason: 'Old page' },
    { trace_id: 't-1', verdict: 'fine' },
  ]);
});
