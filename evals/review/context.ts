import type { Config } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { label } from '../../lib/domain/fields.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type Derived, derived } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { buildIndex, type IndexSummary, indexChanges, indexIsEmpty } from '../../lib/store/review/queue.ts';

/** What every review function takes. It holds the queue's index, so a process makes one and keeps it. */
export interface ReviewContext {
  readonly store: Store;
  readonly database: Database;
  readonly config: Config;
  readonly index: Derived<IndexSummary>;
  /** Tells apart the claims of browsers that review under one account's name. */
  readonly browser?: string | undefined;
  filter(): Promise<PrivacyFilter>;
}

/** Someone else got there first. Nothing was written. */
export class ConflictError extends UsageError {}

export class NoSuchCandidateError extends UsageError {
  constructor() {
    super('No candidate has that id. It may have been sampled out, erased or expired.');
  }
}

export function createReviewContext(store: Store, config: Config): ReviewContext {
  const { database } = store;
  let losses = 0;
  let filled = false;
  const index = derived(
    async () => {
      const [changes, empty] = await Promise.all([indexChanges(database), indexIsEmpty(database)]);
      if (filled && empty) [losses, filled] = [losses + 1, false];
      // An empty index is never recent enough, whatever the size of the store.
      return { stamp: `${changes.stamp} ${losses}`, rows: empty ? 0 : changes.rows };
    },
    async () => {
      const summary = await buildIndex(database);
      filled = summary.candidates > 0;
      return summary;
    },
  );
  return { store, database, config, index, filter: filterOf(config.privacy, store) };
}

/** Claims, drafts, labels and draws have one writer at a time. */
export function asOnlyWriter<Result>(
  { database }: Pick<ReviewContext, 'database'>,
  work: () => Promise<Result>,
): Promise<Result> {
  return database.exclusive('review', work);
}

export function reviewerName(given: string): string {
  const name = label.safeParse(given).data;
  if (!name) throw new UsageError('A reviewer needs a name, of ordinary length.');
  return name;
}
