import { resolve } from 'node:path';
import { type Database, insertRows } from '../connection/database.ts';

export type CopyKind = 'case_file' | 'export' | 'run_file' | 'backup';

export interface Copy {
  readonly kind: CopyKind;
  readonly path: string;
  /** What the file holds. A backup names neither, since it holds everything. */
  readonly case_id?: string;
  readonly trace_key?: string;
}

/** Call for every file that Goldpan writes or reads a case from, so that erasure can list it. */
export async function recordCopies(database: Database, copies: readonly Copy[]): Promise<void> {
  const rows = copies.map(({ kind, path, case_id = '', trace_key = '' }) => ({
    kind,
    path: resolve(path),
    case_id,
    trace_key,
  }));
  await insertRows(database, 'goldpan.copies', rows);
}

/** The known files that hold something erased. Ask before the sweep, which forgets them. */
export function copiesOfErased(database: Database): Promise<Copy[]> {
  return database.rows(
    `SELECT DISTINCT kind, path FROM goldpan.copies
     WHERE case_id IN (SELECT case_id FROM goldpan.erased_cases) OR trace_key IN (SELECT key FROM goldpan.tombstones)
       OR kind = 'backup'
     ORDER BY kind, path`,
  );
}

export async function knownCaseFiles(database: Database): Promise<string[]> {
  const sql = "SELECT DISTINCT path FROM goldpan.copies WHERE kind = 'case_file' ORDER BY path";
  return (await database.rows<{ path: string }>(sql)).map((row) => row.path);
}
