import type { Corpus } from '../../lib/similarity/corpus.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { insertChecks, uncheckedCandidates } from '../../lib/store/traces/contamination.ts';
import { checkMessages } from './stage.ts';

/**
 * Checks every stored candidate that was not checked against this corpus, which sets and clears marks.
 * Each page is recorded as it is done, so an interrupted pass goes on where it stopped. Gives the number checked.
 */
export async function recheckCandidates(database: Database, corpus: Corpus, signal?: AbortSignal): Promise<number> {
  let checked = 0;
  for await (const page of uncheckedCandidates(database, corpus.version)) {
    if (signal?.aborted) break;
    await insertChecks(
      database,
      page.map(({ messages, ...trace }) => ({ ...trace, ...checkMessages(corpus, messages) })),
    );
    checked += page.length;
  }
  return checked;
}
