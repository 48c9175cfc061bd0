import { canonicalJson } from '../domain/json.ts';
import { type Database, insertRows } from './connection/database.ts';

export async function readState(database: Database): Promise<Map<string, string>> {
  const rows = await database.rows<{ name: string; value: string }>('SELECT name, value FROM goldpan.state FINAL');
  return new Map(rows.map(({ name, value }) => [name, value]));
}

/** The values are written together or not at all. */
export async function writeState(database: Database, values: Readonly<Record<string, string>>): Promise<void> {
  const rows = Object.entries(values).map(([name, value]) => ({ name, value }));
  await insertRows(database, 'goldpan.state', rows);
}

/** Keeps the settings that were given, so that a command that is run without the config file changes nothing. */
export async function rememberSettings(
  database: Database,
  settings: Readonly<Record<string, number | undefined>>,
): Promise<void> {
  const given = Object.entries(settings).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, `${value}`] as const],
  );
  if (given.length === 0) return;
  const state = await readState(database);
  await writeState(database, Object.fromEntries(given.filter(([name, value]) => state.get(name) !== value)));
}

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

const RULES = 'replay.rules';
const NEXT_ARRIVAL = 'replay.next_arrival';

/** The first time of arrival that has not been replayed under these rules. */
export async function readReplayMark(database: Database, rules: string): Promise<number> {
  const state = await readState(database);
  return state.get(RULES) === rules ? Number(state.get(NEXT_ARRIVAL)) : 0;
}

export async function writeReplayMark(database: Database, rules: string, nextArrival: number): Promise<void> {
  await writeState(database, { [RULES]: rules, [NEXT_ARRIVAL]: String(nextArrival) });
}
