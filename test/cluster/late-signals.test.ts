import { expect, test } from 'vitest';
import { toLines } from '../support/cli.ts';
import { agentRun, span, traceId, tracesRequest } from '../support/otlp.ts';
import { send } from '../support/serve.ts';
import { feedback, trace } from '../support/traces.ts';
import { eventually, installation, SHORT_SESSION, STAGES, sumOf } from './support.ts';

test('guarantees 1, 4 and 6: late signals count, through the gateway and an assembler that is killed', async () => {
  const cluster = await installation(SHORT_SESSION);
  const settings = (seconds) =>
    `sampling: { success_rate: 0 }\ngateway: { drop: ssn }\nassembler: { quiet_seconds: ${seconds}, timeout_seconds: ${seconds} }`;
  cluster.write('goldpan.yaml', settings(600));
  const [gateway, doomed] = await cluster.up('gateway', 'assembler', ...STAGES);
  const post = async (path, body) => expect((await send(gateway.url + path, { body })).status).toBe(200);
  const rows = async (query) =>
    Object.fromEntries((await cluster.sql(query)).map((row) => [row.trace_id, row.stratum]));
  const [rated, failed, fine] = ['rated', 'failed', 'fine'].map(traceId);

  await post('/v1/traces', tracesRequest(['rated', 'failed', 'fine'].flatMap((name) => agentRun(name))));
  const committed = async () => {
    const positions = await cluster.bus.admin.positions(cluster.bus.fullName('assembler'), [
      cluster.bus.fullName('traces.spans'),
    ]);
    return positions.every((at) => at.committed >= at.end);
  };
  await eventually(async () =>
    expect([await committed(), sumOf(await doomed.metrics(), 'goldpan_open_traces')]).toEqual([true, 3]),
  );
  await doomed.kill();
  cluster.write('goldpan.yaml', settings(0.2));
  await cluster.up('assembler');
  await eventually(async () =>
    expect(Object.keys(await rows('SELECT trace_id, stratum FROM trace_facts'))).toHaveLength(3),
  );
  expect(await rows('SELECT trace_id, stratum FROM candidates')).toEqual({});

  await post('/api/feedback', feedback(rated));
  await post('/api/traces', trace('record', { outcome: 'failure', metadata: { ssn: 'dropped', plan: 'gold' } }));
  const late = tracesRequest([span('failed', 'charge', { parent: 'request', error: 'declined' })]);
  expect((await cluster.run(['ingest', '--wait'], { input: toLines([late]) })).status).toBe(0);
  expect(await rows('SELECT trace_id, stratum FROM candidates')).toEqual({
    [rated]: 'negative_feedback',
    [failed]: 'error',
    record: 'failure',
  });
  expect((await cluster.read('traces.raw')).map(({ value }) => value.includes('dropped'))).toEqual([false, false]);

  // The drop list leaves nothing of these, and they still count as two.
  await cluster.bus.send(
    { name: 'traces.raw' },
    ['one', 'two'].map((text) => ({ key: null, value: Buffer.from(text) })),
  );
  expect((await cluster.run(['replay', '--json'])).json).toMatchObject({ read: 4, incomplete: 0 });
  await cluster.drain();
  expect((await rows('SELECT trace_id, stratum FROM trace_facts'))[fine]).toBe('unknown');
  // Under the drop list, all that is kept of these is where they stand in Kafka.
  const pointer = { size: 'kafka:0:0:1700000000000'.length };
  expect((await cluster.run(['rejected', '--json'])).json.records).toMatchObject([pointer, pointer]);
  expect(await gateway.stop()).toBe(0);
});
