// Housekeeping on the embedded engine. test/cluster/store-faults.test.ts has the same on a server.
import { join } from 'node:path';
import { Session } from 'chdb';
import { pino } from 'pino';
import { expect, test, vi } from 'vitest';
import { createMetrics } from '../../../lib/observability/metrics.ts';
import { QueryError } from '../../../lib/store/connection/database.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { createIngestTally } from '../../../lib/store/traces/ingest-summary.ts';
import { startHousekeeping } from '../../../pipeline/store-watch.ts';
import { configureEngine } from '../../cluster/servers/clickhouse.ts';
import { scratchFolder } from '../../support/cli.ts';
import { soon } from '../../support/serve.ts';
import { closeStore, freshStore, pipelineOn } from '../../support/store.ts';
import { traces } from '../../support/traces.ts';

const AT_ONCE = { archive_days: 1e-9, candidate_days: 1e-9 };

const rowsIn = async ({ database }, table) => (await database.rows(`SELECT 1 FROM ${table}`)).length;

async function filledFolder() {
  const folder = scratchFolder();
  await (await pipelineOn(await freshStore(folder)))(traces(3, { outcome: 'failure' }));
  await closeStore();
  return folder;
}

/** The real engine, but for the statements that hold `text`. */
const intercepting = (text, instead) => (database) => ({
  ...database,
  command: (sql, params) => (sql.includes(text) ? instead() : database.command(sql, params)),
});

test("guarantee 4: a day or a table over the engine's limit on drops goes all the same", async ({ onTestFinished }) => {
  const folder = await filledFolder();
  const config = configureEngine(scratchFolder(), { dropLimit: 1 });
  const engine = new Session(join(folder, 'clickhouse'), { connectionArgs: [`--config-file=${config}`] });
  onTestFinished(() => engine.close());
  expect(() => engine.query('TRUNCATE TABLE goldpan.traces')).toThrow('size_to_drop');

  const store = await freshStore(folder, { retention: AT_ONCE });
  expect(await rowsIn(store, 'goldpan_archive.records')).toBe(0);
  const tally = createIngestTally(store.database);
  await tally.add(['a key']);
  await tally.finish();
  await store.database.command('TRUNCATE TABLE goldpan.traces');
});

test('guarantee 4: a day whose rows were all masked leaves the disk too', async () => {
  const { database } = await freshStore(await filledFolder());
  await database.command('DELETE FROM goldpan_archive.records WHERE size > 0');
  await expire(database, Date.now() + 8 * 86_400_000);
  expect(await database.rows('SELECT 1 FROM goldpan_archive.records SETTINGS apply_deleted_mask = 0')).toEqual([]);
});

test('a chore that fails is reported and raises its metric, while the store opens and the others are done', async () => {
  const [warnings, metrics, stop] = [[], createMetrics(), new AbortController()];
  const store = await freshStore(await filledFolder(), {
    retention: AT_ONCE,
    warn: (message) => warnings.push(message),
    wrap: intercepting('DROP PARTITION', () => Promise.reject(new QueryError('No.'))),
  });
  expect(warnings).toEqual(['Could not delete expired raw data, and will try again. No.']);
  expect([await rowsIn(store, 'goldpan_archive.records'), await rowsIn(store, 'goldpan.candidates')]).toEqual([3, 0]);

  startHousekeeping({ logger: pino({ level: 'silent' }), metrics, shutdown: stop.signal }, store.database);
  await soon(async () =>
    expect((await metrics.registry.metrics()).match(/^goldpan_housekeeping_failing.* 1$/gm)).toEqual([
      'goldpan_housekeeping_failing{chore="archive"} 1',
    ]),
  );
  stop.abort();
});

test('a chore that takes long does not hold up the store', async ({ onTestFinished }) => {
  const folder = await filledFolder();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(vi.useRealTimers);
  let finish;
  const wrap = intercepting('DROP PARTITION', () => {
    vi.advanceTimersByTime(60_000);
    return new Promise((resolve) => {
      finish = resolve;
    });
  });
  const store = await freshStore(folder, { retention: AT_ONCE, wrap });
  expect(await rowsIn(store, 'goldpan.trace_facts')).toBe(3);
  finish();
});
