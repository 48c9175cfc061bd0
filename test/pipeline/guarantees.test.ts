import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { insertRows } from '../../lib/store/connection/database.ts';
import { expire } from '../../lib/store/erasure/expiry.ts';
import { filterBatch } from '../../services/privacy/stage.ts';
import { filesHolding, scratchFolder } from '../support/cli.ts';
import { closeStore, freshStore, pipelineOn } from '../support/store.ts';
import { feedback, trace, traces } from '../support/traces.ts';

const DAY = 86_400_000;
const NO_SUCCESSES = { sampling: { success_rate: 0 } };
const candidates = (store, columns = 'trace_id, stratum') =>
  store.database.rows(`SELECT ${columns} FROM goldpan.candidates ORDER BY trace_id`);
const archived = async (store) => (await store.database.rows('SELECT count() AS n FROM goldpan_archive.records'))[0].n;

test('guarantee 2: any order, batching and repetition of the parts stores the same traces', {
  tags: 'slow',
}, async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, NO_SUCCESSES);
  const partsOf = (run) => [
    trace(`${run}-a`, {}, 'first question'),
    feedback(`${run}-a`, 'negative', 'wrong'),
    feedback(`${run}-a`, 'positive'),
    trace(`${run}-b`, { topic: 'bills' }, 'second question'),
    trace(`${run}-b`, { messages: [], error: { message: 'timed out' } }),
    trace(`${run}-c`, {}, 'third question'),
  ];
  const stored = async (run) =>
    (await candidates(store, 'trace_id, stratum, trace'))
      .filter((row) => row.trace_id.startsWith(`${run}-`))
      .map((row) => JSON.stringify(row).replaceAll(`${run}-`, ''));
  await send(partsOf('r0'));
  const expected = await stored('r0');
  expect(expected.map((row) => JSON.parse(row).stratum)).toEqual(['negative_feedback', 'error']);

  let runs = 0;
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 0, 1, 3, 4], { minLength: 10 });
  await fc.assert(
    fc.asyncProperty(order, fc.integer({ min: 1, max: 5 }), async (indexes, size) => {
      const run = `r${++runs}`;
      const parts = indexes.map((i) => partsOf(run)[i]);
      for (let at = 0; at < parts.length; at += size) await send(parts.slice(at, at + size));
      expect(await stored(run)).toEqual(expected);
    }),
    { seed: 6, numRuns: 8 },
  );
});

test('guarantee 3: a record that cannot be filtered is rejected, without its text', () => {
  const failing = {
    filterTrace() {
      throw new RangeError('ada@example.com');
    },
  };
  const [outcome] = filterBatch(failing, {}, [{ trace: Buffer.from(JSON.stringify(trace('a'))) }]);
  expect(outcome).toMatchObject({ kind: 'reject', reason: 'filter_failed' });
  expect(JSON.stringify(outcome)).not.toContain('ada@');
});

test('guarantees 3 and 4: no table or file holds a personal value, kept or sampled out', async () => {
  const folder = scratchFolder();
  const store = await freshStore(folder);
  const email = 'zq.vexley@example.com';
  const fields = { topic: email, agent: `for ${email}`, user_id: email, metadata: { [email]: email } };
  const send = await pipelineOn(store, NO_SUCCESSES);
  await send([trace(`a ${email}`, fields, email), trace(`b ${email}`, { ...fields, outcome: 'failure' }, email)]);
  const tables = await store.database.rows("SELECT name FROM system.tables WHERE database = 'goldpan'");
  for (const { name } of tables) {
    expect(JSON.stringify(await store.database.rows(`SELECT * FROM goldpan.${name}`))).not.toContain('vexley');
  }
  expect(await store.database.rows('SELECT sampled FROM goldpan.trace_facts ORDER BY sampled')).toEqual([
    { sampled: false },
    { sampled: true },
  ]);
  await closeStore();
  expect(filesHolding(folder, 'vexley')).toEqual([]);
});

