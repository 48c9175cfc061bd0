/// <reference path="./fs-native-extensions.d.ts" />
import { existsSync } from 'node:fs';
import { mkdir, open, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { glob } from 'tinyglobby';
import { storeIsOnServer } from '../../config/environment.ts';
import { codeOf, DiskFullError, UsageError } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import { type Database, isDiskFull } from './database.ts';
import { openShared } from './socket.ts';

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

type Release = () => Promise<void>;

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

// What the folder holds.

const IGNORE_FILE = '.gitignore';

export function keysFolder(dataFolder: string): string {
  return process.env.GOLDPAN_KEYS || join(dataFolder, 'keys');
}

function engineFolder(dataFolder: string): string {
  return resolve(dataFolder, 'clickhouse');
}

/** Always true where the store is on a server. */
export function hasStore(dataFolder: string): boolean {
  return storeIsOnServer() || existsSync(engineFolder(dataFolder));
}

/** The `.gitignore` that Goldpan writes first does not count. */
export function isEmptyFolder(path: string): Promise<boolean> {
  return readdir(path).then(
    (names) => names.every((name) => name === IGNORE_FILE),
    () => false,
  );
}

export function folderFault(path: string, error: unknown): Error {
  if (isDiskFull(error)) return new DiskFullError();
  const cause = codeOf(error) === 'EEXIST' ? 'it is a file' : codeOf(error);
  return new UsageError(`Cannot use "${path}" as a data folder (${cause}).`);
}

/** A kill or a full disk can leave the first file in a folder empty. */
async function isUnused(path: string): Promise<boolean> {
  const names = await readdir(path);
  if (names.some((name) => name !== IGNORE_FILE)) return false;
  return names.length === 0 || (await stat(join(path, IGNORE_FILE))).size === 0;
}

/**
 * Makes a folder that only its owner can read and that git ignores.
 * One that already holds files is the user's own, and is left as it is.
 */
export async function makePrivateFolder(path: string): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    if (await isUnused(path)) await writeFile(join(path, IGNORE_FILE), '*\n');
  } catch (error) {
    throw folderFault(path, error);
  }
}

/**
 * On a full disk the engine leaves the definition of a new table empty, and then never starts again.
 * The migration was not recorded, so it runs once more.
 */
async function removeEmptyDefinitions(dataFolder: string): Promise<void> {
  const cwd = engineFolder(dataFolder);
  for (const name of await glob(['metadata/*.sql', 'store/*/*/*.sql'], { cwd })) {
    if ((await stat(join(cwd, name))).size === 0) await rm(join(cwd, name));
  }
}

/** Room for one batch. On a very small disk, a twentieth of it counts as enough. */
const LEAST_FREE_BYTES = 64 * MEGABYTE;

interface DiskSpace {
  readonly free: number;
  readonly isFull: boolean;
}

export async function diskSpace(database: Database): Promise<DiskSpace> {
  const [{ free, size } = { free: 0, size: 0 }] = await database.rows<{ free: number; size: number }>(
    'SELECT filesystemAvailable() AS free, filesystemCapacity() AS size',
  );
  return { free, isFull: free < Math.min(LEAST_FREE_BYTES, size / 20) };
}
