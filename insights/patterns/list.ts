// The ranked list of patterns. What takes a pass over the store is kept until the store changes.
import { groupBy } from '../../lib/domain/collections.ts';
import { zScore } from '../../lib/statistics/intervals.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { changesOf, type Derived, derived } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { readCounts } from '../../lib/store/patterns/counts.ts';
import { type Description, describePatterns } from '../../lib/store/patterns/describe.ts';
import { guardingCases, type PatternEdit, readEdits, readTitles } from '../../lib/store/patterns/edits.ts';
import { FAILURE_TABLES } from '../../lib/store/patterns/members.ts';
import { type Movement, movements } from './movement.ts';
import type { Pattern, PatternList, PatternState } from './types.ts';

interface Summary {
  /** The largest first. */
  readonly descriptions: readonly Description[];
  readonly period_ms: number;
  movementOf(description: Description): Movement;
}

/** The largest patterns' movements are worked out with the summary, and the others' when they are asked for. */
const KEPT_MOVEMENTS = 200;

async function summarise(database: Database): Promise<Summary> {
  const [descriptions, counts] = await Promise.all([describePatterns(database), readCounts(database)]);
  descriptions.sort((a, b) => b.estimated - a.estimated || a.id.localeCompare(b.id));
  const movementOfId = movements(counts);
  const compute = ({ id, by_verdict, traces }: Description): Movement => movementOfId(id, by_verdict > traces / 2);
  const kept = new Map(descriptions.slice(0, KEPT_MOVEMENTS).map((one) => [one.id, compute(one)]));
  return { descriptions, period_ms: counts.period_ms, movementOf: (one) => kept.get(one.id) ?? compute(one) };
}

const summaries = new WeakMap<Database, { urgent: string; summary: Derived<Summary> }>();

/** After an erasure, a flag or a merge, the last summary must not be shown while the next is made. */
async function summaryOf(database: Database, edits: readonly PatternEdit[]): Promise<Derived<Summary>> {
  const merges = edits.flatMap(({ pattern_id, merged_into }) => (merged_into ? [pattern_id, merged_into] : []));
  const urgent = `${(await changesOf(database, ['tombstones', 'privacy_flags'])).stamp} ${merges}`;
  const known = summaries.get(database);
  if (known?.urgent === urgent) return known.summary;
  const summary = derived(
    () => changesOf(database, [...FAILURE_TABLES, 'pattern_members', 'pattern_edits']),
    () => summarise(database),
  );
  summaries.set(database, { urgent, summary });
  return summary;
}

/** The traces that were kept are certain. Those that they stand for get the score interval of a Poisson count. */
export function estimateInterval({
  traces,
  estimated,
  variance,
}: Pick<Description, 'traces' | 'estimated' | 'variance'>) {
  const unseen = estimated - traces;
  if (unseen < 1e-9) return { low: traces, high: traces };
  const [z, weight] = [zScore(), variance / unseen];
  const centre = unseen + (weight * z * z) / 2;
  const reach = z * Math.sqrt(variance + (weight * z) ** 2 / 4);
  return { low: Math.floor(traces + centre - reach), high: Math.ceil(traces + centre + reach) };
}

function ownTitle({ title, by_topic, topics, basis }: Description): Pick<Pattern, 'title' | 'title_by'> {
  const topic = by_topic && topics[0]?.topic;
  return { title: topic ? `${title} (topic: ${topic})` : title, title_by: basis === 'judge' ? 'model' : 'goldpan' };
}

function failureMode(
  one: Description,
  edit: PatternEdit | undefined,
): Pick<Pattern, 'failure_mode' | 'failure_mode_by'> {
  if (edit?.failure_mode) return { failure_mode: edit.failure_mode, failure_mode_by: 'person' };
  if (one.reviewer_mode) return { failure_mode: one.reviewer_mode, failure_mode_by: 'reviewers' };
  return { failure_mode: one.judge_mode, failure_mode_by: one.judge_mode ? 'model' : '' };
}

export interface ListOptions {
  /** By default the open patterns, and the resolved ones that have returned. */
  readonly state?: PatternState | 'all' | undefined;
  /** Only this pattern, or the one that it was merged into. */
  readonly id?: string | undefined;
  readonly limit?: number | undefined;
  /** For a page: on a large store that is changing, take the last counts and do not wait for the next. */
  readonly recent?: boolean | undefined;
}

/** Reads what `updatePatterns` last stored. */
export async function listPatterns(
  { database }: Pick<Store, 'database'>,
  options: ListOptions = {},
): Promise<PatternList> {
  const [edits, titles, cases] = await Promise.all([
    readEdits(database),
    readTitles(database),
    guardingCases(database),
  ]);
  const summary = await summaryOf(database, [...edits.values()]);
  const { descriptions, period_ms, movementOf } = await (options.recent ? summary.recent() : summary.exact());
  const casesOf = groupBy(cases, (one) => one.pattern_id);
  const mergedInto = groupBy(edits.values(), (edit) => edit.merged_into);

  function statusOf({ id, returned_after }: Description): Pick<Pattern, 'state' | 'returned'> {
    const { state = 'open', resolved_at } = edits.get(id) ?? {};
    return { state, returned: state === 'resolved' && returned_after === resolved_at };
  }

  function isWanted(one: Description): boolean {
    if (options.id !== undefined) return one.id === (edits.get(options.id)?.merged_into || options.id);
    const { state, returned } = statusOf(one);
    return options.state ? [state, 'all'].includes(options.state) : state === 'open' || returned;
  }

  function toPattern(one: Description): Pattern {
    const { id, traces, signal, tool, topics, first_seen, last_seen } = one;
    const written = titles.get(id);
    const caseIds = (isReady: boolean): string[] =>
      (casesOf.get(id) ?? []).filter(({ status }) => (status === 'ready') === isReady).map(({ case_id }) => case_id);
    const { series, ...movement } = movementOf(one);
    return {
      id,
      ...(written ? { title: written.title, title_by: written.written_by } : ownTitle(one)),
      traces,
      estimated_traces: Math.round(one.estimated),
      interval: estimateInterval(one),
      ...movement,
      ...statusOf(one),
      ...failureMode(one, edits.get(id)),
      ...{ signal, tool, topics, first_seen, last_seen },
      cases: caseIds(true),
      draft_cases: caseIds(false),
      merged: (mergedInto.get(id) ?? []).map(({ pattern_id }) => pattern_id),
      series,
    };
  }

  const wanted = descriptions.filter(isWanted);
  return {
    patterns: wanted.slice(0, options.limit).map(toPattern),
    total: wanted.length,
    period_seconds: period_ms / 1000,
  };
}
