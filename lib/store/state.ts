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
