// What a pattern's members have in common, and the members themselves.
import type { Stratum } from '../../domain/trace.ts';
import type { Database } from '../connection/database.ts';
import type { Basis } from './members.ts';

export interface Description {
  readonly id: string;
  readonly basis: Basis;
  readonly signal: string;
  readonly tool: string;
  readonly title: string;
  readonly by_topic: boolean;
  readonly traces: number;
  /** Those that are members only through a reviewer's or the judge's verdict. */
  readonly by_verdict: number;
  readonly estimated: number;
  /** Of that estimate, from sampling. */
  readonly variance: number;
  readonly first_seen: string;
  readonly last_seen: string;
  /** The commonest first. */
  readonly topics: readonly { readonly topic: string; readonly traces: number }[];
  /** The commonest among the members' labels, or empty. */
  readonly reviewer_mode: string;
  readonly judge_mode: string;
  /** The time of the resolution after which it came back, or 0. */
  readonly returned_after: number;
}

const TOPICS_SHOWN = 5;

const MEMBERS = `(
  SELECT t.trace_key AS trace_key, pattern_id, message, by_verdict,
    trace_id, timestamp, arrived_at, agent, model, prompt_version, stratum, cluster_id,
    1 / inclusion_probability AS weight, if(t.topic = '', found_topic, t.topic) AS subject
  FROM (
    SELECT trace_key, trace_id, timestamp, arrived_at, agent, model, prompt_version, stratum, cluster_id, topic,
      inclusion_probability
    FROM goldpan.traces FINAL WHERE sampled AND NOT expired AND trace_key NOT IN (SELECT key FROM goldpan.tombstones)
  ) AS t
  JOIN goldpan.trace_patterns AS m ON m.trace_key = t.trace_key
  LEFT ANY JOIN goldpan.found_topics AS found ON found.trace_key = t.trace_key)`;

/** The values of a column that are not empty, each with its count, the commonest first. */
function ranked(column: string): string {
  const counted = `sumMap([toString(${column})], [toUInt64(1)])`;
  return `arraySort(one -> (-toInt64(one.2), one.1), arrayFilter(one -> one.1 != '', arrayZip(${counted}.1, ${counted}.2)))`;
}

export function describePatterns(database: Database): Promise<Description[]> {
  return database.rows(
    `SELECT id, basis, signal, tool, title, by_topic, totals.* EXCEPT (id) FROM (
       SELECT members.pattern_id AS id, count() AS traces, countIf(members.by_verdict) AS by_verdict,
         sum(weight) AS estimated, sum(weight * (weight - 1)) AS variance,
         min(timestamp) AS first_seen, max(timestamp) AS last_seen,
         CAST(arraySlice(${ranked('subject')}, 1, ${TOPICS_SHOWN}) AS Array(Tuple(topic String, traces UInt64))) AS topics,
         ${ranked('label.failure_mode')}[1].1 AS reviewer_mode, ${ranked('judge.failure_mode')}[1].1 AS judge_mode,
         maxIf(resolved_at, toUnixTimestamp64Milli(arrived_at) >= resolved_at
           AND toUnixTimestamp64Milli(timestamp) > resolved_after) AS returned_after
       FROM ${MEMBERS} AS members
       LEFT ANY JOIN (SELECT trace_key, failure_mode FROM goldpan.labels WHERE verdict = 'failure') AS label
         ON label.trace_key = members.trace_key
       LEFT ANY JOIN (SELECT trace_key, failure_mode FROM goldpan.model_labels WHERE verdict = 'fail') AS judge
         ON judge.trace_key = members.trace_key
       LEFT ANY JOIN (SELECT * FROM goldpan.pattern_edits FINAL WHERE state = 'resolved') AS edit
         ON edit.pattern_id = members.pattern_id
       GROUP BY id
     ) AS totals JOIN (
       SELECT pattern_id AS id, basis, signal, tool, title, by_topic, own_id = pattern_id AS is_own FROM goldpan.trace_patterns
       WHERE trace_key NOT IN (SELECT key FROM goldpan.tombstones)
       GROUP BY ALL ORDER BY is_own DESC, count() DESC, length(title), title LIMIT 1 BY id
     ) AS commonest USING id`,
  );
}

export interface Member {
  readonly trace_key: string;
  readonly trace_id: string;
  readonly timestamp: string;
  readonly agent: string;
  readonly model: string;
  readonly prompt_version: string;
  /** Its own, or else the one that was found. */
  readonly topic: string;
  readonly stratum: Stratum;
  readonly cluster_id: string;
  /** The index of the message that shows the failure, or -1. */
  readonly message: number;
  /** It can be labelled, but never become a case. */
  readonly holdout: boolean;
  /** A reviewer's, or empty. */
  readonly verdict: string;
}

/** The newest of each request first, and then their repeats. */
export function variedMembers(database: Database, id: string, limit: number): Promise<Member[]> {
  return database.rows(
    `SELECT members.trace_key AS trace_key, members.trace_id AS trace_id, timestamp, agent, model, prompt_version,
       subject AS topic, stratum, cluster_id, message, verdict,
       toBool(members.trace_key IN (SELECT trace_key FROM goldpan.holdout_traces)) AS holdout
     FROM ${MEMBERS} AS members LEFT ANY JOIN goldpan.labels AS label ON label.trace_key = members.trace_key
     WHERE pattern_id = {id:String}
     ORDER BY row_number() OVER (PARTITION BY cluster_id, subject, prompt_version ORDER BY timestamp DESC, trace_id),
       timestamp DESC, trace_id
     LIMIT ${limit}`,
    { id },
  );
}

const TEXTS = { opening: 'leftUTF8(request_text, 300)', whole: 'trace' };

/** By trace key: the user's first words, or the whole trace as JSON. */
export async function textsOf(
  database: Database,
  part: keyof typeof TEXTS,
  keys: readonly string[],
): Promise<Map<string, string>> {
  const rows = await database.rows<{ trace_key: string; text: string }>(
    `SELECT trace_key, ${TEXTS[part]} AS text FROM goldpan.traces FINAL PREWHERE trace_key IN {keys:Array(String)}
     WHERE sampled AND NOT expired`,
    { keys },
  );
  return new Map(rows.map(({ trace_key, text }) => [trace_key, text]));
}
