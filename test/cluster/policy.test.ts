import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentRun, tracesRequest } from '../support/otlp.ts';
import { feedback, trace } from '../support/traces.ts';
import { eventually, installation, STAGES } from './support.ts';

test('guarantee 12: a policy that one service brings holds for all, and for those that start without it', async () => {
  const cluster = await installation();
  const [, sampler, privacy] = await cluster.up('assembler', ['sampler', '--success-rate', '1'], ...STAGES.slice(1));
  const stored = async () => (await cluster.sql('SELECT trace FROM candidates')).map((row) => row.trace);
  await cluster.ingest([trace('a', {}, 'open locker LKR-77'), trace('b', {}, 'shut locker LKR-78')], '--wait');
  expect((await stored()).join()).toContain('LKR-77');

  const policy = {
    gateway: { drop: ['app.cookie'] },
    privacy: { patterns: [{ category: 'locker', pattern: 'LKR-\\d+' }] },
  };
  cluster.write('goldpan.yaml', JSON.stringify(policy));
  await sampler.stop();
  await cluster.up('sampler');
  rmSync(cluster.path('goldpan.yaml'));
  expect((await cluster.run(['replay', '--json'])).json.read).toBe(2);
  await cluster.drain();
  expect(await stored()).toEqual([expect.stringContaining('LOCKER_'), expect.stringContaining('LOCKER_')]);
  expect(privacy.log()).toContain('older config');
  expect((await cluster.run(['replay', '--json'])).json.read).toBe(0);

  const spans = tracesRequest(agentRun('c', { 'app.cookie': 'crumb', 'goldpan.outcome': 'failure' }));
  await cluster.ingest([feedback('a', 'positive'), trace('b', { agent: 'other' }), spans], '--wait');
  expect(await stored()).toHaveLength(3);
  expect((await stored()).join()).not.toMatch(/crumb|LKR-/);
  await eventually(async () =>
    expect((await cluster.run(['rejected', '--json'])).json.records).toMatchObject([{ reason: 'id_clash' }]),
  );
});
