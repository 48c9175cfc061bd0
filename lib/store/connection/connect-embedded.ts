/// <reference path="./fs-native-extensions.d.ts" />
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { UsageError } from '../../domain/errors.ts';
import { engineFolder, folderFault, makePrivateFolder, removeEmptyDefinitions } from './data-folder.ts';
import type { Database } from './database.ts';
import { openShared } from './socket.ts';

export type Release = () => Promise<void>;

/**
 * Takes the data folder, unless another process holds it. The kernel frees the lock however its holder ends.
 * The engine has a lock of its own, but reports a clash on standard error, and to its caller like any other failure.
 */
async function tryLockFolder(dataFolder: string): Promise<Release | undefined> {
  const file = await open(join(engineFolder(dataFolder), 'goldpan.lock'), 'a', 0o600).catch((error: unknown) => {
    throw folderFault(dataFolder, error);
  });
  if (tryLock(file.fd)) return () => file.close();
  await file.close();
  return undefined;
}

export interface EmbeddedOptions {
  readonly dataFolder: string;
  /** Holds the data folder, and lets other commands reach the store through this process. */
  readonly share?: boolean;
  /** Called once, if another command holds the folder for more than a moment. */
  readonly onWait?: () => void;
}

const RETRY_EVERY_MS = 100;
const QUIET_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 15_000;

async function startEngine({ dataFolder, share }: EmbeddedOptions, release: Release): Promise<Database> {
  try {
    await removeEmptyDefinitions(dataFolder);
    // Loading the engine takes a third of a second, which commands that need no store do not pay.
    const { openEmbedded } = await import('./embedded.ts');
    const engine = await openEmbedded(engineFolder(dataFolder));
    const database = { ...engine, close: () => engine.close().finally(release) };
    return share ? await (await import('./socket.ts')).shareDatabase(database, dataFolder) : database;
  } catch (error) {
    await release();
    throw error;
  }
}

/** Undefined while the folder is held by a process that does not share it, or does not yet. */
async function tryConnect(options: EmbeddedOptions): Promise<Database | undefined> {
  const { dataFolder, share } = options;
  const shared = await openShared(dataFolder);
  if (shared && !share) return shared;
  if (shared) {
    await shared.close();
    throw new UsageError(
      `Another \`goldpan serve\` holds ${dataFolder}. Stop it, or choose another folder with --data.`,
    );
  }
  for (const folder of [dataFolder, engineFolder(dataFolder), join(dataFolder, 'keys')])
    await makePrivateFolder(folder);
  const release = await tryLockFolder(dataFolder);
  return release && startEngine(options, release);
}

/** The store in a data folder: through the `serve` that holds it, or else in this process once the folder is free. */
export async function connectEmbedded(options: EmbeddedOptions): Promise<Database> {
  const started = performance.now();
  let { onWait } = options;
  while (true) {
    const database = await tryConnect(options);
    if (database) return database;
    const waited = performance.now() - started;
    if (waited >= LONGEST_WAIT_MS) {
      throw new UsageError(
        `Another goldpan command is using ${options.dataFolder}. Try again when it ends, ` +
          'or keep `goldpan serve` running, which lets commands share the folder.',
      );
    }
    if (waited >= QUIET_WAIT_MS) {
      onWait?.();
      onWait = undefined;
    }
    await sleep(RETRY_EVERY_MS);
  }
}
