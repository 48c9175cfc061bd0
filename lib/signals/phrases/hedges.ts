// "No need for a human" and "if it fails, I give up" hold a phrase without meaning it.
import { LANGUAGES } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { Match } from './finder.ts';
import { BREAK, isBreak, toWord, type Words } from './words.ts';

type Hedge = 'negations' | 'conditions';

const setsOf = (hedge: Hedge): Map<Language, Set<number>> =>
  new Map(
    LANGUAGES.map((language) => {
      const spellings = language[hedge].flatMap((entry) => entry.split('/'));
      return [language, new Set(spellings.flatMap((word) => [toWord(word), toWord(word.replace("n't", 'nt'))]))];
    }),
  );

const HEDGES = { negations: setsOf('negations'), conditions: setsOf('conditions') };

/** Whether such a word of the match's language stands within `reach` words before it, in the same clause. */
export function follows(hedge: Hedge, { start, language }: Match<unknown>, words: Words, reach: number): boolean {
  const hedges = HEDGES[hedge].get(language);
  for (let at = start; at >= start - reach && !isBreak(words[at] ?? BREAK); at--) {
    if (at < start && hedges?.has(words[at] as number)) return true;
  }
  return false;
}

export function isHedged(match: Match<unknown>, words: Words): boolean {
  return follows('negations', match, words, 4) || follows('conditions', match, words, 6);
}

export function holdsNegation({ start, end, language }: Match<unknown>, words: Words): boolean {
  return words.slice(start, end).some((word) => HEDGES.negations.get(language)?.has(word));
}

/** Someone else's words, set into a sentence. A string of JSON follows no letter. */
const QUOTATION = /(?<=\p{L}[:,]? )["“„«][^"“”»\n]{1,500}["“”»]/gu;

export function withoutQuotations(text: string): string {
  const hasQuote = text.includes('"') || text.includes('“') || text.includes('«');
  return hasQuote ? text.replace(QUOTATION, '.') : text;
}
