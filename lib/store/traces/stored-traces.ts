// Rows of `goldpan.traces` read back whole, to be audited or filtered again.
import type { StoredTrace } from '../../domain/flow.ts';
import type { Database } from '../connection/database.ts';
import { dropReplacedRows } from '../connection/old-parts.ts';
import { literal, rowPages } from '../connection/pages.ts';

export interface StoredSelection {
  readonly candidatesOnly?: boolean;
  readonly exceptVersion?: string | undefined;
  readonly traceKeys?: readonly string[];
}

export function storedTracePages(database: Database, selection: StoredSelection): AsyncGenerator<StoredTrace[]> {
  const { candidatesOnly, exceptVersion, traceKeys } = selection;
  const conditions = [
    'NOT expired',
    ...(candidatesOnly ? ['sampled'] : []),
    ...(exceptVersion === undefined ? [] : [`filter_version != ${literal(exceptVersion)}`]),
    ...(traceKeys ? [`trace_key IN (${['', ...traceKeys].map((key) => literal(key || '-')).join(', ')})`] : []),
  ];
  return rowPages(
    database,
    `SELECT * REPLACE (toUnixTimestamp64Micro(arrived_at) AS arrived_at) FROM goldpan.traces FINAL
     WHERE ${conditions.join(' AND ')}`,
  );
}

/** The key of the candidate that has this trace id, or this key. */
export async function findCandidateKey(database: Database, idOrKey: string): Promise<string | undefined> {
  const [row] = await database.rows<{ trace_key: string }>(
    'SELECT trace_key FROM goldpan.traces FINAL WHERE sampled AND NOT expired AND {id:String} IN (trace_id, trace_key)',
    { id: idOrKey },
  );
  return row?.trace_key;
}

/** Returns once no superseded revision keeps its text on disk. */
export function dropOldRevisions(database: Database): Promise<void> {
  return dropReplacedRows(database, 'goldpan.traces');
}
