// A rough measure of whether two short texts are about the same thing, in any script.
import { PSEUDONYM } from '../domain/pseudonym.ts';

/** The start of a word stands for all its forms. */
const STEM_LETTERS = 5;
/** In a script without spaces, each character counts as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]{3,}|\p{N}+/gu;

export function stemsIn(text: string): Set<string> {
  const words = text.replace(PSEUDONYM, ' ').toLowerCase().match(WORD) ?? [];
  return new Set(words.map((word) => (/^\p{N}/u.test(word) ? word : word.slice(0, STEM_LETTERS))));
}

/** From 0 to 1: Dice's coefficient. */
export function likeness(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of first) if (second.has(word)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (first.size + second.size);
}
