import type { Database } from '../connection/database.ts';

export interface FunnelCounts {
  readonly seen: number;
  readonly sampled: number;
  readonly clusters: number;
  readonly uncovered: number;
  readonly labelled: number;
  readonly failures: number;
  readonly frozen: number;
}

/** The review index must have been built. */
export async function funnelCounts(database: Database): Promise<FunnelCounts> {
  const [counts] = await database.rows<FunnelCounts>(
    `SELECT * FROM (SELECT count() AS seen, countIf(t.sampled) AS sampled FROM goldpan.traces AS t FINAL) AS traces,
       (SELECT uniqExact(cluster) AS clusters, uniqExactIf(cluster, NOT matches_case) AS uncovered
        FROM goldpan.review_index) AS candidates,
       (SELECT count() AS labelled, countIf(verdict = 'failure') AS failures FROM goldpan.labels) AS labels,
       (SELECT uniqExact(case_id) AS frozen FROM goldpan.dataset_cases WHERE NOT erased
          AND (dataset, version) IN (SELECT dataset, max(version) FROM goldpan.versions GROUP BY dataset)) AS versions`,
  );
  return counts as FunnelCounts;
}

export interface CaseFacts {
  readonly id: string;
  readonly failure_mode: string;
  readonly labelled_at: string;
  /** JSON. */
  readonly origin: string;
}

export function readyCaseFacts(database: Database): Promise<CaseFacts[]> {
  return database.rows(
    `SELECT case_id AS id, failure_mode, labelled_at, JSONExtractRaw(content, 'origin') AS origin
     FROM goldpan.cases WHERE status = 'ready' ORDER BY id`,
  );
}

export interface FilterDay {
  /** Of arrival, as YYYY-MM-DD. */
  readonly day: string;
  readonly candidates: number;
  readonly candidates_with_hits: number;
  /** Values replaced, by category. */
  readonly hits: Readonly<Record<string, number>>;
}

/** The last days on which candidates arrived, oldest first. */
export async function filterDays(database: Database, days: number): Promise<FilterDay[]> {
  const rows = await database.rows<FilterDay>(
    `SELECT toString(toDate(arrived_at)) AS day, count() AS candidates, countIf(notEmpty(privacy_hits)) AS candidates_with_hits,
       CAST(sumMap(CAST(privacy_hits.category, 'Array(String)'), privacy_hits.count), 'Map(String, UInt64)') AS hits
     FROM goldpan.traces FINAL WHERE sampled GROUP BY day ORDER BY day DESC LIMIT {days:UInt32}`,
    { days },
  );
  return rows.reverse();
}
