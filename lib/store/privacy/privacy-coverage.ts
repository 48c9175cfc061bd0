import type { Database } from '../connection/database.ts';

/** One field on one day of arrival. */
export interface FieldDay {
  readonly field: string;
  /** YYYY-MM-DD */
  readonly day: string;
  readonly candidates: number;
  readonly scanned: number;
  readonly candidates_with_hits: number;
}

export interface FieldHits {
  readonly field: string;
  readonly category: string;
  readonly hits: number;
}

export function fieldDays(database: Database): Promise<FieldDay[]> {
  return database.rows(
    `SELECT field, toString(toDate(arrived_at)) AS day, count() AS candidates, sum(values) AS scanned,
       countIf(has(privacy_hits.field, field)) AS candidates_with_hits
     FROM goldpan.traces FINAL
     ARRAY JOIN mapKeys(privacy_scanned) AS field, mapValues(privacy_scanned) AS values
     WHERE sampled GROUP BY field, day ORDER BY field, day`,
  );
}

export function fieldHits(database: Database): Promise<FieldHits[]> {
  return database.rows(
    `SELECT hit.field AS field, hit.category AS category, sum(hit.count) AS hits
     FROM goldpan.traces FINAL ARRAY JOIN privacy_hits AS hit
     WHERE sampled GROUP BY field, category ORDER BY field, hits DESC, category`,
  );
}
