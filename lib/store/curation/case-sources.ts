// What the store knows of the traces that cases are cut from.
import type { TraceRecord } from '../../domain/trace.ts';
import { type Database, rowsForKeys } from '../connection/database.ts';

const HOLDOUT = 'toBool(trace_key IN (SELECT trace_key FROM goldpan.holdout_traces)) AS holdout';

interface SourceCandidate {
  readonly trace_key: string;
  readonly user_key: string;
  readonly trace_time: string;
  readonly stratum: string;
  readonly sampling_rule: string;
  readonly inclusion_probability: number;
  readonly filter_version: string;
  readonly holdout: boolean;
  readonly trace: TraceRecord;
}

/** By the id that the `candidates` view shows, or by trace key. */
export async function findCandidate(
  database: Database,
  shownId: string,
  traceKey: string,
): Promise<SourceCandidate | undefined> {
  const [row] = await database.rows<Omit<SourceCandidate, 'trace'> & { trace: string }>(
    `SELECT trace_key, user_key, timestamp AS trace_time, stratum, sampling_rule, inclusion_probability, filter_version,
       ${HOLDOUT}, trace
     FROM goldpan.traces FINAL
     WHERE sampled AND NOT expired AND trace_key IN (
       SELECT trace_key FROM goldpan.traces WHERE trace_key IN ({traceKey:String}, {shownId:String}) OR trace_id = {shownId:String}
     ) LIMIT 1`,
    { shownId, traceKey },
  );
  return row && { ...row, trace: JSON.parse(row.trace) };
}

interface SourceTrace {
  readonly trace_key: string;
  readonly trace_id: string;
  readonly user_key: string;
  readonly identity_keys: readonly string[];
  readonly input_keys: readonly number[];
  readonly message_count: number;
  readonly holdout: boolean;
  readonly contaminated_by: readonly string[];
  /** The text of each of the system's messages. */
  readonly answers: readonly string[];
}

/** The traces with these keys, or with these ids as the store shows them. */
export function findSourceTraces(database: Database, keysAndIds: readonly string[]): Promise<SourceTrace[]> {
  return rowsForKeys(
    database,
    `WITH wanted AS (
       SELECT trace_key FROM goldpan.traces WHERE trace_key IN {keys:Array(String)} OR trace_id IN {keys:Array(String)}
     )
     SELECT trace_key, trace_id, user_key, identity_keys, input_keys, message_count, ${HOLDOUT},
       sources AS contaminated_by,
       arrayMap(m -> m.content, arrayFilter(m -> m.role = 'assistant',
         JSONExtract(trace, 'messages', 'Array(Tuple(role String, content String))'))) AS answers
     FROM goldpan.traces FINAL
     LEFT ANY JOIN (SELECT trace_key, sources FROM goldpan.contamination FINAL WHERE trace_key IN wanted) AS marks
       USING trace_key
     WHERE trace_key IN wanted`,
    keysAndIds,
  );
}

/** In epoch milliseconds, under both the key and the id of each trace that has one of these. */
export async function findTraceTimes(database: Database, keysAndIds: readonly string[]): Promise<Map<string, number>> {
  const rows = await rowsForKeys<{ name: string; timestamp: string }>(
    database,
    `SELECT arrayJoin([trace_key, trace_id]) AS name, timestamp FROM goldpan.trace_facts
     WHERE trace_key IN {keys:Array(String)} OR trace_id IN {keys:Array(String)}`,
    keysAndIds,
  );
  return new Map(rows.map(({ name, timestamp }) => [name, Date.parse(timestamp)]));
}
