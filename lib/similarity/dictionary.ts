// What is known of a word from its hash alone, for telling a name or a place from a typo where no capital shows it.
// The lexicon and the word reader hash a plain word alike.

import { Trait, traitsOfHash } from '../privacy/lexicon.ts';
import { hashesOf, wordsOf } from './words.ts';

const LOCALES = 'en de es fr it nl pt pl sv tr id ru uk ar hi ko'.split(' ');
/** Where a language declines the names of countries: the ending that a name is listed with, and those of its cases. */
const DECLENSIONS: Readonly<Record<string, { listed: RegExp; endings: readonly string[] }>> = {
  ru: { listed: /[аяь]$/, endings: ['', 'а', 'у', 'е', 'ы', 'и', 'ю', 'я', 'ом', 'ей', 'ой'] },
  uk: { listed: /[аяь]$/, endings: ['', 'а', 'у', 'і', 'ї', 'и', 'ю', 'я', 'ом', 'єю', 'ою'] },
  pl: { listed: /a$/, endings: ['i', 'y', 'ę', 'ą', 'u', 'ie'] },
};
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

function formsOf(name: string, locale: string): number[] {
  const declension = DECLENSIONS[locale];
  const words = wordsOf(name);
  const significant = words.filter(
    ({ hash, length }) => words.length === 1 || (length >= SIGNIFICANT_LENGTH && !isEnglish(hash)),
  );
  return significant.flatMap(({ hash, start, end }) => {
    if (!declension) return hash;
    const stem = name.slice(start, end).replace(declension.listed, '');
    const declined = hashesOf(declension.endings.map((ending) => stem + ending).join(' '));
    return [hash, ...declined.filter((form) => !isEnglish(form))];
  });
}

let countriesAndMonths: ReadonlySet<number> | undefined;

/** In sixteen languages, by the runtime's own locale data. The list is made on first use, in about 0.1 s. */
export function isCountryOrMonth(hash: number): boolean {
  countriesAndMonths ??= new Set([
    ...LOCALES.flatMap((locale) => namesIn(locale).flatMap((name) => formsOf(name, locale))),
    ...hashesOf(NUMBERS),
  ]);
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
