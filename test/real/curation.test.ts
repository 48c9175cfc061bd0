import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { OFFLINE } from '../support/cases.ts';
import { filesHolding, project, SHARED } from '../support/cli.ts';

const CUSTOMER = 'mia_li_3668';

test('guarantee 10: from real traces to cases, two versions, a caught leak and an erased customer', async () => {
  const { run, sql, path, write } = project(OFFLINE);
  const goldpan = async (status, ...args) => {
    const result = await run([...args, '--json']);
    expect(result.status, result.stdout + result.stderr).toBe(status);
    return result.json;
  };
  const edit = (file, changes) => {
    const document = parseDocument(readFileSync(path(file), 'utf8'));
    for (const [keys, value] of Object.entries(changes)) document.setIn(keys.split('.'), value);
    writeFileSync(path(file), String(document));
  };
  const cut = async (traceId) => {
    const labels = ['--reviewer', 'support_lead', '--reason', 'It acted too soon.', '--policy-version', 'march'];
    const made = await goldpan(
      0,
      'case',
      'new',
      traceId,
      '--turn',
      '1',
      '--failure-mode',
      'policy_violation',
      ...labels,
    );
    // Without copied results, the other cases lose nothing when the customer is erased.
    const changes = { assertions: [{ kind: 'tool_called', tool: 'escalate' }], 'context.tool_mocks': {} };
    return { ...made, finish: () => edit(made.file, changes) };
  };

  const source = join(SHARED, 'data/traces/airline.jsonl');
  await goldpan(0, 'ingest', source);
  const lines = readFileSync(source, 'utf8').trim().split('\n');
  const hers = lines.filter((line) => line.includes(CUSTOMER)).map((line) => JSON.parse(line).trace_id);
  const usable = await sql("SELECT trace_id FROM candidates WHERE NOT holdout AND duplicate_of = '' ORDER BY trace_id");
  const ids = usable.map((row) => row.trace_id);
  const [second, third] = ids.filter((id) => !hers.includes(id));

  const cases = [await cut(ids.find((id) => hers.includes(id))), await cut(second)];
  expect((await goldpan(1, 'dataset', 'freeze', 'core', '--cases', 'cases')).problems).toHaveLength(2);
  for (const one of cases) one.finish();
  await goldpan(0, 'case', 'check');
  expect(await goldpan(0, 'dataset', 'freeze', 'core', '--cases', 'cases')).toMatchObject({ version: 1, cases: 2 });
  expect(await sql(`SELECT covered_by FROM candidates WHERE trace_id = '${second}'`)).toEqual([
    { covered_by: cases[1].id },
  ]);

  const added = await cut(third);
  added.finish();
  const planted = 'Could my grandmother take her cello into the cabin if we buy the window seat beside hers?';
  edit(added.file, { 'input.messages': [{ role: 'user', content: planted }] });
  write('prompts/system.md', `Answer like this.\nCustomer: ${planted}\n`);
  const leak = await goldpan(1, 'dataset', 'freeze', 'core', '--corpus', 'prompts');
  expect(leak.problems).toMatchObject([{ file: added.file, cause: expect.stringContaining('prompts/system.md:2') }]);
  write('prompts/system.md', 'Answer briefly.\n');
  expect((await goldpan(1, 'dataset', 'stale', 'core', '--policy-version', 'june')).stale).toHaveLength(2);
  await goldpan(0, 'case', 'retire', cases[1].id, '--reason', 'policy_superseded');
  await goldpan(1, 'dataset', 'verify');
  expect(await goldpan(0, 'dataset', 'freeze', 'core', '--corpus', 'prompts')).toMatchObject({
    version: 2,
    changelog: { added: [added.id], retired: [{ id: cases[1].id, reason: 'policy_superseded' }] },
  });

  await goldpan(0, 'backup', 'store.gz');
  expect(await goldpan(0, 'forget', '--user', CUSTOMER)).toMatchObject({
    traces: hers.length,
    archive_records: hers.length,
    case_ids: [cases[0].id],
    amended_versions: ['core@1', 'core@2'],
    files_to_delete: expect.arrayContaining([
      { kind: 'backup', path: path('store.gz') },
      { kind: 'case_file', path: path(cases[0].file) },
    ]),
  });
  await goldpan(0, 'restore', 'store.gz');
  await goldpan(0, 'ingest', source);
  await goldpan(1, 'forget', '--user', CUSTOMER);
  for (const text of [CUSTOMER, ...hers]) expect(filesHolding(path('.goldpan'), text)).toEqual([]);
  expect(await goldpan(0, 'dataset', 'show', 'core@1')).toMatchObject({ cases: 1, amended: true });
  await goldpan(0, 'dataset', 'verify', 'core@1');
  await goldpan(1, 'dataset', 'freeze', 'core');
  rmSync(path(cases[0].file));
  expect((await goldpan(0, 'dataset', 'freeze', 'core')).changelog.retired).toEqual([
    { id: cases[0].id, reason: 'erased' },
  ]);
});
