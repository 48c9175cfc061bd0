// A reviewer holds one cluster at a time, until they label it, take another, or go quiet for the length of the lease.
import type { Claim, QueueEntry } from '../../lib/domain/review.ts';
import { claimOf, writeClaim } from '../../lib/store/review/review-claims.ts';
import { queueEntries, queuePlaces } from '../../lib/store/review/review-queue.ts';
import { itemOf, type ReviewItem, requireEntry } from './candidate.ts';
import { asOnlyWriter, ConflictError, type Desk, reviewerName } from './desk.ts';
import { type QueueQuery, selectionOf } from './queue.ts';

/** A few more than one, since the first may have expired since the index was built. */
const LOOK_AHEAD = 10;

/** The name that stands on the reviewer's claims. */
export function holderName({ browser }: Desk, reviewer: string): string {
  return browser ? `${reviewer} (browser ${browser})` : reviewer;
}

export function refuseIfTaken(desk: Desk, entry: QueueEntry, reviewer: string): void {
  if (entry.claimed_by && entry.claimed_by !== holderName(desk, reviewer)) {
    throw new ConflictError(`${entry.claimed_by} is reviewing this cluster. Take another, or wait until it is free.`);
  }
}

async function take(desk: Desk, trace_key: string, reviewer: string): Promise<Claim> {
  const expires_at = new Date(Date.now() + desk.config.review.claim_minutes * 60_000).toISOString();
  const claim = { reviewer: holderName(desk, reviewer), trace_key, expires_at };
  await writeClaim(desk.database, claim);
  return claim;
}

/** For a caller that is already the only writer. */
export async function letGo(desk: Desk, reviewer: string, traceKey?: string): Promise<boolean> {
  const held = await claimOf(desk.database, holderName(desk, reviewer));
  if (!held || (traceKey !== undefined && held.trace_key !== traceKey)) return false;
  await writeClaim(desk.database, { ...held, trace_key: '', expires_at: new Date(0).toISOString() });
  return true;
}

/** Takes a candidate's cluster, or renews the lease on it. */
export async function claim(desk: Desk, id: string, name: string): Promise<Claim> {
  const reviewer = reviewerName(name);
  return asOnlyWriter(desk, async () => {
    const entry = await requireEntry(desk, id);
    refuseIfTaken(desk, entry, reviewer);
    return take(desk, entry.trace_key, reviewer);
  });
}

/** Claims the first open entry that nobody else holds. `skip` lists trace keys that the reviewer has passed over. */
export async function claimNext(
  desk: Desk,
  name: string,
  query: QueueQuery = {},
  skip: readonly string[] = [],
): Promise<ReviewItem | null> {
  const reviewer = reviewerName(name);
  const holder = holderName(desk, reviewer);
  const page = { ...query, status: 'open', offset: 0, limit: LOOK_AHEAD } as const;
  const selection = await selectionOf(desk, page, await desk.index.recent());
  const entry = await asOnlyWriter(desk, async () => {
    const { trace_keys } = await queuePlaces(desk.database, { ...selection, freeFor: holder, skip });
    const [first] = await queueEntries(desk.database, trace_keys);
    await (first ? take(desk, first.trace_key, reviewer) : letGo(desk, reviewer));
    return first;
  });
  return entry ? itemOf(desk, { ...entry, claimed_by: holder }, reviewer) : null;
}

/** Whether the reviewer held anything. With a trace key, a claim on another candidate stays. */
export async function release(desk: Desk, name: string, traceKey?: string): Promise<boolean> {
  const reviewer = reviewerName(name);
  return asOnlyWriter(desk, () => letGo(desk, reviewer, traceKey));
}
