import { expect, test } from 'vitest';
import { toConfig } from '../../lib/config/schema.ts';
import { OutageError } from '../../lib/domain/errors.ts';
import { signatureOf } from '../../lib/similarity/signature.ts';
import { clusterId } from '../../lib/store/traces/clusters.ts';
import { recluster } from '../../services/dedup/recluster.ts';
import { createDedup } from '../../services/dedup/stage.ts';
import { project } from '../support/cli.ts';
import { closeStore, freshStore, pipelineOn } from '../support/store.ts';
import { trace, words } from '../support/traces.ts';

const record = (said, at, agent = 'shop') => ({
  decision: { trace_key: `key-${at}`, user_key: '' },
  facts: { agent },
  candidate: { user_turns: [said] },
  cluster_id: '',
});

/** A new stage for each batch, as after a restart. */
async function cluster(database, records, size = records.length) {
  const ids = [];
  for (let from = 0; from < records.length; from += size) {
    const outcomes = await createDedup({ database }).process(records.slice(from, from + size));
    ids.push(...outcomes.map((outcome) => outcome.value.cluster_id));
  }
  return ids;
}

const storedRows = (database) =>
  Promise.all([
    database.rows('SELECT digest, cluster, trace_key, hex(print) FROM goldpan.signatures FINAL ORDER BY digest'),
    database.rows('SELECT * FROM goldpan.signature_keys FINAL ORDER BY key, digest'),
  ]);

// Twenty requests in one long template, which fill its keys, then a copy of each with a typo.
const requests = Array.from({ length: 20 }, (_, i) => `${words('template', 60)}. ${words(i, 8)}`);
const mixed = [...requests, ...requests.map((text) => `${text.slice(0, 3)}${text.slice(4)}`)].map((s, i) =>
  record(s, i),
);

test('guarantee 2: batch edges, repeats and a kill between the inserts change no cluster and no row', async () => {
  let { database } = await freshStore();
  const ids = await cluster(database, mixed);
  const rows = await storedRows(database);
  expect(new Set(ids).size).toBe(20);
  expect(ids.slice(20)).toEqual(ids.slice(0, 20));
  expect(await cluster(database, mixed.toReversed())).toEqual(ids.toReversed());
  expect(await storedRows(database)).toEqual(rows);

  ({ database } = await freshStore());
  const killed = {
    ...database,
    insert: (table, body) =>
      table.endsWith('.signatures') ? Promise.reject(new OutageError()) : database.insert(table, body),
  };
  await expect(cluster(killed, mixed.slice(0, 15))).rejects.toThrow(OutageError);
  expect(await cluster(database, mixed, 7)).toEqual(ids);
  expect(await storedRows(database)).toEqual(rows);
});

test('lookups too long for one query find every earlier cluster', async () => {
  const { database } = await freshStore();
  const said = Array.from({ length: 3000 }, (_, i) => words(i));
  const ids = await cluster(
    database,
    said.map((text, i) => record(text, i)),
  );
  expect(
    await cluster(
      database,
      said.map((text, i) => record(`${text} really`, i)),
    ),
  ).toEqual(ids);
});

test('other agents and later wordings get their own clusters, and silence gets none', async () => {
  const { database } = await freshStore();
  const ids = await cluster(
    database,
    [record(words(1), 1), record(words(1), 2, 'bank'), record(words(2), 1), record(' ', 3)],
    1,
  );
  expect(new Set(ids).size).toBe(4);
  expect(ids[3]).toBe('');
});

test('customers who ask the same are one cluster across runs, and `clusters` lists the largest first', async () => {
  const goldpan = project();
  const ask = (id, email, amount = 40) =>
    trace(
      id,
      { outcome: 'failure' },
      `Please refund the $${amount} delivery fee and write to ${email} when it is done.`,
    );
  await goldpan.ingest([ask('a', 'ana@example.com'), ask('other', 'ana@example.com', 45)]);
  const pair = ['x', 'y'].map((id) => trace(id, { outcome: 'error' }, words('pair')));
  const second = await goldpan.ingest([ask('b', 'bo@example.org'), ask('c', 'cy@example.net'), ...pair]);
  expect(second.json.duplicates).toBe(3);

  const { clusters } = (await goldpan.run(['clusters', '--json'])).json;
  expect(clusters).toMatchObject([
    { size: 3, estimated_traces: 3, trace_id: 'a', strata: { failure: 3 }, opening: expect.stringContaining('$40') },
    { size: 2, strata: { error: 2 } },
  ]);
  expect((await goldpan.run(['clusters', '--stratum', 'error', '--json'])).json.clusters).toHaveLength(1);
  expect((await goldpan.run(['clusters', '--min-size', '1'])).stdout).toContain('$45');
});

