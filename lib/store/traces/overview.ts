// What the Overview counts. Every query goes by the traces' own times.

import { FAILING_STRATA } from '../../domain/trace.ts';
import { type Database, literal } from '../connection/database.ts';
import { RETAINED } from '../patterns/counts.ts';
import { LABEL_STILL_HOLDS } from '../review/queue.ts';
import { IN_PERIOD, type Period } from './health.ts';

export interface Scope extends Period {
  /** `low_confidence` comes before `suspect`, so that stratum holds suspects too: those of at least this risk. */
  readonly suspect_risk: number;
}

export interface Buckets {
  /** Epoch milliseconds at which the first bucket starts. */
  readonly start: number;
  readonly step_ms: number;
}

const BUCKET = 'intDiv(toUnixTimestamp64Milli(timestamp) - {start:Int64}, {step_ms:Int64})';

/**
 * Every trace of the period, kept or not, with `failed` and `suspected`, of which at most one is true. A reviewer's
 * verdict overrules the trace's own outcome, but `fine` does not hold once the trace has changed. A model's verdict
 * can only make a trace suspect.
 */
const JUDGED_TRACES = `
  SELECT t.trace_key AS trace_key, timestamp, topic, inclusion_probability,
    l.verdict = 'fine' AND ${LABEL_STILL_HOLDS} AS cleared,
    l.verdict = 'failure' OR NOT cleared AND stratum IN (${FAILING_STRATA.map(literal)}) AS failed,
    NOT failed AND NOT cleared AND (
      stratum = 'suspect' OR stratum = 'low_confidence' AND outcome != 'success' AND risk >= {suspect_risk:Float64}
        OR t.trace_key IN (SELECT trace_key FROM goldpan.model_labels WHERE verdict = 'fail')
    ) AS suspected
  FROM goldpan.traces AS t FINAL LEFT JOIN goldpan.labels AS l ON l.trace_key = t.trace_key
  WHERE ${IN_PERIOD}`;

/**
 * The time of the period's first trace, and the number since. It leaves out the time whose candidates have expired, and
 * the few traces that are over twice as old as 99% of the rest, which would squeeze all others into one bucket.
 */
export async function trafficOf(database: Database, period: Period): Promise<{ first: string; traces: number }> {
  const [row] = await database.rows<{ first: string | null; traces: number }>(
    `WITH dateDiff('millisecond', timestamp, parseDateTime64BestEffort({to:String})) AS age
     SELECT minOrNull(timestamp) AS first, count() AS traces FROM ${RETAINED} AND ${IN_PERIOD}
       AND age <= 2 * (SELECT quantileExact(0.99)(age) FROM ${RETAINED} AND ${IN_PERIOD})`,
    { ...period },
  );
  return { first: row?.first ?? period.from, traces: row?.traces ?? 0 };
}

export interface FailureCounts {
  readonly traces: number;
  readonly failures: number;
  readonly suspects: number;
}

export function failuresByBucket(
  database: Database,
  period: Scope,
  buckets: Buckets,
): Promise<(FailureCounts & { bucket: number })[]> {
  return database.rows(
    `SELECT ${BUCKET} AS bucket, count() AS traces, countIf(failed) AS failures, countIf(suspected) AS suspects
     FROM (${JUDGED_TRACES}) GROUP BY bucket`,
    { ...period, ...buckets },
  );
}

export interface VersionUse {
  readonly agent: string;
  readonly field: 'prompt_version' | 'model';
  readonly value: string;
  readonly bucket: number;
  readonly traces: number;
  /** The time of the first of those traces. */
  readonly first: string;
}

/** A store whose prompt version differs with each trace has no end of them. */
const MOST_VERSIONS = 300;

/** Oldest first. */
export function versionUses(database: Database, period: Period, buckets: Buckets): Promise<VersionUse[]> {
  return database.rows(
    `SELECT agent, field, value, use.1 AS bucket, use.2 AS traces, use.3 AS first FROM (
       SELECT agent, field, value, groupArray((bucket, traces, first)) AS uses FROM (
         SELECT agent, field, value, ${BUCKET} AS bucket, count() AS traces, min(timestamp) AS first
         FROM goldpan.traces FINAL
         ARRAY JOIN ['prompt_version', 'model'] AS field, [toString(prompt_version), toString(model)] AS value
         WHERE ${IN_PERIOD} AND value != '' GROUP BY agent, field, value, bucket
       ) GROUP BY agent, field, value ORDER BY sum(traces) DESC, agent, field, value LIMIT ${MOST_VERSIONS}
     ) ARRAY JOIN uses AS use ORDER BY first, value`,
    { ...period, ...buckets },
  );
}

export interface TopicCounts extends FailureCounts {
  readonly name: string;
  /** The traces that were counted. Where there are fewer than `traces`, the other figures are estimates. */
  readonly counted: number;
  /** How many traces each sampled one stands for, where the topic's traces may have been sampled out. Otherwise 1. */
  readonly sample_weight: number;
}

/**
 * The most failures first. A trace that names its topic counts once, kept or not. A found topic is known only for
 * candidates, so each of those counts for all the traces that it was sampled from. Needs the review index.
 */
export function failuresByTopic(database: Database, period: Scope, limit: number): Promise<TopicCounts[]> {
  return database.rows(
    `WITH if(t.topic != '', 1, 1 / inclusion_probability) AS weight, (
       SELECT avgOrNull(1 / inclusion_probability) FROM goldpan.traces FINAL
       WHERE ${IN_PERIOD} AND topic = '' AND NOT sampled AND inclusion_probability > 0
     ) AS weight_of_unseen
     SELECT if(t.topic != '', t.topic, found.topic) AS name, count() AS counted,
       if(countIf(t.topic = '') > 0, coalesce(weight_of_unseen, 1), 1) AS sample_weight,
       sum(weight) AS traces, sumIf(weight, failed) AS failures, sumIf(weight, suspected) AS suspects
     FROM (${JUDGED_TRACES}) AS t
     LEFT JOIN (SELECT id, topic FROM goldpan.review_index) AS found ON found.id = cityHash64(t.trace_key)
     WHERE name != '' GROUP BY name ORDER BY failures + suspects DESC, traces DESC, name LIMIT {limit:UInt32}`,
    { ...period, limit },
  );
}

export interface ModeCounts {
  readonly mode: string;
  readonly bucket: number;
  readonly candidates: number;
  readonly estimated_traces: number;
  /** Candidates whose own label names the mode. */
  readonly labelled: number;
}

/**
 * A candidate has the failure mode of its own label. Failing that, it has the one that a person gave its pattern,
 * unless its label says that it did not fail. Needs the review index.
 */
export function failuresByMode(
  database: Database,
  period: Period,
  buckets: Buckets,
  modeOfPattern: ReadonlyMap<string, string>,
): Promise<ModeCounts[]> {
  return database.rows(
    `WITH l.verdict = 'failure' AND l.failure_mode != '' AS has_own
     SELECT multiIf(has_own, l.failure_mode, l.verdict IN ('fine', 'dismissed'), '',
         {modes:Array(String)}[indexOf({patterns:Array(String)}, pattern_id)]) AS mode,
       ${BUCKET} AS bucket, count() AS candidates, sum(1 / inclusion_probability) AS estimated_traces,
       countIf(has_own) AS labelled
     FROM goldpan.review_index AS i LEFT JOIN goldpan.labels AS l ON l.trace_key = i.trace_key
     WHERE ${IN_PERIOD} AND mode != '' GROUP BY mode, bucket`,
    { ...period, ...buckets, patterns: [...modeOfPattern.keys()], modes: [...modeOfPattern.values()] },
  );
}
