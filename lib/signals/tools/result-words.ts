import type { ResultWords } from '../languages/language.ts';
import { createFinder, type Match } from '../phrases/finder.ts';
import { follows } from '../phrases/hedges.ts';
import { wordsOf } from '../phrases/words.ts';

const findPhrases = createFinder((language) => language.result);

/** Longer text is content, whatever it speaks of. */
export const NOTICE_LENGTH = 240;

/** The phrases at the start of what a tool gave. */
export function phrasesInResult(text: string): Match<keyof ResultWords>[] {
  const words = wordsOf(text.slice(0, NOTICE_LENGTH));
  return findPhrases(words).filter(
    (match) => !follows('negations', match, words, 2) && !follows('conditions', match, words, 6),
  );
}
