import { expect, onTestFinished, test, vi } from 'vitest';
import { draftFromCandidate } from '../../../evals/cases/cut.ts';
import { saveCase } from '../../../evals/cases/save.ts';
import { freeze } from '../../../evals/datasets/freeze.ts';
import { backUp, restore } from '../../../governance/backup.ts';
import { forget } from '../../../governance/erasure/forget.ts';
import { startClickHouse } from '../../cluster/servers/clickhouse.ts';
import { curatorOn, labelled, NO_MODEL, OFFLINE } from '../../support/cases.ts';
import { filesHolding, project, scratchFolder } from '../../support/cli.ts';
import { serve, soon } from '../../support/serve.ts';
import { freshStore, pipelineOn } from '../../support/store.ts';
import { trace } from '../../support/traces.ts';

const MARKER = 'zqxjkvwpfgmbyhdlc';

test('guarantee 10: a case is frozen, erased and not restored through a ClickHouse server too', {
  tags: 'slow',
}, async () => {
  const files = scratchFolder();
  const server = await startClickHouse(files);
  onTestFinished(server.kill);
  vi.stubEnv('CLICKHOUSE_URL', server.address);
  onTestFinished(vi.unstubAllEnvs);
  const store = await freshStore(scratchFolder(), { setUp: true });
  const curator = curatorOn(store);
  const send = await pipelineOn(store);
  await send([trace('hers', { outcome: 'failure', user_id: 'u-1' }, `My ${MARKER} broke`), trace('other')]);
  await saveCase(curator, labelled(await draftFromCandidate(store, curator.config, 'hers')), 0);
  await freeze(curator, { dataset: 'core', model: NO_MODEL });
  const backup = `${scratchFolder()}/backup.gz`;
  await backUp(store, backup);
  expect(filesHolding(files, MARKER)).not.toEqual([]);

  const { counts } = await forget(store, { user: 'u-1' });
  expect(counts).toMatchObject({ traces: 1, cases: 1, versions: 1, archive_records: 1 });
  await restore(store, backup);
  expect(filesHolding(files, MARKER)).toEqual([]);
  expect(await store.database.rows('SELECT trace_id FROM goldpan.trace_facts')).toEqual([{ trace_id: 'other' }]);
});

test('guarantee 10: the commands reach a store that `serve` holds, and it then drops the erased person', {
  tags: 'slow',
}, async () => {
  const cli = project(OFFLINE);
  const server = await serve(cli);
  const hers = trace('hers', { outcome: 'failure', user_id: 'u-1' }, `My ${MARKER} broke`);
  await server.post('/api/traces', hers);
  const { id } = await soon(async () => {
    const made = await cli.run(['case', 'new', 'hers', '--json']);
    expect(made.status).toBe(0);
    return made.json;
  });
  expect((await cli.run(['forget', '--user', 'u-1', '--json'])).json).toMatchObject({
    candidates: 1,
    files_to_delete: [{ kind: 'case_file', path: expect.stringContaining(`${id}.yaml`) }],
  });
  expect((await server.post('/api/traces', { ...hers, trace_id: 'again' })).status).toBeLessThan(300);
  expect((await server.stop()).status).toBe(0);
  expect(filesHolding(cli.path('.goldpan'), MARKER)).toEqual([]);
});
