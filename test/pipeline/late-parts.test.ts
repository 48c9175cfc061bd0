import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { insertRows } from '../../lib/store/connection/database.ts';
import { assembled } from '../lib/formats/spans/support.ts';
import { project } from '../support/cli.ts';
import { chat, said, span } from '../support/otlp.ts';
import { freshStore, pipelineOn } from '../support/store.ts';
import { feedback, trace, traces } from '../support/traces.ts';

const NO_SUCCESSES = { sampling: { success_rate: 0 } };
const rows = ({ database }, columns, view = 'candidates') =>
  database.rows(`SELECT ${columns} FROM goldpan.${view} ORDER BY trace_id`);
const replayOf = ({ identity }, id) => ({ kind: 'revisit', trace_key: identity.traceKey(id), replay: true });
const expireFromArchive = ({ database }, where = '1') =>
  database.command(`ALTER TABLE goldpan_archive.records DELETE WHERE ${where}`);

test('guarantee 12: no later part takes a candidate out, and it keeps the rate that it was drawn at', async () => {
  const store = await freshStore();
  await (await pipelineOn(store, {}, { successRate: 1 }))(traces(3));
  const send = await pipelineOn(store, NO_SUCCESSES);
  await send([feedback('t-0', 'positive'), trace('t-1'), trace('t-2', { topic: 'bills' })]);
  expect(await rows(store, 'inclusion_probability AS p')).toEqual(Array(3).fill({ p: 1 }));
});

test('guarantee 12: replay demotes only under a stated rate, and never what people have worked on', async () => {
  const store = await freshStore();
  const { database, identity } = store;
  await (await pipelineOn(store, {}, { successRate: 1 }))(traces(3));
  await insertRows(database, 'goldpan.label_revisions', [{ trace_key: identity.traceKey('t-0'), verdict: 'fine' }]);
  await insertRows(database, 'goldpan.case_revisions', [{ case_id: 'c', trace_key: identity.traceKey('t-1') }]);
  const replays = ['t-0', 't-1', 't-2'].map((id) => replayOf(store, id));
  await (await pipelineOn(store))(replays);
  expect(await rows(store, 'trace_id')).toHaveLength(3);
  await (await pipelineOn(store, NO_SUCCESSES))(replays);
  expect(await rows(store, 'trace_id')).toEqual([{ trace_id: 't-0' }, { trace_id: 't-1' }]);
});

test('guarantee 6: a trace that comes again keeps the feedback that has left the archive', async () => {
  const store = await freshStore();
  const sent = trace('t', { feedback: [{ rating: 'neutral', comment: 'mail ada@example.com' }] });
  await (await pipelineOn(store))([sent, feedback('t', 'negative', 'wrong size')]);
  await expireFromArchive(store);
  const send = await pipelineOn(store, NO_SUCCESSES);
  for (const part of [sent, sent, feedback('t', 'positive')]) await send([part]);
  const [{ stratum, trace: text }] = await rows(store, 'stratum, trace');
  expect(stratum).toBe('negative_feedback');
  expect(
    JSON.parse(text)
      .feedback.map(({ rating }) => rating)
      .sort(),
  ).toEqual(['negative', 'neutral', 'positive']);
});

test('feedback on a trace whose text is gone moves its facts, and makes no empty candidate', async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, NO_SUCCESSES);
  await send([trace('t', { topic: 'bills' })]);
  await expireFromArchive(store);
  await send([feedback('t')]);
  expect(
    await rows(store, 'stratum, sampled, topic, message_count, inclusion_probability AS p', 'trace_facts'),
  ).toEqual([{ stratum: 'negative_feedback', sampled: false, topic: 'bills', message_count: 2, p: 0 }]);
  await send([trace('t')]);
  expect(await rows(store, 'stratum')).toEqual([{ stratum: 'negative_feedback' }]);
});

