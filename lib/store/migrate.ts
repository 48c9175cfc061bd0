import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { UsageError } from '../domain/errors.ts';
import { packagePath } from '../domain/package.ts';
import { type Database, insertRows } from './connection/database.ts';

interface Step {
  readonly name: string;
  readonly sql: string;
}

const VIEWS = 'views-';

const namesIn = async (...path: string[]): Promise<string[]> =>
  (await readdir(packagePath('schemas/clickhouse', ...path))).filter((name) => /^\d/.test(name)).sort();

/** The statements of a folder's numbered files, in order. */
async function sqlIn(...path: string[]): Promise<string> {
  const read = (name: string): Promise<string> => readFile(packagePath('schemas/clickhouse', ...path, name), 'utf8');
  return (await Promise.all((await namesIn(...path)).map(read))).join('\n');
}

/** Each folder of migrations runs once. Views hold no data, so they are made again whenever their text changes. */
async function readSteps(): Promise<Step[]> {
  const names = await namesIn('migrations');
  const migrations = await Promise.all(names.map(async (name) => ({ name, sql: await sqlIn('migrations', name) })));
  const sql = await sqlIn('views');
  return [...migrations, { name: VIEWS + createHash('sha256').update(sql).digest('hex').slice(0, 16), sql }];
}

async function appliedSteps(database: Database): Promise<string[]> {
  const [table] = await database.rows<{ result: number }>('EXISTS TABLE goldpan.migrations');
  if (!table?.result) return [];
  const rows = await database.rows<{ name: string }>('SELECT name FROM goldpan.migrations ORDER BY applied_at');
  return rows.map((row) => row.name);
}

/** The steps that this store lacks. Refuses a store that a later release has changed. */
export async function pendingMigrations(database: Database): Promise<Step[]> {
  const [steps, applied] = await Promise.all([readSteps(), appliedSteps(database)]);
  const numbered = applied.filter((name) => !name.startsWith(VIEWS));
  const unknown = numbered.find((name) => !steps.some((step) => step.name === name));
  if (unknown)
    throw new UsageError(`This store comes from a newer Goldpan (migration ${unknown}). Upgrade to open it.`);
  const current = new Set([...numbered, applied.findLast((name) => name.startsWith(VIEWS))]);
  return steps.filter((step) => !current.has(step.name));
}

/**
 * A step is recorded after its last statement, so every statement must be safe to repeat after a kill.
 * A server takes one statement at a time. The embedded engine takes a whole step, which leaves this thread free.
 */
export async function migrate(database: Database, { onServer = false } = {}): Promise<void> {
  for (const { name, sql } of await pendingMigrations(database)) {
    for (const statement of onServer ? sql.split(/;\s*$/m) : [sql]) {
      if (statement.trim()) await database.command(statement);
    }
    await insertRows(database, 'goldpan.migrations', [{ name }]);
  }
}
