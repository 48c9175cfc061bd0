import { storeIsOnServer, usesKafka } from '../config/environment.ts';
import type { RetentionConfig } from '../config/pipeline.ts';
import { UsageError } from '../domain/errors.ts';
import { createIdentity, type Identity } from '../domain/identity.ts';
import { type Archive, createArchive } from './archive/archive.ts';
import { connectEmbedded, type EmbeddedOptions, keysFolder } from './connection/data-folder.ts';
import type { Database } from './connection/database.ts';
import { expire } from './erasure/expiry.ts';
import { type Keys, loadStoreKeys } from './keys.ts';
import { migrate, pendingMigrations } from './migrate.ts';
import { rememberSettings } from './state.ts';

export interface Store {
  readonly database: Database;
  readonly keys: Keys;
  readonly identity: Identity;
  readonly archive: Archive;
  close(): Promise<void>;
}

interface StoreOptions extends EmbeddedOptions {
  readonly retention?: RetentionConfig;
  readonly holdoutRate?: number | undefined;
  /** Lets this call migrate a server and make its keys, as `goldpan setup` does. An embedded store always does both. */
  readonly setUp?: boolean;
  /** Wraps the connection before its first use, so that every insert can be measured. */
  readonly wrap?: (database: Database) => Database;
  /** Gets the message of each housekeeping task that failed. By default it goes to standard error. */
  readonly warn?: (message: string) => void;
}

/** After this long the store opens, and housekeeping goes on beside its users. */
const HOUSEKEEPING_WAIT_MS = 5000;

function waitBriefly(work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HOUSEKEEPING_WAIT_MS);
    void work.then(() => resolve(clearTimeout(timer)));
  });
}

async function setUpStore(database: Database, dataFolder: string, onServer: boolean): Promise<Keys> {
  await migrate(database, { onServer });
  return loadStoreKeys(database, keysFolder(dataFolder), true);
}

async function checkStore(database: Database, dataFolder: string): Promise<Keys> {
  if ((await pendingMigrations(database)).length > 0) {
    throw new UsageError('The ClickHouse server is not set up for this release. Run `goldpan setup`.');
  }
  return loadStoreKeys(database, keysFolder(dataFolder), false);
}

/**
 * Opens the server that the environment names, or else the embedded store, which is made if need be.
 * It is up to date, its keys are checked, and housekeeping has been tried.
 */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { dataFolder, retention = {}, holdoutRate, setUp = false, wrap, warn = console.error } = options;
  const onServer = storeIsOnServer();
  const server = onServer ? (await import('./connection/server.ts')).openServer() : undefined;
  const connection = server ?? (await connectEmbedded(options));
  const database = wrap?.(connection) ?? connection;
  try {
    if (setUp) await server?.requireGrants();
    const keys =
      onServer && !setUp
        ? await checkStore(database, dataFolder)
        : await database.exclusive('setup', () => setUpStore(database, dataFolder, onServer));
    const periods = Object.entries(retention).map(([name, days]) => [`retention.${name}`, days]);
    await rememberSettings(database, { ...Object.fromEntries(periods), 'curation.holdout_rate': holdoutRate });
    let isClosed = false;
    const housekeeping = expire(database).then((failures) => {
      if (!isClosed) for (const failure of failures) warn(failure);
    });
    await waitBriefly(housekeeping);
    async function close(): Promise<void> {
      // A server finishes a deletion by itself. The embedded engine ends with this process, and would start it anew.
      if (!onServer) await housekeeping;
      isClosed = true;
      await database.close();
    }
    const identity = createIdentity(keys.identity);
    const archive = createArchive(database, keys, { keepsRecentSpans: !usesKafka() });
    return { database, keys, identity, archive, close };
  } catch (error) {
    await database.close();
    throw error;
  }
}
