import { dutch } from './dutch.ts';
import { english } from './english.ts';
import { french } from './french.ts';
import { german } from './german.ts';
import { italian } from './italian.ts';
import type { Language, Vocabulary } from './language.ts';
import { portuguese } from './portuguese.ts';
import { spanish } from './spanish.ts';

/** All are tried on every text, so an entry must not be an everyday phrase of another language. */
export const LANGUAGES: readonly Language[] = [english, spanish, french, german, portuguese, italian, dutch];

/** One list's words in every language. */
export function vocabulary(list: keyof Vocabulary): string[] {
  return LANGUAGES.flatMap((language) => language.vocabulary[list].split('/'));
}
