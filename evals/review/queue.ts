import { z } from 'zod';
import { choice, flag, label, listOf, wholeNumber } from '../../lib/domain/fields.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import type { Claim, QueueEntry } from '../../lib/domain/review.ts';
import { STRATA } from '../../lib/domain/trace.ts';
import { SIGNALS, type SignalName } from '../../lib/signals/signals.ts';
import { recentDraws } from '../../lib/store/review/draws.ts';
import { claimOf, writeClaim } from '../../lib/store/review/labels.ts';
import {
  type IndexSummary,
  type QueueSelection,
  queueEntries,
  queuePlaces,
  type TextSearch,
} from '../../lib/store/review/queue.ts';
import {
  ConflictError,
  itemOf,
  parseInput,
  type ReviewContext,
  type ReviewItem,
  requireEntry,
  reviewerName,
  withReviewLock,
} from './context.ts';

const MAX_PAGE = 1000;
const MAX_SEARCH = 200;
const MAX_WORDS = 10;
/** Up to this size, a search of whole traces takes no noticeable time. */
const QUICK_SEARCH_BYTES = 100 * MEGABYTE;

const SIGNAL_NAMES = SIGNALS.map(({ name }) => name) as [SignalName, ...SignalName[]];

/** Also accepts the strings of a URL's query. */
export const queueQuery = z.object({
  agent: listOf(label).default([]),
  stratum: listOf(choice(STRATA)).default([]),
  topic: listOf(label).default([]),
  tool: listOf(label).default([]),
  signal: listOf(choice(SIGNAL_NAMES)).default([]),
  pattern: listOf(label).default([]),
  search: z.string().max(MAX_SEARCH, `must be at most ${MAX_SEARCH} characters`).default(''),
  /** Searches whole traces however long that takes. */
  deep: flag.default(false),
  status: choice(['open', 'labelled', 'all']).default('open'),
  /** Includes candidates that a case covers. */
  covered: flag.default(false),
  /** The candidates of the current random draw, in place of clusters. */
  draw: flag.default(false),
  offset: wholeNumber(0, 1e7).default(0),
  limit: wholeNumber(1, MAX_PAGE).default(50),
});

export type QueueQuery = Partial<z.output<typeof queueQuery>>;

export interface Queue {
  readonly entries: readonly QueueEntry[];
  /** Entries on all pages. */
  readonly total: number;
  /** In the store, whatever the filters. */
  readonly candidates: number;
  readonly facets: IndexSummary['facets'];
  /** `requests` is the user's words, the error, the feedback, the topic and the trace id. */
  readonly searched: 'requests' | 'whole_traces';
}

/** Quotation marks keep a phrase together. */
function wordsOf(search: string): string[] {
  const words = [...search.matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
  return words.length > MAX_WORDS ? [search.trim()] : words;
}

export function textSearchOf(search: string, deep: boolean, index: IndexSummary): TextSearch {
  return { words: wordsOf(search.toWellFormed()), wholeTraces: deep || index.bytes <= QUICK_SEARCH_BYTES };
}

async function selectionOf(review: ReviewContext, query: QueueQuery, index: IndexSummary): Promise<QueueSelection> {
  const { agent, stratum, topic, tool, signal, pattern, search, deep, draw, ...rest } = parseInput(queueQuery, query);
  return {
    ...rest,
    agents: agent,
    strata: stratum,
    topics: topic,
    tools: tool,
    signals: signal,
    patterns: pattern,
    ...textSearchOf(search, deep, index),
    draw: draw ? ((await recentDraws(review.database, 1))[0] ?? { draw_id: '', stage: 0 }) : undefined,
  };
}

/** One entry a cluster, riskiest first, with the patterns taking turns. By default, only what is neither covered nor reviewed. */
export async function reviewQueue(review: ReviewContext, query: QueueQuery = {}): Promise<Queue> {
  const index = await review.index.recent();
  const selection = await selectionOf(review, query, index);
  const { total, trace_keys } = await queuePlaces(review.database, selection);
  return {
    entries: await queueEntries(review.database, trace_keys),
    total,
    candidates: index.candidates,
    facets: index.facets,
    searched: selection.wholeTraces ? 'whole_traces' : 'requests',
  };
}

// A reviewer holds one cluster at a time, until they label it, take another, or go quiet for the length of the lease.

/** A few more than one, since the first may have expired since the index was built. */
const LOOK_AHEAD = 10;

/** The name under which the reviewer's claims are stored. */
export function holderName({ browser }: ReviewContext, reviewer: string): string {
  return browser ? `${reviewer} (browser ${browser})` : reviewer;
}

export function refuseIfTaken(review: ReviewContext, entry: QueueEntry, reviewer: string): void {
  if (entry.claimed_by && entry.claimed_by !== holderName(review, reviewer)) {
    throw new ConflictError(`${entry.claimed_by} is reviewing this cluster. Take another, or wait until it is free.`);
  }
}

async function writeNewClaim(review: ReviewContext, trace_key: string, reviewer: string): Promise<Claim> {
  const expires_at = new Date(Date.now() + review.config.review.claim_minutes * 60_000).toISOString();
  const claim = { reviewer: holderName(review, reviewer), trace_key, expires_at };
  await writeClaim(review.database, claim);
  return claim;
}

/** The caller must hold the review lock. */
export async function releaseClaim(review: ReviewContext, reviewer: string, traceKey?: string): Promise<boolean> {
  const held = await claimOf(review.database, holderName(review, reviewer));
  if (!held || (traceKey !== undefined && held.trace_key !== traceKey)) return false;
  await writeClaim(review.database, { ...held, trace_key: '', expires_at: new Date(0).toISOString() });
  return true;
}

/** Takes a candidate's cluster, or renews the lease on it. */
export async function claim(review: ReviewContext, id: string, name: string): Promise<Claim> {
  const reviewer = reviewerName(name);
  return withReviewLock(review, async () => {
    const entry = await requireEntry(review, id);
    refuseIfTaken(review, entry, reviewer);
    return writeNewClaim(review, entry.trace_key, reviewer);
  });
}

/** Claims the first open entry that nobody else holds. `skip` lists trace keys that the reviewer has passed over. */
export async function claimNext(
  review: ReviewContext,
  name: string,
  query: QueueQuery = {},
  skip: readonly string[] = [],
): Promise<ReviewItem | null> {
  const reviewer = reviewerName(name);
  const holder = holderName(review, reviewer);
  const page = { ...query, status: 'open', offset: 0, limit: LOOK_AHEAD } as const;
  const selection = await selectionOf(review, page, await review.index.recent());
  const entry = await withReviewLock(review, async () => {
    const { trace_keys } = await queuePlaces(review.database, { ...selection, freeFor: holder, skip });
    const [first] = await queueEntries(review.database, trace_keys);
    await (first ? writeNewClaim(review, first.trace_key, reviewer) : releaseClaim(review, reviewer));
    return first;
  });
  return entry ? itemOf(review, { ...entry, claimed_by: holder }, reviewer) : null;
}

/** Whether the reviewer held anything. With a trace key, a claim on another candidate stays. */
export async function release(review: ReviewContext, name: string, traceKey?: string): Promise<boolean> {
  const reviewer = reviewerName(name);
  return withReviewLock(review, () => releaseClaim(review, reviewer, traceKey));
}