test('guarantees 6 and 10: feedback after a restore counts, and erasure still finds the person', {
  tags: 'slow',
}, async () => {
  const cli = project();
  const said = 'Please write to ada@example.com about the kettle.';
  await cli.ingest([trace('a', { user_id: 'u-1' }), trace('b', {}, said)], '--success-rate', '1');
  await cli.run(['backup', 'backup.gz']);
  cpSync(cli.path('.goldpan/keys'), cli.path('new/keys'), { recursive: true });
  const inNew = ['--data', 'new'];
  await cli.run(['restore', 'backup.gz', ...inNew]);
  const query = "SELECT stratum, user_key, JSONExtractRaw(trace, 'messages') AS said FROM candidates ORDER BY trace_id";
  const before = await cli.sql(query, ...inNew);
  await cli.ingest([feedback('a'), feedback('b', 'negative', 'ask bo@example.com')], ...inNew);
  expect(await cli.sql(query, ...inNew)).toEqual(before.map((row) => ({ ...row, stratum: 'negative_feedback' })));
  expect(JSON.stringify(await cli.sql('SELECT trace FROM candidates', ...inNew))).toMatch(/ask EMAIL_/);
  await cli.run(['forget', '--user', 'ada@example.com', ...inNew]);
  expect(await cli.sql('SELECT trace_id FROM candidates', ...inNew)).toEqual([{ trace_id: 'a' }]);
});

test("two agents' traces under one id are never merged, in one batch or later, archived or not", async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, { sampling: { success_rate: 1 } });
  const other = (id) => trace(id, { agent: 'billing', outcome: 'failure' }, 'a question for the other agent');
  const clash = { kind: 'reject', reason: 'id_clash', detail: expect.stringMatching(/"100\d".*"shop".*"billing"/) };
  expect((await send([trace('1001'), other('1001'), trace('1002'), trace('1003')])).sampler[1]).toEqual(clash);
  expect((await send([other('1002')])).sampler).toEqual([clash]);
  await expireFromArchive(store, "kind = 'trace'");
  expect((await send([other('1003')])).sampler).toEqual([clash]);
  expect(await rows(store, 'agent, stratum')).toEqual(Array(3).fill({ agent: 'shop', stratum: 'success' }));
  const kept = await store.database.rows(
    "SELECT trace_key FROM goldpan_archive.records WHERE reason = 'id_clash' AND size > 0",
  );
  expect(kept).toEqual(Array(3).fill({ trace_key: '' }));
});

test('another user, another conversation or feedback about another agent is a clash, and a growing conversation is not', async () => {
  const send = await pipelineOn(await freshStore());
  const turns = (...said) => ({ messages: said.map((content) => ({ role: 'user', content })) });
  const PAIRS = [
    [{ user_id: 'u-7' }, { user_id: 'u-8' }, 'id_clash'],
    [turns('Send the invoice'), turns('Cancel my plan'), 'id_clash'],
    [
      { agent: undefined, ...turns('Send the invoice') },
      { agent: undefined, ...turns('Days off?', 'Sure?') },
      'id_clash',
    ],
    [{ user_id: 'u-7' }, { user_id: 'U-7', agent: 'SHOP' }, 'forward'],
    [turns('Send the'), turns('Send the invoice', 'Thanks'), 'forward'],
    [turns('Hello', 'Send the invoice'), turns('Send the invoice', 'Thanks'), 'forward'],
  ];
  for (const [i, [first, second, expected]] of PAIRS.entries()) {
    const [, { kind, reason = kind }] = (await send([trace(`t${i}`, first), trace(`t${i}`, second)])).sampler;
    expect([i, reason]).toEqual([i, expected]);
  }
  expect((await send([{ ...feedback('t0'), agent: 'billing' }])).sampler).toMatchObject([{ reason: 'id_clash' }]);
});

test('spans under two roots of different users are not spliced', () => {
  const run = (name) => [
    span('t', `root ${name}`, { attributes: { 'user.id': name, ...chat([said('user', name)], []) } }),
  ];
  expect(assembled([...run('u-1'), ...run('u-2')])).toMatchObject({ reason: 'id_clash' });
  expect(assembled(run('u-1')).user_id).toBe('u-1');
});

test('stating the rate that a replay has already used takes candidates out, and a dry run says what is loosened', async () => {
  const cli = project();
  cli.write('goldpan.yaml', 'privacy: { fields: { metadata.notes: drop } }');
  await cli.ingest(traces(20), '--success-rate', '1');
  expect((await cli.run(['replay', '--json'])).json.demoted).toBe(0);
  expect((await cli.run(['replay', '--json', '--success-rate', '0.05'])).json.demoted).toBeGreaterThan(15);
  cli.write('goldpan.yaml', 'privacy: {}');
  for (const _ of [1, 2]) expect((await cli.run(['replay', '--dry-run'])).stderr).toContain('metadata.notes');
});
