// Whether two words that are spelt almost alike can be one word. A name, a place or a code is never a typo.

import {
  isCountryOrMonth,
  isEnglish,
  isFirstName,
  isInDictionary,
  isListedName,
  isPlace,
  isProperNoun,
} from './dictionary.ts';
import { type ComparedWord, FIXED, MINOR, type PackedWords, sizeOf, wordsBetween } from './packed-words.ts';
import { CODES_MASK, hashesOf, letterValue, SPELLING_MASK, type Spelling } from './words.ts';

const GERMAN = new Set(
  hashesOf(`der das und ist ich nicht ein eine einen mein meine meinen meiner mit für auf von zu den dem wie kann ich sie
    wir habe wurde nach bei noch mir mich im`),
);

/** What a text's language changes in the reading of its words. */
export interface Language {
  /** A word that no English dictionary has is then a typo, a name or a code. */
  readonly isEnglish: boolean;
  /** Every noun then has a capital. */
  readonly isGerman: boolean;
  /** Otherwise a word in Latin letters is read as English. */
  readonly isLatin: boolean;
}

const WORDS_TO_TELL = 40;

export function languageOf(packed: PackedWords): Language {
  let [english, german, latin, words] = [0, 0, 0, 0];
  for (const word of wordsBetween(packed, 0, Math.min(sizeOf(packed), WORDS_TO_TELL))) {
    if (word.length === 0) continue;
    words++;
    if (word.isLatin) latin++;
    if (GERMAN.has(word.hash) && word.role !== MINOR) german++;
    else if (word.role === MINOR || isKnown(word) || word.hasCapital) english++;
  }
  const isGerman = german > words / 12;
  return { isEnglish: !isGerman && english > 0.7 * words, isGerman, isLatin: latin > words / 2 };
}

/** A number in words has the hash of its figure, which no dictionary has. */
const isKnown = ({ hash, role, isCode }: ComparedWord): boolean => (role === FIXED && !isCode) || isInDictionary(hash);

/** Whether its capitals or digits show it to be a name or a code. */
function isMarked({ isCode, hasCapital }: ComparedWord, language: Language): boolean {
  return isCode || (hasCapital && !language.isGerman);
}

const isTown = ({ hash }: ComparedWord): boolean => isPlace(hash) && !isEnglish(hash);

/** Nothing but a place or a month, as far as we know. */
function isOnlyAPlace(word: ComparedWord, language: Language): boolean {
  return isCountryOrMonth(word.hash) || (language.isEnglish && isTown(word));
}

/** Both are names, even if they are everyday words too. */
const areNames = (...pair: ComparedWord[]): boolean => pair.every(({ hash }) => isFirstName(hash) || isPlace(hash));

/** Adding such a word makes a different request. */
export function isSurelyAName(word: ComparedWord, language: Language): boolean {
  const isUnknown = language.isEnglish && !isEnglish(word.hash);
  return (
    isMarked(word, language) ||
    isOnlyAPlace(word, language) ||
    (isUnknown && (word.mayBeCode || isProperNoun(word.hash) || isListedName(word.hash)))
  );
}

/** Up to this length, two unknown words in English text are more often names or codes than jargon and its typo. */
const LONGEST_CODE = 6;

/** A slip in a word this long seldom gives another word, so "nitrate" and "nitrite" were both meant. */
const SHORTEST_MEANT = 7;

const areTwoTerms = (a: ComparedWord, b: ComparedWord): boolean =>
  a.length >= SHORTEST_MEANT && isKnown(a) && isKnown(b) && slipBetween(a, b) === 'replaced';

function canBeOneWord(a: ComparedWord, b: ComparedWord, slip: Slip, language: Language): boolean {
  const pair = [a, b];
  if (pair.some((word) => isMarked(word, language))) return false;
  if (slip !== 'swapped' && pair.some(isTown)) return false;
  if (slip === 'replaced' && pair.some(({ hash }) => isCountryOrMonth(hash))) return false;
  const readsAsEnglish = language.isEnglish || (a.isLatin && !language.isLatin);
  // The long list of names holds many everyday words of other languages.
  const isNamed = ({ hash }: ComparedWord): boolean =>
    isCountryOrMonth(hash) || isProperNoun(hash) || (readsAsEnglish && isListedName(hash));
  const named = pair.filter(isNamed);
  const everyday = pair.filter(({ hash }) => readsAsEnglish && isEnglish(hash));
  if (named.length === 2 && (everyday.length === 0 || areNames(a, b))) return false;
  if (everyday.length > 0 && pair.some((word) => isOnlyAPlace(word, language))) return false;
  if (readsAsEnglish && pair.some(isKnown)) return !areTwoTerms(a, b);
  if (a.mayBeCode && b.mayBeCode) return false;
  if (slip === 'swapped') return true;
  // Fingers slip inside a word. Names differ at its ends: Gambia and Zambia, Samir and Samira.
  if (a.ends !== b.ends) return false;
  return !readsAsEnglish || slip === 'added' || a.length > LONGEST_CODE || named.length === 1;
}

/** `doubtful` is as likely another word: four letters of which one differs, with no dictionary to tell. */
export function typoBetween(a: ComparedWord, b: ComparedWord, language: Language): 'typo' | 'doubtful' | undefined {
  const slip = slipBetween(a, b);
  if (!slip || !canBeOneWord(a, b, slip, language)) return undefined;
  const isMisspelt = language.isEnglish && isKnown(a) !== isKnown(b);
  return slip === 'replaced' && a.length === 4 && !isMisspelt ? 'doubtful' : 'typo';
}

/** Only everyday words can stand in for each other. Any other may be a name. */
export function canBeSynonyms(a: ComparedWord, b: ComparedWord, language: Language): boolean {
  const isEveryday = (word: ComparedWord): boolean =>
    (isEnglish(word.hash) || (isInDictionary(word.hash) && !isProperNoun(word.hash))) &&
    !isMarked(word, language) &&
    !isCountryOrMonth(word.hash);
  // Two slips in one word leave little but its ends.
  const isGarbled = (word: ComparedWord): boolean =>
    a.ends === b.ends && !isMarked(word, language) && !isProperNoun(word.hash);
  const fits = [a, b].some(isEveryday) && [a, b].every((word) => isEveryday(word) || isGarbled(word));
  return language.isEnglish && fits && !areNames(a, b) && !areTwoTerms(a, b);
}

// Comparing spellings, which are sums of letter values: see `Spelling`.

function spellingOf(word: string): number {
  return [...word].reduce((sum, letter) => sum + letterValue(letter.charCodeAt(0)), 0) & SPELLING_MASK;
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'].map(spellingOf);
const ONE_OTHER = new Set(LETTERS.flatMap((one) => LETTERS.map((other) => (one - other) & SPELLING_MASK)));
const NEGATING_PREFIXES = new Set(['un', 'non', 'dis', 'de', 'in', 'im'].map(spellingOf));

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
type Slip = 'swapped' | 'added' | 'replaced';

/** In any alphabet. Short words get less room, because one letter is all that parts "in" from "on". */
function slipBetween(a: Spelling, b: Spelling): Slip | undefined {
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