test('a text too long to compare joins only its exact copies, whichever word differs', async () => {
  const { database } = await freshStore();
  const long = words('long', 100).concat(' ').repeat(250);
  const said = [`${long} parcel`, `${long.toUpperCase()} parcel!`, `${long} invoice`];
  const [first, copy, other] = await cluster(
    database,
    said.map((text, at) => record(text, at)),
  );
  expect(copy).toBe(first);
  expect(other).not.toBe(first);
});

test('clusters that earlier rules made are made again, once, by the next command', async () => {
  const goldpan = project();
  const ask = (id, said) => trace(id, { outcome: 'failure' }, said);
  const visa = (country) => `Do I need a visa for ${country}?`;
  const records = [
    ask('a', visa('Ireland')),
    ask('b', visa('Iceland')),
    ask('c', `${visa('Ireland')} Reach me at jo@example.org.`),
  ];
  const store = await freshStore(goldpan.path('.goldpan'));
  await (await pipelineOn(store))(records);
  const { database } = store;
  const [{ cluster_id }] = await database.rows("SELECT cluster_id FROM goldpan.candidates WHERE trace_id = 'a'");
  await database.command(
    `ALTER TABLE goldpan.traces UPDATE cluster_id = if(trace_id = 'c', 'abc', '${cluster_id}') WHERE 1`,
  );
  await database.command(`ALTER TABLE goldpan.signatures UPDATE rules = 1, cluster = 0x${cluster_id} WHERE 1`);
  await closeStore();

  expect((await goldpan.run(['clusters'])).stderr).toContain('Clustering the stored candidates again');
  expect((await goldpan.ingest([ask('d', visa('iceland'))])).stderr).not.toContain('Clustering');
  const rows = await goldpan.sql('SELECT duplicate_of FROM candidates ORDER BY trace_id');
  expect(rows.map((row) => row.duplicate_of)).toEqual(['', '', 'a', 'b']);
});

test('a cluster keeps its id under new rules, in the part with its first member, even if the run is killed', async () => {
  const store = await freshStore();
  const { database } = store;
  const push = await pipelineOn(store);
  const ask = (id, said) => push([trace(id, { agent: 'shop', outcome: 'failure' }, said)]);
  const ids = async () =>
    (await database.rows('SELECT cluster_id FROM goldpan.candidates ORDER BY trace_id')).map((row) => row.cluster_id);
  for (const [id, said] of Object.entries({ a: words(1), b: words(2), c: words(3), d: `${words(3)} really` })) {
    await ask(id, said);
  }
  // The earlier rules put a with b, under the digest of b, and kept c and d apart.
  const [split, earlier, later] = [signatureOf([words(2)], 'shop').digest, 0xc, 0xd].map(clusterId);
  await database.command(`ALTER TABLE goldpan.traces
    UPDATE cluster_id = transform(trace_id, ['c', 'd'], ['${earlier}', '${later}'], '${split}') WHERE 1`);
  await database.command('ALTER TABLE goldpan.signatures UPDATE rules = 1 WHERE 1');

  const killed = { ...database, command: () => Promise.reject(new OutageError()) };
  await expect(recluster({ ...store, database: killed }, toConfig())).rejects.toThrow(OutageError);
  await database.command('OPTIMIZE TABLE goldpan.signatures FINAL');
  await recluster(store, toConfig());
  await ask('e', `${words(1)} really`);

  const [a, b, ...rest] = await ids();
  expect([a, ...rest]).toEqual([split, earlier, earlier, split]);
  expect([split, earlier, later]).not.toContain(b);
});
