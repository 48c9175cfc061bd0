import { PSEUDONYM } from '../domain/pseudonym.ts';
import { unescaped } from './corpus.ts';
import { COMMON, CONTENT, LIGHT, STOCK } from './vocabulary.ts';
import { type Word, wordsOf } from './words.ts';

/** A text to look for in a corpus. */
export interface Probe {
  readonly text: string;
  /** Without pseudonyms. */
  readonly words: readonly Word[];
  readonly content: readonly Word[];
  /** Words that follow a pseudonym. Before them, the corpus may hold a name or an address. */
  readonly afterPseudonym: ReadonlySet<Word>;
}

export function probeOf(given: string): Probe {
  const text = unescaped(given);
  const pseudonyms = [...text.matchAll(PSEUDONYM)].map((match) => match.index);
  const words = wordsOf(pseudonyms.length > 0 ? text.replace(PSEUDONYM, (match) => ' '.repeat(match.length)) : text);
  const content = words.filter((word) => word.weight > LIGHT);
  const afterPseudonym = new Set<Word>();
  for (const list of pseudonyms.length > 0 ? [words, content] : []) {
    let passed = 0;
    for (const word of list) {
      for (; (pseudonyms[passed] ?? word.start) < word.start; passed++) afterPseudonym.add(word);
    }
  }
  return { text, words, content, afterPseudonym };
}

export function distinctivenessOf({ weight, length, isName }: Word): number {
  if (isName && length > 2) return 1.5;
  if (weight === STOCK) return 0.1;
  if (weight === COMMON) return 0.5;
  // Figures, negations, symbols and the characters of scripts without spaces.
  return weight === CONTENT && length > 2 ? 1 : 0.4;
}

/** Roughly how many of these content words are no part of stock phrases. Repeats count once. */
export function distinctiveness(content: readonly Word[]): number {
  const seen = new Set<number>();
  let sum = 0;
  for (const word of content) {
    if (!seen.has(word.hash)) sum += distinctivenessOf(word);
    seen.add(word.hash);
  }
  return sum;
}

/** The text as a model should read it: a pseudonym's random letters would only be noise. */
export function readable({ text }: Probe): string {
  return text.replace(PSEUDONYM, (_, category: string) => category.toLowerCase()).trim();
}

/** Whether `one` has a word of some kind that `other` lacks. */
export function holdsAnyBeyond(one: Probe, other: Probe, isOfKind: (word: Word) => boolean): boolean {
  const known = new Set(other.content.map((word) => word.hash));
  return one.content.some((word) => isOfKind(word) && !known.has(word.hash));
}
