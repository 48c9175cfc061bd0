// A word's spelling is the sum of a fixed value for each of its letters. Sums tell a typo from another word without
// the words themselves: swapped letters leave the sum alone, and one slip changes it by a known amount.
import { mix } from './hash.ts';

export const SPELLING_MASK = 0xffffff;

export const CODES_MASK = 0x1ffff;

export function letterValue(code: number): number {
  return mix(0x5bd1e995, code) & SPELLING_MASK;
}

function spellingOf(word: string): number {
  return [...word].reduce((sum, letter) => sum + letterValue(letter.charCodeAt(0)), 0) & SPELLING_MASK;
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'].map(spellingOf);
const ONE_OTHER = new Set(LETTERS.flatMap((one) => LETTERS.map((other) => (one - other) & SPELLING_MASK)));
const NEGATING_PREFIXES = new Set(['un', 'non', 'dis', 'de', 'in', 'im'].map(spellingOf));

export interface Spelling {
  readonly sum: number;
  /** The plain sum of its letters' codes, which names the letter that one of two words has more. */
  readonly codes: number;
  readonly length: number;
}

function surplus(a: Spelling, b: Spelling): number {
  return (a.length >= b.length ? a.sum - b.sum : b.sum - a.sum) & SPELLING_MASK;
}

/** An alphabet lies within this distance of the mean of a word's letters. */
const ALPHABET_REACH = 80;

function hasOneOther(a: Spelling, b: Spelling): boolean {
  if (ONE_OTHER.has(surplus(a, b))) return true;
  const mean = Math.round(b.codes / b.length);
  for (let code = mean - ALPHABET_REACH; code <= mean + ALPHABET_REACH; code++) {
    if (((letterValue(code + a.codes - b.codes) - letterValue(code)) & SPELLING_MASK) === surplus(a, b)) return true;
  }
  return false;
}

/** Letters in another order, one more or less, or another in one place. */
export type Slip = 'swapped' | 'added' | 'replaced';

/** In any alphabet. Short words get less room, because one letter is all that parts "in" from "on". */
export function slipBetween(a: Spelling, b: Spelling): Slip | undefined {
  if (a.length === 0 || b.length === 0 || Math.abs(a.length - b.length) > 1) return undefined;
  if (a.length !== b.length) {
    const isOneMore = letterValue(((a.codes - b.codes) * (a.length - b.length)) & CODES_MASK) === surplus(a, b);
    return isOneMore && Math.max(a.length, b.length) >= 3 ? 'added' : undefined;
  }
  if (surplus(a, b) === 0) return 'swapped';
  return a.length >= 4 && hasOneOther(a, b) ? 'replaced' : undefined;
}

/** As "lock" and "unlock". */
export function isOpposite(a: Spelling, b: Spelling): boolean {
  return NEGATING_PREFIXES.has(surplus(a, b));
}
