// Lists candidates one by one, whatever their state. It reads the review index, which the caller must have built.

import type { Verdict } from '../../domain/review.ts';
import type { Stratum } from '../../domain/trace.ts';
import type { Database } from '../connection/database.ts';
import { matching, NOT_ERASED, OPENING_LENGTH, type TextSearch } from './queue.ts';

/** An empty value leaves its filter out. */
export interface CandidateSearch extends TextSearch {
  readonly stratum: Stratum | '';
  readonly signal: string;
  readonly topic: string;
  readonly pattern: string;
  readonly agent: string;
  readonly model: string;
  readonly prompt_version: string;
  readonly session: string;
  readonly label: Verdict | 'unlabelled' | 'labelled' | '';
  readonly failure_mode: string;
  /** Both are inclusive. */
  readonly from: string;
  readonly to: string;
  readonly sort: 'newest' | 'oldest' | 'risk';
  readonly offset: number;
  readonly limit: number;
}

const labelled = (where: string): string => `id IN (SELECT cityHash64(trace_key) FROM goldpan.labels WHERE ${where})`;

function labelCondition(label: CandidateSearch['label']): string {
  if (label === 'unlabelled') return `NOT ${labelled('1')}`;
  return label && labelled(label === 'labelled' ? '1' : 'verdict = {label:String}');
}

function conditions(search: CandidateSearch): string {
  return [
    NOT_ERASED,
    search.stratum && 'stratum = {stratum:String}',
    search.signal && 'has(signals, {signal:String})',
    search.topic && 'topic = {topic:String}',
    search.pattern && 'pattern_id = {pattern:String}',
    search.agent && 'agent = {agent:String}',
    search.model && 'model = {model:String}',
    search.prompt_version && 'prompt_version = {prompt_version:String}',
    search.session && 'session_key = {session:String}',
    labelCondition(search.label),
    search.failure_mode && labelled('failure_mode = {failure_mode:String}'),
    search.from && 'timestamp >= parseDateTime64BestEffort({from:String})',
    search.to && 'timestamp <= parseDateTime64BestEffort({to:String})',
    search.words.length > 0 && matching(search),
  ]
    .filter(Boolean)
    .join(' AND ');
}

/** Each ends in the id, so that pages never overlap. */
const ORDERS = { newest: 'timestamp DESC, id', oldest: 'timestamp, id', risk: 'risk DESC, timestamp DESC, id' };

export async function searchKeys(
  database: Database,
  search: CandidateSearch,
): Promise<{ total: number; trace_keys: string[] }> {
  const page = await database.rows<{ trace_key: string; total: number }>(
    `SELECT trace_key, count() OVER () AS total FROM goldpan.review_index WHERE ${conditions(search)}
     ORDER BY ${ORDERS[search.sort]} LIMIT ${search.limit} OFFSET ${search.offset}`,
    { ...search },
  );
  // A page past the end has no row to carry the total.
  const { total = 0 } = page[0] ?? (search.offset > 0 ? await searchKeys(database, { ...search, offset: 0 }) : {});
  return { total, trace_keys: page.map((row) => row.trace_key) };
}

export interface CandidateRow {
  readonly trace_key: string;
  readonly trace_id: string;
  readonly timestamp: string;
  readonly agent: string;
  readonly topic: string;
  readonly model: string;
  readonly prompt_version: string;
  readonly stratum: Stratum;
  readonly signals: readonly string[];
  readonly risk: number;
  readonly pattern_id: string;
  readonly session_key: string;
  readonly covered_by: string;
  readonly holdout: boolean;
  readonly opening: string;
  readonly verdict: Verdict | '';
  readonly failure_mode: string;
  /** Of the label, and 0 before the first. */
  readonly revision: number;
}

/** In the order of the keys. The user's words are read from the traces, so erased or expired text is never shown. */
export async function candidateRows(database: Database, keys: readonly string[]): Promise<CandidateRow[]> {
  if (keys.length === 0) return [];
  return database.rows(
    `SELECT i.trace_key AS trace_key, t.trace_id AS trace_id, timestamp, agent, topic, model, prompt_version, stratum,
       signals, risk, pattern_id, session_key, covered_by, holdout, opening, verdict, failure_mode, revision
     FROM (SELECT * FROM goldpan.review_index WHERE trace_key IN {keys:Array(String)}) AS i
     JOIN (
       SELECT trace_key, trace_id, leftUTF8(request_text, ${OPENING_LENGTH}) AS opening
       FROM goldpan.traces FINAL PREWHERE trace_key IN {keys:Array(String)} WHERE sampled AND NOT expired
     ) AS t ON t.trace_key = i.trace_key
     LEFT JOIN (
       SELECT trace_key, verdict, failure_mode, revision FROM goldpan.label_revisions
       WHERE trace_key IN {keys:Array(String)} ORDER BY revision DESC, labelled_at DESC LIMIT 1 BY trace_key
     ) AS l ON l.trace_key = i.trace_key
     ORDER BY indexOf({keys:Array(String)}, i.trace_key)`,
    { keys },
  );
}

/** The index of the message by which a candidate belongs to its pattern, or -1. */
export async function failingMessage(database: Database, key: string): Promise<number> {
  const [row] = await database.rows<{ message: number }>(
    "SELECT message FROM goldpan.pattern_members FINAL WHERE trace_key = {key:String} AND pattern_id != ''",
    { key },
  );
  return row?.message ?? -1;
}
