// The `candidates` view costs three passes over every trace seen, which is too slow for a page.
// So the engine keeps its small columns in memory, in the order of review. Labels and claims are joined afresh.

import { STRATA } from '../../domain/strata.ts';
import { sumOf } from '../../statistics/sum.ts';
import { type Changes, changesOf } from '../changes.ts';
import type { Database } from '../connection/database.ts';

export interface Facet {
  readonly value: string;
  readonly candidates: number;
}

export interface IndexSummary {
  readonly candidates: number;
  /** Of all candidates' text. */
  readonly bytes: number;
  /** The commonest values of each filter. */
  readonly facets: Readonly<Record<'agents' | 'strata' | 'topics' | 'tools', readonly Facet[]>>;
}

const FACET_VALUES = 200;

/** The place of a stratum in `STRATA`, from 1, or 0 for none. */
export const mildnessOf = (column: string): string => `indexOf([${STRATA.map((one) => `'${one}'`)}], ${column})`;

/** A holdout that a case would cover is an entry apart, so that the label behind that case does not hide it. */
const MEMBERS = `
  SELECT trace_key, trace_id, timestamp, arrived_at, agent, topic, stratum, inclusion_probability, tools, user_turns,
    message_count, response_key, covered_by, contaminated_by, holdout,
    trace_key IN (SELECT trace_key FROM goldpan.covered_traces) AS matches_case,
    cityHash64(trace_key) AS id,
    cityHash64(if(cluster_id = '', trace_key, cluster_id)) AS cluster,
    cityHash64(cluster, holdout AND matches_case) AS entry,
    ${mildnessOf('stratum')} AS mildness
  FROM goldpan.candidates`;

export function indexChanges(database: Database): Promise<Changes> {
  return changesOf(database, ['traces', 'contamination', 'case_revisions']);
}

/** A restart of a ClickHouse server empties the index. */
export async function indexIsEmpty(database: Database): Promise<boolean> {
  return (await database.rows('SELECT 1 FROM goldpan.review_index LIMIT 1')).length === 0;
}

async function facet(database: Database, value: string): Promise<Facet[]> {
  return database.rows(`SELECT ${value} AS value, count() AS candidates FROM goldpan.review_index
    GROUP BY value HAVING value != '' ORDER BY candidates DESC, value LIMIT ${FACET_VALUES}`);
}

/** Clusters go by how many of their candidates show a sign of trouble, then by the worst sign, then by size. */
export async function buildIndex(database: Database): Promise<IndexSummary> {
  await database.command(`
    CREATE OR REPLACE TABLE goldpan.review_index ENGINE = Memory AS
    SELECT * EXCEPT (worst, first, arrived_at), toUInt32(row_number() OVER (
      ORDER BY troubled DESC, worst, size DESC, first, entry, mildness, holdout, notEmpty(contaminated_by), arrived_at, id
    )) AS place
    FROM (
      SELECT *, count() OVER same AS size, round(sum(1 / inclusion_probability) OVER same) AS estimated_traces,
        countIf(stratum NOT IN ('success', 'unknown')) OVER same AS troubled,
        countIf(stratum NOT IN ('success', 'unknown')) OVER (PARTITION BY entry, response_key) AS troubled_alike,
        min(mildness) OVER same AS worst, min(arrived_at) OVER same AS first
      FROM (${MEMBERS}) WINDOW same AS (PARTITION BY entry)
    )`);
  const facets = {
    agents: await facet(database, 'agent'),
    strata: await facet(database, 'stratum'),
    topics: await facet(database, 'topic'),
    tools: await facet(database, 'arrayJoin(tools)'),
  };
  const [{ bytes } = { bytes: 0 }] = await database.rows<{ bytes: number }>(
    `SELECT sum(data_uncompressed_bytes) AS bytes FROM system.parts
     WHERE database = 'goldpan' AND table = 'traces' AND active`,
  );
  return { candidates: sumOf(facets.strata, ({ candidates }) => candidates), bytes, facets };
}
