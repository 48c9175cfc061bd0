import { setTimeout as sleep } from 'node:timers/promises';

import { messageOf, OutageError, UsageError } from '../../lib/domain/errors.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import { type Corpus, listFiles, loadCorpus } from '../../lib/similarity/corpus.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { recheckCandidates } from './recheck.ts';

const POLL_MS = 1000;
/** Records that were checked against the old corpus may reach the store after a pass, so passes repeat ever more rarely. */
const LONGEST_PAUSE_MS = 10 * 60_000;

interface CorpusWatcher {
  /** Undefined where no path was given. */
  corpus(): Promise<Corpus | undefined>;
  close(): Promise<void>;
}

interface WatchOptions {
  readonly database: Database;
  readonly log: Pick<Logger, 'info' | 'warn'>;
}

/** Polling sees what file events miss: network mounts, and the swapped links of a Kubernetes ConfigMap. */
async function stampOf(paths: readonly string[]): Promise<string> {
  return JSON.stringify(await Promise.all(paths.map(listFiles)));
}

/** Follows a corpus as its files change, and keeps the stored marks in step. A bad path is refused at the start only. */
export async function watchCorpus(paths: readonly string[], { database, log }: WatchOptions): Promise<CorpusWatcher> {
  if (paths.length === 0) return { corpus: async () => undefined, close: async () => {} };
  const load = (): Promise<Corpus> =>
    loadCorpus(paths, { onSkipped: (file) => log.warn({ file }, 'skipped a corpus file that is not text') });
  const stop = new AbortController();
  let stamp = await stampOf(paths);
  let corpus = await load();
  let pass = { due: 0, pause: POLL_MS };
  let lastFault = '';

  async function poll(): Promise<void> {
    const current = await stampOf(paths);
    if (current !== stamp) {
      stamp = current;
      corpus = await load();
      pass = { due: 0, pause: POLL_MS };
      log.info({ corpus_version: corpus.version, sources: corpus.sources.length }, 'the corpus changed');
    }
    if (Date.now() < pass.due) return;
    const checked = await recheckCandidates(database, corpus, stop.signal);
    if (checked > 0) log.info({ checked }, 'checked stored candidates against the corpus');
    pass = { due: Date.now() + pass.pause, pause: Math.min(2 * pass.pause, LONGEST_PAUSE_MS) };
  }

  async function follow(): Promise<void> {
    while (!stop.signal.aborted) {
      try {
        await poll();
        lastFault = '';
      } catch (error) {
        if (!(error instanceof UsageError || error instanceof OutageError)) throw error;
        if (messageOf(error) !== lastFault)
          log.warn({ cause: messageOf(error) }, 'the last good corpus and marks stay');
        lastFault = messageOf(error);
      }
      await sleep(POLL_MS, undefined, { signal: stop.signal }).catch(() => {});
    }
  }

  const following = follow();
  return {
    corpus: async () => corpus,
    close() {
      stop.abort();
      return following;
    },
  };
}
