import { type Database, literal, rowPages, rowsForKeys } from '../connection/database.ts';
import { deleteWhereIn } from '../connection/mutate.ts';
import { readState, writeState } from '../state.ts';
import { writeResults } from './enrichment.ts';

export const REQUESTS = 'goldpan.requests';
const MEMBERS = 'goldpan.topic_members';

export interface StoredRequest {
  /** Equal for candidates that ask in the same words. */
  readonly hash: string;
  readonly asked: string;
  readonly context: string;
  readonly embedding: string;
  /** The topic that it has had so far, or 0. */
  readonly topic_id: number;
  /** Whether it keeps that topic. One that is new, or was placed by another model, does not. */
  readonly settled: boolean;
}

/** With no model to judge by, any earlier placing stands. */
const requestsWithTopics = (version: string): string => `(
  SELECT r.*, r.request_hash AS hash, m.topic_id AS topic_id, m.version AS placed_by,
    toBool(m.version != '' AND startsWith(m.version, ${literal(version)})) AS settled
  FROM ${REQUESTS} AS r FINAL
  LEFT ANY JOIN (SELECT trace_key, request_hash, version, topic_id FROM ${MEMBERS} FINAL) AS m
    ON r.trace_key = m.trace_key AND r.request_hash = m.request_hash)`;

export async function hasCandidates(database: Database): Promise<boolean> {
  return (await database.rows('SELECT 1 FROM goldpan.traces WHERE sampled AND NOT expired LIMIT 1')).length > 0;
}

export interface RequestCounts {
  readonly candidates: number;
  readonly settled: number;
  /** Those that have a topic. */
  readonly placed: number;
  /** Those of them whose version goes beyond the given one, as a model's does beyond that of words alone. */
  readonly placed_by_a_model: number;
  readonly distinct_requests: number;
}

export async function countRequests(database: Database, version: string): Promise<RequestCounts> {
  const [counts] = await database.rows<RequestCounts>(
    `SELECT count() AS candidates, countIf(r.settled) AS settled, countIf(topic_id != 0) AS placed,
       countIf(topic_id != 0 AND r.settled AND placed_by != ${literal(version)}) AS placed_by_a_model,
       uniqExact(hash) AS distinct_requests
     FROM ${requestsWithTopics(version)} AS r`,
  );
  return counts as RequestCounts;
}

export interface SampledRequest extends StoredRequest {
  /** The candidates that ask this. */
  readonly copies: number;
  /** Whether it is in the older half of its topic. */
  readonly anchor: boolean;
}

const MOST_OF_EACH_TOPIC = 8;
const SHARE_OF_TOPICS = 0.4;
const SHARE_OF_NEWEST = 0.3;

/**
 * Distinct requests: a few of each topic, then the newest, then others at random. The choice and its order depend on
 * the traces alone, so two stores with the same traces find the same topics.
 */
export function sampleRequests(
  database: Database,
  version: string,
  size: number,
  topics: number,
): Promise<SampledRequest[]> {
  const ofEachTopic = Math.min(MOST_OF_EACH_TOPIC, Math.ceil((size * SHARE_OF_TOPICS) / topics));
  const chosen = `
    SELECT trace_key, hash, topic AS topic_id, stays AS settled, copies, toBool(topic != 0 AND age <= 0.5) AS anchor
    FROM (
      SELECT *,
        row_number() OVER (PARTITION BY topic ORDER BY hash) AS turn,
        (row_number() OVER (PARTITION BY topic ORDER BY first_seen, hash) - 0.5) / count() OVER (PARTITION BY topic) AS age,
        row_number() OVER (ORDER BY stays, first_seen DESC, hash) AS recency
      FROM (
        SELECT hash, min(trace_key) AS trace_key, count() AS copies, min(timestamp) AS first_seen,
          argMax(topic_id, (settled, topic_id)) AS topic, max(settled) AS stays
        FROM ${requestsWithTopics(version)} WHERE asked != '' GROUP BY hash
      )
      ORDER BY topic != 0 AND turn <= ${ofEachTopic} DESC, recency <= ${size * SHARE_OF_NEWEST} DESC, hash
      LIMIT ${size}
    )`;
  return database.rows(
    `SELECT toString(chosen.hash) AS hash, asked, context, embedding, topic_id, settled, copies, anchor
     FROM ${REQUESTS} AS r FINAL INNER JOIN (${chosen}) AS chosen USING trace_key ORDER BY chosen.hash`,
  );
}

