import type { Database } from '../connection/database.ts';
import { deleteWhereIn } from '../connection/mutate.ts';
import type { ArchivedPart } from './rows.ts';

export type RecordPointer = Pick<ArchivedPart, 'trace_key' | 'content_hash' | 'size'> & { readonly user_key: string };

const PAGE_ROWS = 50_000;

/** Every record of the archive, rejected ones included, a page at a time. `since` is in epoch milliseconds. */
export async function* archivePages(database: Database, since = 0): AsyncGenerator<RecordPointer[]> {
  let after = { key: '', hash: '' };
  for (;;) {
    const page = await database.rows<RecordPointer>(
      `SELECT trace_key, user_key, content_hash, size FROM goldpan_archive.records
       WHERE arrived_at >= {since:Int64}
         AND (trace_key > {key:String} OR (trace_key = {key:String} AND content_hash > {hash:String}))
       ORDER BY trace_key, content_hash LIMIT 1 BY trace_key, content_hash LIMIT ${PAGE_ROWS}`,
      { ...after, since: since * 1000 },
    );
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = { key: last.trace_key, hash: last.content_hash };
  }
}

/** Rejected records that belong to no trace, by their content hashes. */
export function deleteRejected(database: Database, hashes: readonly string[]): Promise<void> {
  return deleteWhereIn(database, 'goldpan_archive.records', 'concat(trace_key, content_hash)', hashes);
}
