import { type Database, rowsForKeys } from '../connection/database.ts';

export interface CandidateQuery {
  readonly pattern?: string | undefined;
  readonly agent?: string | undefined;
  readonly stratum?: string | undefined;
  readonly signal?: string | undefined;
  readonly search?: string | undefined;
  readonly limit: number;
  readonly offset: number;
}

export interface ListedCandidate {
  readonly trace_id: string;
  readonly timestamp: string;
  readonly agent: string;
  readonly stratum: string;
  readonly risk: number;
  readonly signals: readonly string[];
  readonly pattern_id: string;
  readonly covered_by: string;
  readonly opening: string;
}

const CONDITIONS = {
  pattern: 'pattern_id = {pattern:String}',
  agent: 'agent = {agent:String}',
  stratum: 'stratum = {stratum:String}',
  signal: 'has(signals, {signal:String})',
  search: `trace_key IN (SELECT trace_key FROM goldpan.traces FINAL
    WHERE positionCaseInsensitiveUTF8(trace, {search:String}) > 0)`,
} as const;

/** Outside the holdout. `total` counts all pages, and is 0 past the last. */
export async function riskiestCandidates(
  database: Database,
  query: CandidateQuery,
): Promise<{ candidates: ListedCandidate[]; total: number }> {
  const given = Object.entries(CONDITIONS).filter(([filter]) => query[filter as keyof typeof CONDITIONS]);
  const rows = await database.rows<Omit<ListedCandidate, 'opening'> & { trace_key: string; total: number }>(
    `SELECT trace_key, trace_id, timestamp, agent, stratum, round(risk, 3) AS risk, signals, pattern_id, covered_by,
       count() OVER () AS total
     FROM goldpan.candidates WHERE ${['NOT holdout', ...given.map(([, condition]) => condition)].join(' AND ')}
     ORDER BY risk DESC, timestamp DESC, trace_key LIMIT {limit:UInt32} OFFSET {offset:UInt32}`,
    { ...query },
  );
  const texts = await rowsForKeys<{ trace_key: string; opening: string }>(
    database,
    `SELECT trace_key, leftUTF8(request_text, 200) AS opening FROM goldpan.traces FINAL
     WHERE trace_key IN {keys:Array(String)}`,
    rows.map((row) => row.trace_key),
  );
  const openings = new Map(texts.map(({ trace_key, opening }) => [trace_key, opening]));
  const candidates = rows.map(({ trace_key, total: _total, ...row }) => ({
    ...row,
    opening: openings.get(trace_key) ?? '',
  }));
  return { candidates, total: rows[0]?.total ?? 0 };
}
