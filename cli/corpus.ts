import { type Corpus, loadCorpus } from '../lib/similarity/corpus.ts';
import { count, printable } from './text.ts';

const NAMES_SHOWN = 5;

/** Undefined where no path is given. Says which files could not be checked, and adds them to `skipped`. */
export async function readCorpus(
  paths: readonly string[],
  except: readonly string[] = [],
  skipped: string[] = [],
): Promise<Corpus | undefined> {
  if (paths.length === 0) return undefined;
  try {
    return await loadCorpus(paths, { except, onSkipped: (name) => skipped.push(name) });
  } finally {
    const names = skipped.slice(0, NAMES_SHOWN).join(', ') + (skipped.length > NAMES_SHOWN ? ', …' : '');
    if (names) console.error(printable(`Skipped ${count(skipped.length, 'corpus file')}, not text: ${names}`));
  }
}
