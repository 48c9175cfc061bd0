// A reviewer holds one cluster at a time, until they label it, take another, or go quiet for the length of the lease.
import type { Claim, QueueEntry } from '../../lib/domain/review.ts';
import { claimOf, writeClaim } from '../../lib/store/review/labels.ts';
import { queueEntries, queuePlaces } from '../../lib/store/review/queue.ts';
import { itemOf, type ReviewItem, requireEntry } from './candidate.ts';
import { asOnlyWriter, ConflictError, type ReviewContext, reviewerName } from './context.ts';
import { type QueueQuery, selectionOf } from './queue.ts';

/** A few more than one, since the first may have expired since the index was built. */
const LOOK_AHEAD = 10;

/** The name that stands on the reviewer's claims. */
export function holderName({ browser }: ReviewContext, reviewer: string): string {
  return browser ? `${reviewer} (browser ${browser})` : reviewer;
}

export function refuseIfTaken(review: ReviewContext, entry: QueueEntry, reviewer: string): void {
  if (entry.claimed_by && entry.claimed_by !== holderName(review, reviewer)) {
    throw new ConflictError(`${entry.claimed_by} is reviewing this cluster. Take another, or wait until it is free.`);
  }
}

async function take(review: ReviewContext, trace_key: string, reviewer: string): Promise<Claim> {
  const expires_at = new Date(Date.now() + review.config.review.claim_minutes * 60_000).toISOString();
  const claim = { reviewer: holderName(review, reviewer), trace_key, expires_at };
  await writeClaim(review.database, claim);
  return claim;
}

/** For a caller that is already the only writer. */
export async function letGo(review: ReviewContext, reviewer: string, traceKey?: string): Promise<boolean> {
  const held = await claimOf(review.database, holderName(review, reviewer));
  if (!held || (traceKey !== undefined && held.trace_key !== traceKey)) return false;
  await writeClaim(review.database, { ...held, trace_key: '', expires_at: new Date(0).toISOString() });
  return true;
}

/** Takes a candidate's cluster, or renews the lease on it. */
export async function claim(review: ReviewContext, id: string, name: string): Promise<Claim> {
  const reviewer = reviewerName(name);
  return asOnlyWriter(review, async () => {
    const entry = await requireEntry(review, id);
    refuseIfTaken(review, entry, reviewer);
    return take(review, entry.trace_key, reviewer);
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
  const entry = await asOnlyWriter(review, async () => {
    const { trace_keys } = await queuePlaces(review.database, { ...selection, freeFor: holder, skip });
    const [first] = await queueEntries(review.database, trace_keys);
    await (first ? take(review, first.trace_key, reviewer) : letGo(review, reviewer));
    return first;
  });
  return entry ? itemOf(review, { ...entry, claimed_by: holder }, reviewer) : null;
}

/** Whether the reviewer held anything. With a trace key, a claim on another candidate stays. */
export async function release(review: ReviewContext, name: string, traceKey?: string): Promise<boolean> {
  const reviewer = reviewerName(name);
  return asOnlyWriter(review, () => letGo(review, reviewer, traceKey));
}