test('guarantee 4: the archive leaves the disk after 7 days and candidates go after 90, while facts stay', async () => {
  const folder = scratchFolder();
  const store = await freshStore(folder);
  await (await pipelineOn(store))(traces(3, { outcome: 'failure' }));
  const [{ sealed }] = await store.database.rows('SELECT hex(sealed) AS sealed FROM goldpan_archive.records LIMIT 1');
  const onDisk = () => filesHolding(join(folder, 'clickhouse'), Buffer.from(sealed, 'hex')).length;

  await expire(store.database, Date.now() + 6.9 * DAY);
  expect([await archived(store), onDisk()]).toEqual([3, 1]);
  await expire(store.database, Date.now() + 7.1 * DAY);
  expect([await archived(store), onDisk()]).toEqual([0, 0]);
  expect(await candidates(store)).toHaveLength(3);

  await expire(store.database, Date.now() + 90.1 * DAY);
  expect(await candidates(store)).toEqual([]);
  expect(await store.database.rows('SELECT trace FROM goldpan.traces')).toEqual(Array(3).fill({ trace: '' }));
});

test('a longer retention holds for a later command that has no config file', async () => {
  const folder = scratchFolder();
  await (await pipelineOn(await freshStore(folder, { retention: { archive_days: 30 } })))(traces(1));
  const store = await freshStore(folder);
  await expire(store.database, Date.now() + 20 * DAY);
  expect(await archived(store)).toBe(1);
});

test('guarantee 6: feedback before or after its trace promotes it, and re-labels one that was kept', async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, NO_SUCCESSES);
  expect((await send([feedback('early')])).sampler).toEqual([{ kind: 'absorb' }]);
  await send([trace('early'), trace('late'), trace('kept', { outcome: 'failure' }), trace('quiet')]);
  await send([feedback('late'), feedback('kept')]);
  await send([trace('late')]);
  expect(await candidates(store)).toEqual(
    ['early', 'kept', 'late'].map((trace_id) => ({ trace_id, stratum: 'negative_feedback' })),
  );
});

test('the newest configuration wins, also when it is an earlier one again', async () => {
  const store = await freshStore();
  const strata = [];
  for (const low_confidence_below of [0.5, 0.9, 0.5]) {
    await (await pipelineOn(store, { sampling: { success_rate: 1, low_confidence_below } }))(
      traces(1, { confidence: 0.7 }),
    );
    strata.push((await candidates(store))[0].stratum);
  }
  expect(strata).toEqual(['success', 'low_confidence', 'success']);
});

test('a duplicate that moves to another stratum stands for itself', async () => {
  const store = await freshStore();
  const send = await pipelineOn(store);
  const copy = (id) => trace(id, { outcome: 'failure' }, 'My parcel never came and nobody answers the phone.');
  await send([copy('b'), copy('a'), copy('c')]);
  expect((await candidates(store, 'duplicate_of')).map((row) => row.duplicate_of)).toEqual(['b', '', 'b']);
  await send([feedback('b')]);
  expect((await candidates(store, 'duplicate_of')).map((row) => row.duplicate_of)).toEqual(['', '', 'a']);
});

test('guarantee 10: a trace or user under a tombstone is dropped before the archive', async () => {
  const store = await freshStore();
  const keys = [store.identity.traceKey('a'), store.identity.userKey('u-1')];
  await insertRows(
    store.database,
    'goldpan.tombstones',
    keys.map((key) => ({ key })),
  );
  const outcomes = await (await pipelineOn(store))([trace('a'), feedback('a'), trace('b', { user_id: 'U-1' })]);
  expect(outcomes.sampler).toEqual(Array(3).fill({ kind: 'drop', reason: 'erased' }));
  expect(await archived(store)).toBe(0);
});

test('a lone surrogate fails no insert, and the stored trace is JSON that ClickHouse reads', async () => {
  const store = await freshStore();
  await (await pipelineOn(store))([trace('a\ud800', { outcome: 'failure', topic: '\udc00\\ud800' }, 'cut \ud83d')]);
  expect(await candidates(store, "topic, JSONExtractString(trace, 'messages', 1, 'content') AS said")).toEqual([
    { topic: '\uFFFD\\ud800', said: 'cut \uFFFD' },
  ]);
});

test('a batch that is filtered on threads gives what small batches give', async () => {
  const store = await freshStore();
  const records = traces(700).map((t, i) => ({ ...t, outcome: 'failure', topic: `for user${i}@example.com` }));
  const whole = (await (await pipelineOn(store))(records)).privacy;
  const few = (await (await pipelineOn(store))(records.slice(-3))).privacy;
  expect(whole.slice(-3)).toEqual(few);
  expect(whole.map(({ value }) => JSON.stringify(value.facts) + value.candidate.trace).join()).not.toContain(
    '@example.com',
  );
});
