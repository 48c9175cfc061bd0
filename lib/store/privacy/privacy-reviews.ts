import { type Database, insertRows } from '../connection/database.ts';

export interface Review {
  readonly sample_id: string;
  readonly trace_key: string;
  readonly drawn_at: string;
  readonly filter_version: string;
  readonly verdict: '' | 'clean' | 'leak';
  readonly reviewer: string;
  readonly reviewed_at: string | null;
}

export interface SampledCandidate extends Review {
  readonly trace_id: string;
  /** Whether a missed value has been flagged in it. */
  readonly flagged: boolean;
}

export function insertReviews(database: Database, reviews: readonly Review[]): Promise<void> {
  const rows = reviews.map(({ sample_id, trace_key, drawn_at, filter_version, verdict, reviewer, reviewed_at }) => {
    return { sample_id, trace_key, drawn_at, filter_version, verdict, reviewer, reviewed_at };
  });
  return insertRows(database, 'goldpan.privacy_reviews', rows);
}

/** The newest sample, without candidates that have since expired or been erased. */
export function newestSample(database: Database): Promise<SampledCandidate[]> {
  return database.rows(
    `SELECT sample_id, r.trace_key AS trace_key, drawn_at, filter_version, verdict, reviewer, reviewed_at, trace_id,
       toBool(r.trace_key IN (SELECT trace_key FROM goldpan.privacy_flags)) AS flagged
     FROM goldpan.privacy_reviews AS r FINAL
     JOIN (
       SELECT trace_key, trace_id FROM goldpan.traces FINAL
       WHERE sampled AND NOT expired AND trace_key IN (SELECT trace_key FROM goldpan.privacy_reviews)
     ) AS t ON r.trace_key = t.trace_key
     WHERE sample_id = (SELECT argMax(sample_id, drawn_at) FROM goldpan.privacy_reviews)
     ORDER BY trace_key`,
  );
}

/** A uniform draw, from the candidates of one filter version as far as those reach. */
export async function drawTraceKeys(database: Database, filterVersion: string, size: number): Promise<string[]> {
  const rows = await database.rows<{ trace_key: string }>(
    `SELECT trace_key FROM goldpan.traces FINAL WHERE sampled AND NOT expired
     ORDER BY filter_version != {filterVersion:String}, rand() LIMIT {size:UInt32}`,
    { filterVersion, size },
  );
  return rows.map((row) => row.trace_key);
}
