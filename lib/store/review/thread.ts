import type { Stratum } from '../../domain/trace.ts';
import type { Database } from '../connection/database.ts';

export interface SessionRow {
  readonly trace_key: string;
  readonly timestamp: string;
  readonly stratum: Stratum;
  /** It is a candidate, so its text is stored. */
  readonly is_kept: boolean;
}

/** The traces of this trace's conversation in order of time, up to `reach` on each side of it. */
export async function sessionAround(database: Database, key: string, reach: number): Promise<SessionRow[]> {
  const [own] = await database.rows<{ session_key: string }>(
    'SELECT session_key FROM goldpan.traces FINAL WHERE trace_key = {key:String}',
    { key },
  );
  if (!own?.session_key) return [];
  return database.rows(
    `SELECT trace_key, timestamp, stratum, is_kept FROM (
       SELECT trace_key, timestamp, stratum, toBool(sampled AND NOT expired) AS is_kept,
         toInt64(row_number() OVER (ORDER BY timestamp, message_count, arrived_at)) AS place
       FROM goldpan.traces FINAL
       WHERE trace_key IN (SELECT trace_key FROM goldpan.traces WHERE session_key = {session_key:String})
         AND session_key = {session_key:String}
     )
     QUALIFY abs(place - maxIf(place, trace_key = {key:String}) OVER ()) <= {reach:UInt32}
     ORDER BY place`,
    { key, reach, ...own },
  );
}

/** Each candidate's JSON, unless it is longer than `maxBytes`. */
export async function candidateTexts(
  database: Database,
  keys: readonly string[],
  maxBytes: number,
): Promise<Map<string, string>> {
  const rows = await database.rows<{ trace_key: string; trace: string }>(
    `SELECT trace_key, trace FROM goldpan.traces FINAL PREWHERE trace_key IN {keys:Array(String)}
     WHERE length(trace) BETWEEN 1 AND {maxBytes:UInt32}`,
    { keys, maxBytes },
  );
  return new Map(rows.map(({ trace_key, trace }) => [trace_key, trace]));
}
