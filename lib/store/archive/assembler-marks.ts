import { type Database, insertRows } from '../connection/database.ts';

export interface AssemblerMark {
  readonly assembler: string;
  /** Epoch microseconds, or zero once nothing is open. */
  readonly open_since: number;
}

export function writeMarks(database: Database, marks: readonly AssemblerMark[]): Promise<void> {
  return insertRows(database, 'goldpan.assembler_marks', marks);
}

/** Marks with open traces that have not been renewed for so long, by the store's own clock. */
export function findAbandonedMarks(database: Database, seconds: number): Promise<AssemblerMark[]> {
  return database.rows(
    `SELECT assembler, open_since FROM goldpan.assembler_marks FINAL
     WHERE open_since > 0 AND renewed_at <= now64(6) - toIntervalSecond({seconds:UInt32})`,
    { seconds },
  );
}

/** Whether spans that arrived by this time, in epoch microseconds, may not have been passed on yet. */
export async function hasOpenTraces(database: Database, arrivedBy: number): Promise<boolean> {
  const sql = 'SELECT 1 FROM goldpan.assembler_marks FINAL WHERE open_since BETWEEN 1 AND {arrivedBy:Int64} LIMIT 1';
  return (await database.rows(sql, { arrivedBy })).length > 0;
}
