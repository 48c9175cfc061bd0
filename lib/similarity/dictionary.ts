// What is known of a word from its hash alone, for telling a name or a place from a typo where no capital shows it.
// The lexicon and the word reader hash a plain word alike.

import { Trait, traitsOfHash } from '../privacy/lexicon.ts';
import { hashesOf, wordsOf } from './words.ts';

const LOCALES = 'en de es fr it nl pt pl sv tr id ru uk ar hi ko'.split(' ');
const RUSSIAN_ENDINGS = ['', 'а', 'у', 'е', 'ы', 'и', 'ю', 'я', 'ом', 'ей', 'ой'];
/** In a name of several words, shorter ones are "of", "del" and the like. */
const SIGNIFICANT_LENGTH = 5;

/** "Sixty" and "seventy" are a letter apart in these languages. */
const NUMBERS = 'sesenta setenta sessenta seiscientos setecientos siete nueve sechzehn sechzig zestien zestig';

function namesIn(locale: string): string[] {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  const regions = new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' });
  const months = new Intl.DateTimeFormat(locale, { month: 'long' });
  return [
    ...letters.flatMap((one) => letters.flatMap((other) => regions.of(one + other) ?? [])),
    ...Array.from({ length: 12 }, (_, month) => months.format(new Date(2000, month, 15))),
  ];
}

function formsOf(name: string): number[] {
  const words = wordsOf(name);
  const significant = words.filter(
    ({ hash, length }) => words.length === 1 || (length >= SIGNIFICANT_LENGTH && !isEnglish(hash)),
  );
  return significant.flatMap(({ hash, start, end }) => {
    const stem = /^\p{sc=Cyrillic}+$/u.test(name) && name.slice(start, end).replace(/[аяь]$/, '');
    return stem ? [hash, ...hashesOf(RUSSIAN_ENDINGS.map((ending) => stem + ending).join(' '))] : hash;
  });
}

let countriesAndMonths: ReadonlySet<number> | undefined;

/** In sixteen languages, by the runtime's own locale data. The list is made on first use, in about 0.1 s. */
export function isCountryOrMonth(hash: number): boolean {
  countriesAndMonths ??= new Set([...LOCALES.flatMap(namesIn).flatMap(formsOf), ...hashesOf(NUMBERS)]);
  return countriesAndMonths.has(hash);
}

const has = (hash: number, traits: number): boolean => (traitsOfHash(hash) & traits) !== 0;

/** An everyday English word, whatever else it may be. */
export const isEnglish = (hash: number): boolean => has(hash, Trait.english);
export const isInDictionary = (hash: number): boolean => has(hash, Trait.english | Trait.rare);
export const isPlace = (hash: number): boolean => has(hash, Trait.place);
export const isFirstName = (hash: number): boolean => has(hash, Trait.given);
export const isListedName = (hash: number): boolean => has(hash, Trait.listed);
export const isProperNoun = (hash: number): boolean =>
  has(hash, Trait.given | Trait.surname | Trait.place | Trait.thing);
