import { DiskFullError } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import type { Database } from './database.ts';

/** Room for one batch. On a very small disk, a twentieth of it counts as enough. */
const LEAST_FREE_BYTES = 64 * MEGABYTE;

/** What the engine wants free before it rewrites a part, as a multiple of the part's size. */
const ROOM_TO_REWRITE = 1.1;

export interface DiskSpace {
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
