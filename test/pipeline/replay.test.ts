import { expect, test } from 'vitest';
import { activateConfiguration } from '../../lib/store/state.ts';
import { project, toLines } from '../support/cli.ts';
import { agentRun, traceId, tracesRequest } from '../support/otlp.ts';
import { serve } from '../support/serve.ts';
import { ASKS_FOR_PERSON } from '../support/sessions.ts';
import { closeStore, freshStore } from '../support/store.ts';
import { feedback, trace, traces } from '../support/traces.ts';

test("replay runs the archive under today's rules: as a dry run, from its mark, or over a range", {
  tags: 'slow',
}, async () => {
  const cli = project();
  const replay = async (...args) => (await cli.run(['replay', '--json', ...args])).json;
  const kept = async () => (await cli.sql('SELECT trace_id FROM candidates ORDER BY 1')).map((row) => row.trace_id);
  cli.write('goldpan.yaml', 'sampling: { success_rate: 0 }');
  const server = await serve(cli);
  const spans = tracesRequest([...agentRun('gave up', { 'app.result': 'gave_up' }), ...agentRun('fine')]);
  const first = await cli.run(['ingest', '--json'], { input: toLines([spans]) });
  expect([first.json.read, first.json.stored, first.stderr]).toEqual([
    2,
    0,
    expect.stringContaining('goldpan.outcome'),
  ]);
  await server.post('/api/traces', [...traces(3), feedback('never came')]);

  const rules = 'mapping: { rules: [{ attribute: app.result, is: gave_up, outcome: failure }] }';
  cli.write('goldpan.yaml', `sampling: { success_rate: 0 }\n${rules}`);
  const expected = { read: 6, stored: 1, promoted: 1, demoted: 0, relabelled: 1, orphan_feedback: 1 };
  expect(await replay('--dry-run')).toMatchObject({ ...expected, dry_run: true });
  expect(await kept()).toEqual([]);
  expect(await replay()).toMatchObject(expected);
  expect(await kept()).toEqual([traceId('gave up')]);

  const since = new Date().toISOString();
  await server.post('/api/traces', trace('later'));
  expect(await replay()).toMatchObject({ read: 1, promoted: 0 });
  expect(await replay('--since', since, '--success-rate', '1')).toMatchObject({ read: 1, promoted: 1 });
  expect(await replay('--until', since, '--success-rate', '1')).toMatchObject({ read: 6, promoted: 4 });
  expect(await replay()).toMatchObject({ read: 7, stored: 1, demoted: 5 });
  await server.stop();
});

test('guarantee 6: replay does not undo feedback that has expired before its trace', async () => {
  const cli = project();
  await cli.ingest([feedback('t'), trace('t')]);
  const { database } = await freshStore(cli.path('.goldpan'));
  await database.command("ALTER TABLE goldpan_archive.records DELETE WHERE kind = 'feedback'");
  await closeStore();
  expect((await cli.run(['replay', '--json', '--success-rate', '0'])).json).toMatchObject({ read: 1, incomplete: 1 });
  expect(await cli.sql('SELECT stratum FROM candidates')).toEqual([{ stratum: 'negative_feedback' }]);
});

test('replay gives signals to the rows of an earlier release, from the archive or else from their stored text', async () => {
  const cli = project();
  cli.write(
    'goldpan.yaml',
    'sampling: { success_rate: 0, suspect_risk: 0.01, rules: [{ name: vip, text: Mia Wong, rate: 1 }] }',
  );
  const sent = [
    trace('archived', { outcome: undefined }, ASKS_FOR_PERSON),
    trace('old', { outcome: 'failure' }, ASKS_FOR_PERSON),
  ];
  expect((await cli.run(['ingest'], { input: toLines(sent) })).stdout).toMatch(/asks_for_person +2 +2/);
  const { database, identity } = await freshStore(cli.path('.goldpan'));
  const [{ settings }] = await database.rows('SELECT settings FROM goldpan.configurations');
  expect(settings).not.toMatch(/Mia/);
  await activateConfiguration(database, { ...JSON.parse(settings), signals: 'earlier' });
  await database.command("ALTER TABLE goldpan.traces UPDATE signals = [], risk = 0, stratum = 'unknown' WHERE 1");
  await database.command(`ALTER TABLE goldpan_archive.records DELETE WHERE trace_key = '${identity.traceKey('old')}'`);
  await closeStore();
  expect((await cli.run(['replay', '--json'])).json).toMatchObject({ read: 1, relabelled: 1, assessed: 1 });
  const query = "SELECT stratum FROM candidates WHERE has(signals, 'asks_for_person') AND risk > 0 ORDER BY trace_id";
  expect(await cli.sql(query)).toEqual([{ stratum: 'suspect' }, { stratum: 'unknown' }]);
  expect((await cli.run(['review', 'show', 'old'])).stdout).toMatch(
    /Signal in turn 1, message 1: .+ \(asks_for_person\)/,
  );
});