export interface CandidateRequest extends StoredRequest {
  readonly trace_key: string;
  readonly user_key: string;
  readonly configuration: number;
  readonly parts: number;
  readonly content_hash: string;
}

export function requestPages(
  database: Database,
  version: string,
  which: 'all' | 'unsettled',
): AsyncGenerator<CandidateRequest[]> {
  return rowPages(
    database,
    `SELECT trace_key, user_key, configuration, parts, content_hash, toString(r.hash) AS hash, asked, context, embedding,
       topic_id, settled
     FROM ${requestsWithTopics(version)} AS r ${which === 'all' ? '' : 'WHERE NOT settled'}`,
  );
}

export interface Placing {
  readonly topic_id: number;
  readonly name_words: readonly string[];
}

export async function writeMembers(
  database: Database,
  version: string,
  members: readonly (CandidateRequest & Placing)[],
): Promise<void> {
  const rows = members.map(({ hash, asked, context, embedding, settled, ...member }) => ({
    ...member,
    request_hash: hash,
    version,
  }));
  await writeResults(database, MEMBERS, rows);
  // A flag or expiry that took a request meanwhile has been through this table already.
  const orphans = await rowsForKeys<{ trace_key: string }>(
    database,
    `SELECT DISTINCT trace_key FROM ${MEMBERS} WHERE trace_key IN {keys:Array(String)}
       AND trace_key NOT IN (SELECT trace_key FROM ${REQUESTS} WHERE trace_key IN {keys:Array(String)})`,
    rows.map((row) => row.trace_key),
  );
  await deleteWhereIn(
    database,
    MEMBERS,
    'trace_key',
    orphans.map((row) => row.trace_key),
  );
}

export interface TopicName {
  readonly topic_id: number;
  /** One that no member says any more is empty. */
  readonly words: readonly string[];
}

export function topicNames(database: Database): Promise<TopicName[]> {
  return database.rows('SELECT topic_id, words FROM goldpan.topics ORDER BY topic_id');
}

export interface TopicSummary {
  readonly id: number;
  readonly name: string;
  readonly candidates: number;
  /** In production: each candidate counts by the inverse of its chance of being kept. */
  readonly estimated_traces: number;
}

/** The commonest first. */
export function listTopics(database: Database): Promise<TopicSummary[]> {
  return database.rows(
    `SELECT topic_id AS id, any(found_topic) AS name, count() AS candidates,
       round(sum(1 / if(inclusion_probability > 0, inclusion_probability, 1))) AS estimated_traces
     FROM goldpan.traces AS t FINAL INNER JOIN goldpan.found_topics AS found USING trace_key
     WHERE sampled AND NOT expired GROUP BY id ORDER BY estimated_traces DESC, id`,
  );
}

/** The candidates that no topic fits, and those that no model has read. */
export async function countLeftOut(database: Database): Promise<{ without_topic: number; without_embedding: number }> {
  const [counts] = await database.rows<{ without_topic: number; without_embedding: number }>(
    `SELECT countIf(trace_key NOT IN (SELECT trace_key FROM goldpan.found_topics)) AS without_topic,
       countIf(asked != '' AND embedding = '') AS without_embedding
     FROM ${REQUESTS} FINAL
     WHERE trace_key IN (SELECT trace_key FROM goldpan.traces FINAL WHERE sampled AND NOT expired)`,
  );
  return counts ?? { without_topic: 0, without_embedding: 0 };
}

export interface TopicState {
  /** The last model that was named for this store. */
  readonly model?: string | undefined;
  /** The highest id given so far. No id is given twice. */
  readonly lastId: number;
  /** The distinct requests that the store had when all of them were last grouped. 0 until that has ended. */
  readonly grouped: number;
}

export async function readTopicState(database: Database): Promise<TopicState> {
  return { lastId: 0, grouped: 0, ...JSON.parse((await readState(database)).get('topics') ?? '{}') };
}

export async function changeTopicState(database: Database, change: Partial<TopicState>): Promise<void> {
  const before = await readTopicState(database);
  const after = JSON.stringify({ ...before, ...change });
  if (after !== JSON.stringify(before)) await writeState(database, { topics: after });
}
