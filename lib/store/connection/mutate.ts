import type { Database } from './database.ts';
import { requireRoomToRewrite } from './disk.ts';
import { literal } from './pages.ts';

/** Keeps a statement under a server's limit of 256 kB. */
const VALUES_A_STATEMENT = 3000;

/** A mutation rewrites the parts that hold the rows. `DELETE FROM` would only mask them. */
export async function mutate(database: Database, table: string, change: string): Promise<void> {
  await requireRoomToRewrite(database, table);
  await database.command(`ALTER TABLE ${table} ${change} SETTINGS allow_nondeterministic_mutations = 1`);
}

/** For hashes only: a mutation's text stays on disk. */
export async function deleteWhereIn(
  database: Database,
  table: string,
  expression: string,
  hashes: readonly string[],
): Promise<void> {
  for (let start = 0; start < hashes.length; start += VALUES_A_STATEMENT) {
    const list = hashes.slice(start, start + VALUES_A_STATEMENT).map(literal);
    await mutate(database, table, `DELETE WHERE ${expression} IN (${list.join(', ')})`);
  }
}
