import { DAY_MS } from '../../domain/time.ts';
import type { Stratum } from '../../domain/trace.ts';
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

const TOPIC = "if(topic = '', found_topic, lowerUTF8(toString(topic)))";

export interface CaseFacts {
  readonly id: string;
  /** That of its trace, given or found. Empty if there is neither. */
  readonly topic: string;
  readonly failure_mode: string;
  readonly labelled_at: string;
  /** JSON. */
  readonly origin: string;
}

export function readyCaseFacts(database: Database): Promise<CaseFacts[]> {
  return database.rows(
    `SELECT case_id AS id, failure_mode, labelled_at, JSONExtractRaw(content, 'origin') AS origin, cut.subject AS topic
     FROM goldpan.cases AS c LEFT ANY JOIN (
       SELECT trace_key, ${TOPIC} AS subject
       FROM goldpan.trace_facts LEFT ANY JOIN goldpan.found_topics AS found USING trace_key
       WHERE trace_key IN (SELECT trace_key FROM goldpan.case_revisions)
     ) AS cut ON c.trace_key = cut.trace_key
     WHERE status = 'ready' ORDER BY id`,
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

// What the facts of every trace seen, kept or not, say about a period of production.

export interface Period {
  readonly from: string;
  readonly to: string;
  /** Empty for every agent. */
  readonly agents: readonly string[];
}

/** Takes a `Period` as its parameters. */
export const IN_PERIOD = `timestamp BETWEEN parseDateTime64BestEffort({from:String}) AND parseDateTime64BestEffort({to:String})
  AND (empty({agents:Array(String)}) OR has({agents:Array(String)}, agent))`;

/**
 * Ends at the newest trace, so that an old export has a recent period too.
 * A trace dated after its own arrival has a wrong clock, and cannot move the period away from all the others.
 */
export async function recentPeriod(
  database: Database,
  days: number,
  agents: readonly string[] = [],
): Promise<Period | undefined> {
  const [row] = await database.rows<{ to: string | null }>(
    `SELECT coalesce(maxOrNullIf(timestamp, timestamp <= arrived_at + INTERVAL 1 DAY), maxOrNull(timestamp)) AS to
     FROM goldpan.traces FINAL WHERE empty({agents:Array(String)}) OR has({agents:Array(String)}, agent)`,
    { agents },
  );
  if (!row?.to) return undefined;
  return { from: new Date(Math.max(0, Date.parse(row.to) - days * DAY_MS)).toISOString(), to: row.to, agents };
}

export interface RuleCounts {
  readonly stratum: Stratum;
  readonly rule: string;
  readonly intended: number;
  readonly seen: number;
  readonly kept: number;
}

export function ruleCounts(database: Database, period: Period): Promise<RuleCounts[]> {
  return database.rows(
    `SELECT stratum, sampling_rule AS rule, inclusion_probability AS intended, count() AS seen, countIf(sampled) AS kept
     FROM goldpan.traces FINAL WHERE ${IN_PERIOD} GROUP BY ALL ORDER BY rule, intended`,
    { ...period },
  );
}

/** The traces that have one value in one dimension. A trace has one value in each, but may have several tools. */
export interface MixRow {
  readonly dimension: string;
  readonly name: string;
  /** Whether they are in the stratum `success` or `unknown`. */
  readonly calm: boolean;
  readonly weight: number;
}

export const LENGTH_EDGES = [0, 50, 100, 200, 400, 800, 1600, 3200, 6400];
const VALUES_A_DIMENSION = 1000;

/**
 * Only candidates have a found topic. Each stands for the traces that were not kept, so it counts by the inverse of
 * its chance as well as by `weight`, which leaves 1.
 */
const mix = (weight: string, where: string): string => `
  SELECT value.1 AS dimension, value.2 AS name, toBool(stratum IN ('success', 'unknown')) AS calm,
    sum(if(dimension = 'topic' AND topic = '', toFloat64(sampled), toFloat64(${weight}))) AS weight
  FROM (SELECT * FROM goldpan.trace_facts LEFT ANY JOIN goldpan.found_topics AS found USING trace_key WHERE ${where})
  ARRAY JOIN arrayConcat(
    [('topic', ${TOPIC}), ('outcome', toString(stratum)),
     ('input_length', toString(roundDown(input_length, [${LENGTH_EDGES}])))],
    arrayMap(tool -> ('tool_use', toString(tool)), if(empty(tools), [''], tools))
  ) AS value
  GROUP BY dimension, name, calm ORDER BY weight DESC, name LIMIT ${VALUES_A_DIMENSION} BY dimension, calm`;

const SOURCES = `trace_key IN (SELECT trace_key FROM goldpan.case_revisions WHERE (case_id, revision) IN (
  SELECT case_id, revision FROM goldpan.dataset_cases WHERE dataset = {dataset:String} AND version = {version:UInt32}))`;

interface VersionName {
  readonly dataset: string;
  readonly version: number;
}

/** Of the traces that a version's cases were cut from, each counted once. */
export function versionMix(database: Database, { dataset, version }: VersionName): Promise<MixRow[]> {
  return database.rows(mix('1', SOURCES), { dataset, version });
}

export async function versionAgents(database: Database, { dataset, version }: VersionName): Promise<string[]> {
  const sql = `SELECT DISTINCT agent FROM goldpan.trace_facts WHERE ${SOURCES}`;
  return (await database.rows<{ agent: string }>(sql, { dataset, version })).map((row) => row.agent);
}

/** Each trace counts by its chance of being kept, which gives the mix that the sampling rule intends. */
export function intendedMix(database: Database, period: Period): Promise<MixRow[]> {
  return database.rows(mix('inclusion_probability', IN_PERIOD), { ...period });
}
