// Decides whether one text is a lightly edited copy of another, by pricing each place where they differ.
import { sumOf } from '../domain/collections.ts';
import { isCountryOrMonth } from './dictionary.ts';
import {
  type ComparedWord,
  countContent,
  FIXED,
  hashAt,
  MINOR,
  type PackedWords,
  PIVOTAL,
  sizeOf,
  wordsBetween,
} from './packed-words.ts';
import { canBeSynonyms, isOpposite, isSurelyAName, type Language, languageOf, typoBetween } from './typos.ts';

const SLIP = 1;
const WORD_ADDED = 8;
const WORD_REPLACED = 14;
const ANOTHER_CASE = Number.POSITIVE_INFINITY;

/** The most words, on both sides together, that one difference may span. */
const WIDEST_DIFFERENCE = 12;

/** One place where two texts differ. */
interface Difference {
  readonly removed: readonly ComparedWord[];
  readonly added: readonly ComparedWord[];
  /** The hash of the word after it. */
  readonly next: number | undefined;
  readonly language: Language;
}

/** The price of the edits between two texts, or infinity where they are two cases. Longer texts can afford more. */
export function editDistance(a: PackedWords, b: PackedWords): number {
  const content = Math.min(countContent(a), countContent(b));
  // It grows more slowly in a long text, which may be mostly a template.
  const budget = 2 * SLIP + Math.min(content, 24 + content / 4);
  let price = 0;
  let language: Language | undefined;
  for (let i = 0, j = 0; i < sizeOf(a) || j < sizeOf(b); i++, j++) {
    if (hashAt(a, i) === hashAt(b, j)) continue;
    const next = realign(a, i, b, j);
    if (!next) return ANOTHER_CASE;
    const [removed, added] = [wordsBetween(a, i, next[0]), wordsBetween(b, j, next[1])];
    // An added negation is the commonest difference, and needs no look at the language.
    if (removed.length === 0 && added.some((word) => word.role === FIXED)) return ANOTHER_CASE;
    language ??= languageOf(a);
    price += priceOfDifference({ removed, added, next: hashAt(a, next[0]), language });
    if (price > budget) return ANOTHER_CASE;
    [i, j] = next;
  }
  return price;
}

/** The nearest place from which both go on alike for two words, or end. */
function realign(a: PackedWords, i: number, b: PackedWords, j: number): [number, number] | undefined {
  for (let span = 1; span <= WIDEST_DIFFERENCE; span++) {
    for (let skipA = Math.max(0, span - sizeOf(b) + j); skipA <= Math.min(span, sizeOf(a) - i); skipA++) {
      const [x, y] = [i + skipA, j + span - skipA];
      if (hashAt(a, x) === hashAt(b, y) && hashAt(a, x + 1) === hashAt(b, y + 1)) return [x, y];
    }
  }
  return undefined;
}

function priceOfDifference(difference: Difference): number {
  if (hasSameLetters(difference)) return SLIP;
  const added = [...difference.added];
  const isSame = (word: ComparedWord, other: ComparedWord): boolean =>
    other.hash === word.hash || misspelt(word, other, difference.language);
  // Pairs words off in order, since "A to B" is not "B to A".
  let [typos, from] = [0, 0];
  const removed = difference.removed.filter((word) => {
    const match = added.findIndex((other, at) => at >= from && isSame(word, other));
    if (match < 0) return true;
    if (added.splice(match, 1)[0]?.hash !== word.hash) typos++;
    from = match;
    return false;
  });
  return typos * SLIP + priceOfRest({ ...difference, removed, added });
}

/** Two words that were swapped, or one that was split. */
function hasSameLetters({ removed, added }: Difference): boolean {
  if (removed.length + added.length > 4) return false;
  const hashes = (words: readonly ComparedWord[]): number[] => words.map((word) => word.hash);
  const figures = (words: readonly ComparedWord[]): string => hashes(words.filter((word) => word.length === 0)).join();
  if (figures(removed) !== figures(added)) return false;
  if (removed.length === added.length) return hashes(removed).sort().join() === hashes(added).sort().join();
  const surplus = (of: (word: ComparedWord) => number): number => sumOf(removed, of) - sumOf(added, of);
  return surplus((word) => word.length) === 0 && surplus((word) => word.sum) % 2 ** 24 === 0;
}

function priceOfRest({ removed, added, next, language }: Difference): number {
  const all = [...removed, ...added];
  if (all.some((word) => word.role === FIXED)) return ANOTHER_CASE;
  const content = all.filter((word) => word.role !== MINOR);
  // Pleasantries come and go in runs, but "to" in place of "from" is no slip.
  if (content.length === 0) return removed.length > 0 && added.length > 0 ? WORD_ADDED : Math.min(all.length, SLIP);
  const before = removed.filter((word) => word.role !== MINOR);
  const [old, replacement] = content as [ComparedWord, ComparedWord];
  if (before.length === 0 || before.length === content.length) {
    const significant = content.filter((word) => !word.isStock);
    // "South Sudan" is not "Sudan".
    const isOfAName = (word: ComparedWord): boolean =>
      isSurelyAName(word, language) || (word.length > 3 && isCountryOrMonth(next ?? 0));
    // Two significant words in a row are a further request.
    return significant.length > 1 || significant.some(isOfAName) ? ANOTHER_CASE : content.length * WORD_ADDED;
  }
  if (content.length > 2) return ANOTHER_CASE;
  if (typoBetween(old, replacement, language) === 'doubtful') return WORD_ADDED;
  const pivotal = old.hash === replacement.hash || (old.role === PIVOTAL && replacement.role === PIVOTAL);
  const isOther = pivotal || isOpposite(old, replacement) || !canBeSynonyms(old, replacement, language);
  return isOther ? ANOTHER_CASE : WORD_REPLACED;
}

function misspelt(a: ComparedWord, b: ComparedWord, language: Language): boolean {
  const bothKnown = (a.role === FIXED || a.role === MINOR) && (b.role === FIXED || b.role === MINOR);
  return !bothKnown && typoBetween(a, b, language) === 'typo';
}
