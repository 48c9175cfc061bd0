import type { Decision, PartKind, Revision } from '../../domain/flow.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import { type Database, insertRows, rowsForKeys } from '../connection/database.ts';
import { deleteWhereIn } from '../connection/mutate.ts';
import { countOrphanSessionFeedback } from './sessions.ts';

/** Times of arrival in epoch microseconds: `from` is inside and `to` is not. */
export interface ArrivalRange {
  readonly from: number;
  readonly to: number;
}

const PAGE_ROWS = 20_000;
const BATCH_TRACES = 2000;
const BATCH_BYTES = 16 * MEGABYTE;

/** The keys of the traces with a part of these kinds in the range, each once, in batches that fit in memory. */
export async function* scanTraceKeys(
  database: Database,
  range: ArrivalRange,
  kinds: readonly PartKind[],
): AsyncGenerator<string[]> {
  let batch: string[] = [];
  let [after, bytes] = ['', 0];
  for (let more = true; more; ) {
    const rows = await database.rows<{ trace_key: string; size: number }>(
      `SELECT trace_key, size FROM goldpan_archive.records
       WHERE trace_key > {after:String} AND kind IN {kinds:Array(String)}
         AND arrived_at >= {from:Int64} AND arrived_at < {to:Int64}
       ORDER BY trace_key LIMIT ${PAGE_ROWS}`,
      { after, kinds, ...range },
    );
    more = rows.length === PAGE_ROWS;
    for (const { trace_key, size } of rows) {
      if (trace_key !== after && (batch.length >= BATCH_TRACES || bytes >= BATCH_BYTES)) {
        yield batch;
        [batch, bytes] = [[], 0];
      }
      if (trace_key !== after) batch.push(trace_key);
      after = trace_key;
      bytes += size;
    }
  }
  if (batch.length > 0) yield batch;
}

/** Zero for an empty archive. */
export async function latestArrival(database: Database): Promise<number> {
  const [row] = await database.rows<{ latest: number }>(
    'SELECT max(arrived_at) AS latest FROM goldpan_archive.records',
  );
  return row?.latest ?? 0;
}

/** Feedback in the archive whose trace has not come. */
export async function countOrphanFeedback(database: Database): Promise<number> {
  const [row] = await database.rows<{ orphans: number }>(
    `WITH feedback AS (SELECT trace_key, content_hash FROM goldpan_archive.records WHERE kind IN ('feedback', 'scores'))
     SELECT uniqExact(trace_key, content_hash) AS orphans FROM feedback
     WHERE trace_key NOT IN (SELECT trace_key FROM goldpan.traces WHERE trace_key IN (SELECT trace_key FROM feedback))`,
  );
  return (row?.orphans ?? 0) + (await countOrphanSessionFeedback(database));
}

export interface StoredDecision extends Omit<Decision, 'revision'>, Omit<Revision, 'content_hash'> {
  readonly sampled: boolean;
  readonly expired: boolean;
  readonly filter_version: string;
  /** Filtered. */
  readonly agent: string;
}

/** What the store holds now for those of these traces that it has seen. */
export async function findDecisions(
  database: Database,
  traceKeys: readonly string[],
): Promise<Map<string, StoredDecision>> {
  // Most keys are new, and finding that out without FINAL reads one column.
  const seen = await rowsForKeys<{ trace_key: string }>(
    database,
    `SELECT DISTINCT trace_key FROM goldpan.traces WHERE trace_key IN {keys:Array(String)}`,
    traceKeys,
  );
  const rows = await rowsForKeys<StoredDecision>(
    database,
    `SELECT trace_key, user_key, session_key, configuration, parts, session_parts,
       toUnixTimestamp64Micro(arrived_at) AS arrived_at, stratum,
       sampling_rule, inclusion_probability, sampled, expired, filter_version, agent
     FROM goldpan.traces FINAL WHERE trace_key IN {keys:Array(String)}`,
    seen.map((row) => row.trace_key),
  );
  return new Map(rows.map((row) => [row.trace_key, row]));
}

/** Those of these traces that people have worked on: they have a label, a draft, a case or a place in a draw. */
export async function findCurated(database: Database, traceKeys: readonly string[]): Promise<Set<string>> {
  const rows = await rowsForKeys<{ trace_key: string }>(
    database,
    `SELECT DISTINCT trace_key FROM (
       SELECT trace_key FROM goldpan.labels UNION ALL SELECT trace_key FROM goldpan.case_revisions
       UNION ALL SELECT trace_key FROM goldpan.review_drafts FINAL WHERE content != ''
       UNION ALL SELECT trace_key FROM goldpan.review_draw_items
     ) WHERE trace_key IN {keys:Array(String)}`,
    traceKeys,
  );
  return new Set(rows.map((row) => row.trace_key));
}

/** The configuration and the filter that every row should have. */
export type Current = Pick<StoredDecision, 'configuration' | 'filter_version'>;

/** Rows that a replay would bring up to date, and rows under an older filter whose raw data has left the archive. */
export async function countOutdated(
  database: Database,
  { configuration, filter_version }: Current,
): Promise<{ archived: number; unarchived: number }> {
  const [row] = await database.rows<{ archived: number; unarchived: number }>(
    `SELECT countIf(held) AS archived, countIf(NOT held AND filter_version != {filter_version:String}) AS unarchived
     FROM (
       SELECT filter_version, trace_key IN (SELECT trace_key FROM goldpan_archive.records WHERE kind != 'rejected') AS held
       FROM goldpan.traces FINAL
       WHERE NOT expired AND (configuration != {configuration:UInt32} OR filter_version != {filter_version:String})
     )`,
    { configuration, filter_version },
  );
  return row ?? { archived: 0, unarchived: 0 };
}

/** Deletes whatever the archive holds under these keys. A mutation is costly, so it first looks whether there is any. */
export async function deleteArrivals(database: Database, traceKeys: readonly string[]): Promise<void> {
  const held = await rowsForKeys<{ trace_key: string }>(
    database,
    'SELECT DISTINCT trace_key FROM goldpan_archive.records WHERE trace_key IN {keys:Array(String)}',
    traceKeys,
  );
  await deleteWhereIn(
    database,
    'goldpan_archive.records',
    'trace_key',
    held.map((row) => row.trace_key),
  );
}

/** How far back the open traces of one span buffer go. Its table has the released name `assembler_marks`. */
interface CheckpointRow {
  readonly assembler: string;
  /** Epoch microseconds, or zero once nothing is open. */
  readonly open_since: number;
}

export function writeCheckpoints(database: Database, checkpoints: readonly CheckpointRow[]): Promise<void> {
  return insertRows(database, 'goldpan.assembler_marks', checkpoints);
}

/** Checkpoints that have open traces and were not renewed for `seconds`, by the store's own clock. */
export function findAbandonedCheckpoints(database: Database, seconds: number): Promise<CheckpointRow[]> {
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
