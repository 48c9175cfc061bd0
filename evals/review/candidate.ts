import type { Draft, Label, LabelRevision, QueueEntry } from '../../lib/domain/review.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { labelHistory, readDraft } from '../../lib/store/review/labels.ts';
import { indexedKey, queueEntries, type StoredCandidate, storedCandidate } from '../../lib/store/review/queue.ts';
import { NoSuchCandidateError, type ReviewContext } from './context.ts';

export interface LabelState {
  readonly label: Label | null;
  /** Send it back with a change, so that a label that came meanwhile is not overwritten. 0 before the first. */
  readonly revision: number;
}

export interface ReviewItem extends QueueEntry, Omit<StoredCandidate, 'trace'>, LabelState {
  readonly trace: TraceRecord;
  /** The asking reviewer's own. */
  readonly draft: Draft | null;
}

export function stateOf(history: readonly LabelRevision[]): LabelState {
  const last = history.at(-1);
  if (!last) return { label: null, revision: 0 };
  const { revision, verdict, previous: _previous, ...rest } = last;
  return { label: verdict ? { verdict, ...rest } : null, revision };
}

/** `id` is a trace key or a trace id. */
export async function requireEntry(review: ReviewContext, id: string): Promise<QueueEntry> {
  const { database, store, index } = review;
  const find = (): Promise<string | undefined> => indexedKey(database, id, store.identity.traceKey(id));
  await index.recent();
  const key = (await find()) ?? (await index.exact().then(find));
  const [entry] = await queueEntries(database, key ? [key] : []);
  if (!entry) throw new NoSuchCandidateError();
  return entry;
}

export async function requireStored({ database }: ReviewContext, key: string): Promise<StoredCandidate> {
  const stored = await storedCandidate(database, key);
  if (!stored) throw new NoSuchCandidateError();
  return stored;
}

export async function itemOf(review: ReviewContext, entry: QueueEntry, reviewer: string): Promise<ReviewItem> {
  const [stored, history, draft] = await Promise.all([
    requireStored(review, entry.trace_key),
    labelHistory(review.database, entry.trace_key),
    readDraft(review.database, entry.trace_key, reviewer.trim()),
  ]);
  return { ...entry, ...stored, ...stateOf(history), trace: JSON.parse(stored.trace), draft: draft ?? null };
}

/** Reads only: it claims nothing. */
export async function reviewItem(review: ReviewContext, id: string, reviewer = ''): Promise<ReviewItem> {
  return itemOf(review, await requireEntry(review, id), reviewer);
}
