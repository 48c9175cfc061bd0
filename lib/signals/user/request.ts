import { vocabulary } from '../languages/index.ts';
import type { UserWords } from '../languages/language.ts';
import { createFinder, has, type Match } from '../phrases/finder.ts';
import { isHedged, withoutQuotations } from '../phrases/hedges.ts';
import { endsOf, toWord, type Words, wordsOf } from '../phrases/words.ts';

export type UserPhrase = Match<keyof UserWords>;

export interface UserText {
  readonly words: Words;
  /** The phrases that the user means: those that are negated, conditional or quoted are left out. */
  readonly phrases: readonly UserPhrase[];
}

export const FILLERS = new Set(vocabulary('fillers').map(toWord));

const findPhrases = createFinder((language) => language.user);

/** Characters read at each end of a message. */
const READ_LENGTH = 300;
const CODE_BLOCK = /```[^`]*(?:```|$)/g;

/** In "Translate this: you are useless", the user's own words end at the colon. */
function ownWords(text: string): string {
  const colon = text.search(/[:\n]/);
  const handsOver = colon > 0 && has(findPhrases(wordsOf(text.slice(0, colon))), 'quotes');
  return handsOver ? text.slice(0, colon) : text;
}

export function readRequest(text: string): UserText {
  const ends = endsOf(text, READ_LENGTH);
  const typed = withoutQuotations(ends.includes('```') ? ends.replace(CODE_BLOCK, '.') : ends);
  const words = wordsOf(typed);
  const found = findPhrases(words);
  const own = has(found, 'quotes') ? findPhrases(wordsOf(ownWords(typed))) : found;
  return { words, phrases: own.filter((phrase) => !isHedged(phrase, words)) };
}
