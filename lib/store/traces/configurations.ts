import { canonicalJson } from '../../domain/json.ts';
import { type Database, insertRows } from '../connection/database.ts';

async function newest(database: Database): Promise<{ number: number; settings: string }> {
  const [row] = await database.rows<{ number: number; settings: string }>(
    'SELECT number, settings FROM goldpan.configurations ORDER BY number DESC, activated_at DESC LIMIT 1',
  );
  return row ?? { number: 0, settings: '' };
}

/** Gives these settings the next number, unless they are already the newest. They must hold no personal data. */
export async function activateConfiguration(database: Database, settings: unknown): Promise<void> {
  const current = await newest(database);
  const text = canonicalJson(settings);
  if (current.settings === text) return;
  await insertRows(database, 'goldpan.configurations', [{ number: current.number + 1, settings: text }]);
}

/**
 * Read for each batch, not once a process. While replicas change settings one by one, a replica that stamped its
 * own older number would lose late feedback to the rows of a newer one.
 */
export async function currentConfiguration(database: Database): Promise<number> {
  return (await newest(database)).number;
}

export async function isActiveConfiguration(database: Database, settings: unknown): Promise<boolean> {
  return (await newest(database)).settings === canonicalJson(settings);
}
