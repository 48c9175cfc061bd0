import { sumOf } from '../statistics/sum.ts';
import type { Database } from './connection/database.ts';

export interface Changes {
  /** Differs after any insert into these tables or any deletion from them. */
  readonly stamp: string;
  readonly rows: number;
}

/** Reads no data, so it is quick on a store of any size. */
export async function changesOf(database: Database, tables: readonly string[]): Promise<Changes> {
  const parts = await database.rows<{ table: string; change: number; rows: number }>(
    `SELECT table, max(greatest(max_block_number, data_version)) AS change, sum(rows) AS rows FROM system.parts
     WHERE database = 'goldpan' AND table IN {tables:Array(String)} AND active GROUP BY table ORDER BY table`,
    { tables },
  );
  return {
    stamp: parts.map(({ table, change }) => `${table} ${change}`).join(),
    rows: sumOf(parts, (part) => part.rows),
  };
}
