import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../../lib/domain/errors.ts';
import type { LiveProcess } from '../../lib/observability/live.ts';
import { type Corpus, listFiles, loadCorpus } from '../../lib/similarity/corpus.ts';
import type { CurrentCorpus } from './stage.ts';

const POLL_MS = 1000;

/** Polling sees what file events miss: network mounts, and the swapped links of a Kubernetes ConfigMap. */
async function stampOf(paths: readonly string[]): Promise<string> {
  return JSON.stringify(await Promise.all(paths.map(listFiles)));
}

/** Follows a corpus as its files change, until shutdown. A bad path is refused at the start only. */
export async function watchCorpus(paths: readonly string[], live: LiveProcess): Promise<CurrentCorpus> {
  if (paths.length === 0) return () => undefined;
  const { logger, shutdown } = live;
  const load = (): Promise<Corpus> =>
    loadCorpus(paths, { onSkipped: (file) => logger.warn({ file }, 'skipped a corpus file that is not text') });
  let stamp = await stampOf(paths);
  let corpus = await load();

  async function follow(): Promise<void> {
    for (let lastFault = ''; !shutdown.aborted; ) {
      try {
        const current = await stampOf(paths);
        if (current !== stamp) {
          stamp = current;
          corpus = await load();
          logger.info({ corpus_version: corpus.version, sources: corpus.sources.length }, 'the corpus changed');
        }
        lastFault = '';
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        if (messageOf(error) !== lastFault)
          logger.warn({ cause: messageOf(error) }, 'the last good corpus and marks stay');
        lastFault = messageOf(error);
      }
      await sleep(POLL_MS, undefined, { signal: shutdown }).catch(() => {});
    }
  }

  live.inBackground(follow());
  return () => corpus;
}
