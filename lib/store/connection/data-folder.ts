import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { storeIsOnServer } from '../../config/environment.ts';
import { codeOf, DiskFullError, UsageError } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import type { Database } from './database.ts';
import { isDiskFull } from './errors.ts';

const IGNORE_FILE = '.gitignore';

export function keysFolder(dataFolder: string): string {
  return process.env.GOLDPAN_KEYS || join(dataFolder, 'keys');
}

export function engineFolder(dataFolder: string): string {
  return resolve(dataFolder, 'clickhouse');
}

/** A server counts as a store. */
export function hasStore(dataFolder: string): boolean {
  return storeIsOnServer() || existsSync(engineFolder(dataFolder));
}

/** But for the file that Goldpan writes first. */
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
export async function removeEmptyDefinitions(dataFolder: string): Promise<void> {
  const cwd = engineFolder(dataFolder);
  for (const name of await glob(['metadata/*.sql', 'store/*/*/*.sql'], { cwd })) {
    if ((await stat(join(cwd, name))).size === 0) await rm(join(cwd, name));
  }
}

/** Room for one batch. On a very small disk, a twentieth of it counts as enough. */
const LEAST_FREE_BYTES = 64 * MEGABYTE;

/** What the engine wants free before it rewrites a part, as a multiple of the part's size. */
const ROOM_TO_REWRITE = 1.1;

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

/** Without this room the engine neither runs a mutation nor fails it, and its caller would wait for ever. */
export async function requireRoomToRewrite(database: Database, table: string): Promise<void> {
  const [{ free, largest } = { free: 0, largest: 0 }] = await database.rows<{ free: number; largest: number }>(
    `SELECT filesystemAvailable() AS free, max(bytes_on_disk) AS largest FROM system.parts
     WHERE active AND disk_name = 'default' AND concat(database, '.', table) = {table:String}`,
    { table },
  );
  const needed = largest * ROOM_TO_REWRITE;
  if (free >= needed) return;
  throw new DiskFullError(
    `Deleting from ${table} needs ${Math.ceil(needed / MEGABYTE)} MB free on the disk that holds the store. Free some space and try again.`,
  );
}
