// What the gateway, `ingest` or a service refuses stays refused, is listed as it is embedded, and can be retried.

import { beforeAll, expect, test, vi } from 'vitest';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import { readSchema } from '../../lib/kafka/avro.ts';
import { RAW } from '../../lib/kafka/topics.ts';
import { latestRejected } from '../../lib/store/archive/rejected.ts';
import { openStore } from '../../lib/store/open.ts';
import { project } from '../support/cli.ts';
import { send, serve } from '../support/serve.ts';
import { feedback, trace } from '../support/traces.ts';
import { installation, lockRegistry, STAGES } from './support.ts';

const CONFIG = 'gateway: { drop: [ssn] }';
const failed = (id, fields) => trace(id, { outcome: 'failure', ...fields });

let cluster;
let gateway;

beforeAll(async () => {
  cluster = await installation();
  cluster.write('goldpan.yaml', CONFIG);
  [gateway] = await cluster.up('gateway', ...STAGES);
});

async function rejectedIn(cli, ...filter) {
  const { records } = (await cli.run(['rejected', 'list', '--json', ...filter])).json;
  return records.map(({ stage, reason, detail, size }) => [stage, reason, detail, size]).sort();
}

test('what a route or ingest refused is never accepted, and is listed as it is embedded', async () => {
  const embedded = project();
  embedded.write('goldpan.yaml', CONFIG);
  const server = await serve(embedded);
  const tooLarge = ['a', 'b'].map((id) => failed(id, { metadata: { blob: id.repeat(33 * MEGABYTE) } }));

  for (const [cli, url] of [
    [embedded, server.url],
    [cluster, gateway.url],
  ]) {
    for (const [path, body, type = 'application/json'] of [
      ['/v1/traces', failed('wrong route')],
      ['/v1/logs', feedback('wrong route')],
      ['/v1/traces', failed('wrong type'), 'application/x-protobuf'],
      ['/api/feedback', failed('no feedback')],
      ['/api/traces', '{"messages": one'],
      ['/api/traces', '{"messages": two'],
    ]) {
      expect((await send(url + path, { body, headers: { 'content-type': type } })).status).toBe(400);
    }
    expect((await cli.ingest(tooLarge, '--wait')).json.rejected).toBe(2);
    expect(await cli.sql('SELECT trace_id FROM trace_facts')).toEqual([]);
  }
  const listed = await rejectedIn(cluster);
  expect(listed).toHaveLength(8);
  expect(listed).toEqual(await rejectedIn(embedded));
});

test('guarantee 4: under a drop list a message that cannot be read stays out of the archive, and can be retried', async () => {
  await lockRegistry();
  const schemaWith = (name) => {
    const schema = JSON.parse(readSchema(RAW.schema));
    const fields = [...schema.fields, { name, type: ['null', 'string'], default: null }];
    return JSON.stringify({ ...schema, doc: cluster.env.KAFKA_PREFIX, fields });
  };
  const register = (name) => cluster.bus.registry.register(`${cluster.bus.fullName(RAW.name)}-value`, schemaWith(name));
  const [{ encode }, nextId] = [await cluster.bus.wire(RAW), (await register('first')) + 1];
  const messages = ['one', 'two', 'three', 'four'].map((id) => {
    const value = encode({ payload: Buffer.from(JSON.stringify(failed(id, { metadata: { ssn: 'dropped' } }))) });
    value.writeInt32BE(nextId, 1);
    return { key: null, value: Buffer.concat([value, Buffer.of(0)]) };
  });
  await cluster.bus.send(RAW, messages);
  await cluster.drain();

  vi.stubEnv('CLICKHOUSE_URL', cluster.env.CLICKHOUSE_URL);
  const store = await openStore({ dataFolder: cluster.path('.goldpan') }).finally(vi.unstubAllEnvs);
  const kept = [];
  for await (const { payload } of store.archive.load(await latestRejected(store.database, { stage: RAW.name }, 9)))
    kept.push(payload.includes('dropped'));
  await store.close();
  expect(kept).toEqual(Array(4).fill(false));

  const retry = async () => (await cluster.run(['rejected', 'retry', '--stage', RAW.name, '--json'])).json;
  expect(await retry()).toEqual({ retried: 0, still_rejected: 4 });
  await register('second');
  expect(await retry()).toEqual({ retried: 4, still_rejected: 0 });
  await cluster.drain();
  expect(await cluster.sql("SELECT 1 FROM candidates WHERE trace NOT LIKE '%dropped%'")).toHaveLength(4);
});

test('a retry says when Kafka no longer has a message', async () => {
  await cluster.bus.send(RAW, [{ key: null, value: Buffer.from('expires before its retry') }]);
  await cluster.drain();
  const topic = cluster.bus.fullName(RAW.name);
  await cluster.withAdmin(async (admin) =>
    admin.deleteTopicRecords({ topic, partitions: await admin.fetchTopicOffsets(topic) }),
  );
  expect(await cluster.run(['rejected', 'retry', '--stage', RAW.name])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Nothing is kept of 1'),
  });
});

test('ingest --wait counts a record that a service rejects, each time, and exits 1', async () => {
  const ingest = (agent) => cluster.ingest([trace('shared id', { agent }, `Hello, ${agent}`)], '--wait');
  expect((await ingest('first')).status).toBe(0);
  for (const _ of [1, 2]) {
    const { status, json, stderr } = await ingest('second');
    expect([status, json.rejected, stderr]).toEqual([1, 1, expect.stringContaining('A service rejected 1 record')]);
  }
  expect((await ingest('first')).status).toBe(0);
});
