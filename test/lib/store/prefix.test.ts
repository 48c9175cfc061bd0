// Several installations on one ClickHouse server, which is the stand-in. One user has the grants of all of them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createReviewContext } from '../../../evals/review/context.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { backUp, restore } from '../../../governance/backup.ts';
import { forget } from '../../../governance/erasure/forget.ts';
import { toConfig } from '../../../lib/config/schema.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { packagePath } from '../../../lib/domain/package.ts';
import { openServer } from '../../../lib/store/connection/server.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { openStore } from '../../../lib/store/open.ts';
import { documentedGrants, startClickHouse } from '../../cluster/servers/clickhouse.ts';
import { unpackBundle } from '../../releases/bundle.ts';
import { filesHolding, fromLines, scratchFolder } from '../../support/cli.ts';
import { freshStore, pipelineOn, runUserQuery } from '../../support/store.ts';
import { trace } from '../../support/traces.ts';

const SAID = { goldpan: 'zqxjkvwpfgmbyhdlc', 'team-b': 'cldhybmgfpwvkjxqz' };
const grantsOf = (prefix) => documentedGrants().map((grant) => grant.replace(/goldpan(\w*)/, `\`${prefix}$1\``));

let server;
let files;
let ours;
let theirs;

async function installation(prefix, dataFolder = scratchFolder()) {
  vi.stubEnv('CLICKHOUSE_URL', server.address).stubEnv('CLICKHOUSE_PREFIX', prefix);
  return openStore({ dataFolder, setUp: true, warn: expect.unreachable }).finally(vi.unstubAllEnvs);
}

const ask = async ({ database }, query) => fromLines(await text(runUserQuery(database, query, 'JSONEachRow')));
const idsIn = async (store) => (await ask(store, 'SELECT trace_id FROM candidates ORDER BY 1')).map((c) => c.trace_id);
const queued = async (review) => (await reviewQueue(review)).total;

beforeAll(async () => {
  files = scratchFolder();
  server = await startClickHouse(files, '', { grants: ['goldpan', 'team-b', 'moved'].flatMap(grantsOf) });
  [theirs, ours] = [await installation(''), await installation('team-b')];
  for (const store of [theirs, ours]) {
    const { prefix } = store.database;
    const hers = trace('hers', { outcome: 'failure', user_id: 'u-1' }, `My ${SAID[prefix]} broke`);
    await (await pipelineOn(store))([hers, trace(prefix, { outcome: 'failure' })]);
  }
});
afterAll(() => server.kill());

test('each has its own traces, archive and review queue', async () => {
  expect([await idsIn(theirs), await idsIn(ours)]).toEqual([
    ['goldpan', 'hers'],
    ['hers', 'team-b'],
  ]);
  expect(await ours.database.rows('SELECT count() AS n FROM goldpan_archive.records')).toEqual([{ n: 2 }]);

  const review = createReviewContext(ours, toConfig());
  expect(await queued(review)).toBe(2);
  await (await pipelineOn(ours))([trace('later', { outcome: 'failure' })]);
  expect([await queued(review), await queued(createReviewContext(theirs, toConfig()))]).toEqual([3, 2]);
});

test('a lock of one does not hold up the other', async () => {
  expect(await theirs.database.exclusive('one', () => ours.database.exclusive('one', async () => 'both'))).toBe('both');
});

test('guarantee 11: sql reads its own store under either name, and nothing of the other', async () => {
  for (const table of ['candidates', 'goldpan.candidates', '`goldpan`.candidates', '`team-b`.candidates']) {
    expect(await ask(ours, `SELECT trace_id FROM ${table} WHERE trace_id != 'goldpan.x'`)).toContainEqual({
      trace_id: 'team-b',
    });
    expect(await ask(ours, `DESCRIBE ${table}`)).toContainEqual({ name: 'trace', type: 'String' });
  }
  expect(await ask(ours, "SELECT 'it''s goldpan.x' AS s, 'goldpan' AS goldpan")).toEqual([
    { s: "it's goldpan.x", goldpan: 'goldpan' },
  ]);
  expect(await ask(ours, 'SHOW TABLES')).toEqual(await ask(theirs, 'SHOW TABLES'));

  for (const [store, table] of [
    [theirs, '`team-b`.tombstones'],
    [theirs, '`team-b_archive`.records'],
    [ours, '`team-b_archive`.records'],
    [ours, 'goldpan_archive.records'],
  ]) {
    for (const query of [`SELECT * FROM ${table}`, `SELECT 1 IN ${table}`]) {
      await expect(ask(store, query), query).rejects.toThrow('reads the evaluation store only');
    }
  }
});

test('guarantee 10: erasure and expiry in one reach its own disk, and leave the other alone', async () => {
  expect((await forget(ours, { user: 'u-1' })).counts).toMatchObject({ traces: 1, archive_records: 1 });
  expect(filesHolding(files, SAID['team-b'])).toEqual([]);
  expect(await expire(ours.database, Date.now() + 100 * 86_400_000)).toEqual([]);
  expect([await idsIn(ours), await idsIn(theirs)]).toEqual([[], ['goldpan', 'hers']]);
  const archived = ({ database }) => database.rows('SELECT count() AS n FROM goldpan_archive.records');
  expect([await archived(ours), await archived(theirs)]).toEqual([[{ n: 0 }], [{ n: 2 }]]);
});

test("a release's backup restores under another name, and a backup from there under the first", {
  tags: 'slow',
}, async () => {
  const folder = scratchFolder();
  unpackBundle(packagePath('test/releases/0.1.0.json.br'), folder);
  const { views } = JSON.parse(readFileSync(join(folder, 'as-written.json'), 'utf8'));
  const withKeys = () => {
    const dataFolder = scratchFolder();
    cpSync(join(folder, '.goldpan/keys'), join(dataFolder, 'keys'), { recursive: true });
    return dataFolder;
  };

  const moved = await installation('moved', withKeys());
  await restore(moved, join(folder, 'backup.jsonl.gz'));
  await backUp(moved, join(folder, 'again.gz'));
  const embedded = await freshStore(withKeys());
  await restore(embedded, join(folder, 'again.gz'));
  for (const store of [moved, embedded]) {
    for (const [view, written] of Object.entries(views)) {
      const rows = await ask(store, `SELECT ${Object.keys(written[0])} FROM ${view}`);
      expect(rows, view).toHaveLength(written.length);
      expect(rows, view).toEqual(expect.arrayContaining(written));
    }
  }
});

test('setup names the grants that a new name lacks', async () => {
  await expect(installation('team-c')).rejects.toThrow(/ON `team-c`\.\* TO.*`team-c_archive`.*`team-c_locks`/);
});

test.for(['a.b', 'a b', 'a`', 'goldpan_archive', 'x_LOCKS', 'system', 'default'])('the name %s is refused', (name) => {
  expect(() => openServer({ CLICKHOUSE_URL: server.address, CLICKHOUSE_PREFIX: name })).toThrow(UsageError);
});
