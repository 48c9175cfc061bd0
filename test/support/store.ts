import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { storeIsOnServer } from '../../lib/config/environment.ts';
import { toConfig } from '../../lib/config/schema.ts';
import { createDropList } from '../../lib/formats/files/drop-list.ts';
import { createPartSealer } from '../../lib/store/archive/parts.ts';
import { connectEmbedded } from '../../lib/store/connection/data-folder.ts';
import { prepareUserQuery } from '../../lib/store/connection/user-query.ts';
import { migrate } from '../../lib/store/migrate.ts';
import { openStore } from '../../lib/store/open.ts';
import { readPart } from '../../pipeline/cluster/unpack.ts';
import { startPipeline } from '../../pipeline/embedded/runner.ts';
import { afterFile } from './cleanup.ts';
import { scratchFolder } from './cli.ts';

let current;

/** chdb binds one data folder to a process, so the store of one test must close before the next opens. */
export async function closeStore() {
  await current?.close();
  current = undefined;
}

let migrated;

/** Copying an empty engine folder is quicker than running the migrations. It has no keys, so each store makes its own. */
async function migratedFolder() {
  const folder = scratchFolder();
  if (storeIsOnServer()) return folder;
  if (!migrated) {
    migrated = mkdtempSync(join(tmpdir(), 'goldpan-migrated-'));
    const database = await connectEmbedded({ dataFolder: migrated });
    await migrate(database).finally(database.close);
  }
  cpSync(migrated, folder, { recursive: true, verbatimSymlinks: true });
  return folder;
}

/** Closes when the test ends. */
export async function freshStore(dataFolder = undefined, options = {}) {
  await closeStore();
  current = await openStore({ dataFolder: dataFolder ?? (await migratedFolder()), ...options });
  onTestFinished(closeStore);
  return current;
}

/** For `beforeAll`. Closes when the file ends. */
export async function sharedStore() {
  await closeStore();
  current = await openStore({ dataFolder: await migratedFolder() });
  afterFile(closeStore);
  return current;
}

/** The real stages in this process. Each call of the result sends one batch, and gives every stage's outcomes. */
export async function pipelineOn(store, settings = {}, { successRate, advise } = {}) {
  let outcomes = {};
  const pipeline = await startPipeline({
    config: { ...toConfig(settings), successRate },
    advise,
    store,
    observe: (report) => {
      outcomes[report.stage] = report.outcomes;
    },
  });
  return async (records) => {
    outcomes = {};
    const { drop, sealing } = await pipeline.readSettings();
    const read = (record) =>
      readPart({ holds: 'record', payload: Buffer.from(JSON.stringify(record)) }, createDropList(drop));
    const seal = createPartSealer(sealing);
    await pipeline.send(
      records.map((record) => ({ origin: 'test', value: record.kind === 'revisit' ? record : seal(read(record)) })),
    );
    return outcomes;
  };
}

/** What `goldpan sql` prints. `otherwise` is the format of a query that names none. */
export async function* runUserQuery(database, given, otherwise) {
  const query = await prepareUserQuery(database, given);
  yield* query.run(query.format ?? otherwise);
}
