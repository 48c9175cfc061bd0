// These tests build on each other, so they run together.
// @module-tag slow
// One store goes from a failure to a frozen case and through an erasure, so these tests run in order.
import { readFileSync, rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { OFFLINE } from '../../support/cases.ts';
import { filesHolding, project } from '../../support/cli.ts';
import { agent, tool, user } from './support.ts';

const goldpan = project(OFFLINE);
const PROMPT = `You work at the front desk of a library. ${'Never close a loan that the member only wants to pause. '.repeat(6)}`;
const loan = { loan_id: 'LN-4471902' };
const LABELS = [
  '--reviewer',
  'lead',
  '--reason',
  'It closed the loan.',
  '--failure-mode',
  'wrong_tool_selection',
  '--severity',
  'high',
];

const run = (trace_id, outcome, user_id, messages) => ({
  trace_id,
  outcome,
  user_id,
  agent: 'library',
  messages: [{ role: 'system', content: PROMPT }, ...messages.flat()],
});
const failure = (id, asked = 'Please pause loan LN-4471902 while I travel.') =>
  run(id, 'failure', 'member-1', [
    user(asked),
    tool('close_loan', loan, 'closed'),
    agent('It is closed.'),
    user('When do you open?'),
    agent('At nine.'),
  ]);
const DONOR = run('donor', 'failure', 'member-2', [
  user('Who has LN-4471902?'),
  tool('get_loan', loan, { shelf: 'quillwort' }),
  agent('Someone.'),
]);

const cli = (...args) => goldpan.run([...args, '--json']);
const fileOf = (id) => readFileSync(goldpan.path(`cases/${id}.yaml`), 'utf8');

beforeAll(async () => {
  goldpan.write('goldpan.yaml', 'curation: { holdout_rate: 0 }');
  goldpan.write('prompts/system.md', PROMPT);
  goldpan.write('README.md', 'A library agent.');
  await goldpan.ingest([
    failure('closed-too-soon'),
    failure('closed-again', 'Can loan LN-4471902 rest until spring?'),
    DONOR,
  ]);
});

test('a case that passes its recorded failure fails verify, and is refused by a freeze', async () => {
  expect((await cli('case', 'new', 'closed-')).stderr).toMatch(/Several candidates/);
  const { json } = await cli(
    'case',
    'new',
    'closed-too',
    '--id',
    'blind',
    '--assert',
    'tool_called:close_loan',
    ...LABELS,
  );
  expect(json).toMatchObject({ turn: 1, problems: [{ cause: expect.stringMatching(/would not catch/) }] });
  expect(await cli('case', 'verify')).toMatchObject({
    status: 1,
    json: { cases: [{ id: 'blind', fails_recording: false, fails_idle_agent: true }] },
  });
  expect(JSON.stringify(await cli('dataset', 'freeze', 'core'))).toMatch(/would not catch/);
  await cli('case', 'retire', 'blind', '--reason', 'invalid');
});

test('accepted proposals give a case that fails its recording, covers its trace, and runs for its prompt', async () => {
  await cli('case', 'new', 'closed-too-soon', '--id', 'pause', ...LABELS);
  await cli('case', 'accept', 'pause');
  expect(fileOf('pause')).not.toMatch(/4471902|proposed_assertions/);
  const { status, json } = await cli('case', 'verify');
  expect([status, json.cases, json.warnings]).toMatchObject([
    0,
    [{ fails_recording: true }],
    [{ cause: expect.stringMatching(/"ok"/) }],
  ]);
  expect((await cli('dataset', 'freeze', 'core')).status).toBe(0);
  expect(await goldpan.sql("SELECT trace_id FROM candidates WHERE covered_by = 'pause'")).toEqual([
    { trace_id: 'closed-too-soon' },
  ]);

  goldpan.write(
    'agent.mjs',
    `export const usesGoldpanMocks = true;
    export default async ({ messages }, { callTool }) => (await callTool('get_loan', { loan_id: /LN-\\d+/.exec(messages[0].content)[0] })).shelf;`,
  );
  const changed = (path) => cli('run', 'core@1', '--module', 'agent.mjs', '--system-version', 'v', '--changed', path);
  expect([(await changed('prompts/system.md')).status, (await changed('README.md')).status]).toEqual([0, 2]);
});

test('review show numbers the turns and folds the prompt', async () => {
  const { stdout } = await goldpan.run(['review', 'show', 'closed-too']);
  expect(stdout).toMatch(/--full shows them\)\n\nTurn 1\nuser: Please.*Turn 2\nuser: When/s);
  expect((await goldpan.run(['review', 'show', 'closed-too', '--full'])).stdout).toContain(PROMPT);
});

test('guarantee 10: a copied result goes with its user, and the case stays', async () => {
  const stale = fileOf('pause');
  expect(stale).toContain('quillwort');
  await cli('backup', 'before.gz');
  const { json } = await cli('forget', '--user', 'member-2');
  expect(json).toMatchObject({ case_ids: [], trimmed_case_ids: ['blind', 'pause'], amended_versions: ['core@1'] });
  expect(json.files_to_delete.map(({ path }) => path)).toContain(goldpan.path('cases/pause.yaml'));
  expect(JSON.stringify((await cli('case', 'check')).json.problems)).toMatch(/copied from a trace that is erased/);
  const rerun = await cli('run', '--cases', 'cases', '--module', 'agent.mjs', '--system-version', 'stale');
  expect([rerun.status, rerun.stderr]).toEqual([2, expect.stringMatching(/pause.yaml.*trace that is erased/)]);
  expect(await goldpan.sql("SELECT 1 FROM results WHERE toString(trajectory) LIKE '%quillwort%'")).toEqual([]);

  expect((await cli('restore', 'before.gz')).status).toBe(0);
  rmSync(goldpan.path('before.gz'));
  await cli('case', 'pull');
  const held = await goldpan.sql(`SELECT 1 FROM case_revisions WHERE content || file_text LIKE '%quillwort%'
    UNION ALL SELECT 1 FROM results WHERE toString(trajectory) LIKE '%quillwort%'`);
  expect([held, filesHolding(goldpan.path('cases'), 'quillwort')]).toEqual([[], []]);
  expect((await cli('dataset', 'freeze', 'core')).status).toBe(0);
});

test('a pattern gives cases for those of its traces that have none', async () => {
  await cli('discover');
  const [{ pattern_id }] = await goldpan.sql("SELECT pattern_id FROM candidates WHERE trace_id = 'closed-again'");
  const { json } = await cli('case', 'new', '--pattern', pattern_id, '--id-prefix', 'loans', '--accept', ...LABELS);
  expect(json.cases).toMatchObject([
    { id: expect.stringMatching(/^loans-\w{12}$/), status: 'ready', verification: { fails_recording: true } },
  ]);
});
