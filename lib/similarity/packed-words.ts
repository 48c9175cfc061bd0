// The form in which words are stored and compared. It holds hashes and traits, and no text.
import { hashWord, mix } from '../domain/hash.ts';
import { CONTENT, DECISIVE, FIGURE, LIGHT, STOCK } from './vocabulary.ts';
import { CODES_MASK, fold, hashesOf, isCapital, isDigit, SPELLING_MASK, type Spelling, type Word } from './words.ts';

/**
 * Three integers a word. The first is its hash. The second has its role (2 bits), whether it is stock (1), its length (5)
 * and spelling (24). The third has its flags (4), its first and last letters (11) and the sum of its codes (17).
 */
export type PackedWords = ArrayLike<number>;

/** A word's role: how much a text changes when the word does. Changing a `FIXED` word always makes another case. */
export const MINOR = 0;
const ORDINARY = 1;
/** A name, a unit, or content in a short sentence, which says something else with any other word in that place. */
export const PIVOTAL = 2;
export const FIXED = 3;

const SHORT_SENTENCE = 5;
const STOCK_BIT = 1 << 29;

const STRIDE = 3;
const CODE_BIT = 1 << 31;
const CAPITAL_BIT = 1 << 30;
const MAY_BE_CODE_BIT = 1 << 29;
const LATIN_BIT = 1 << 28;
const ENDS_MASK = 0x7ff;
const LAST_LATIN = 0x24f;

/** A name or a code is likely to be one of the two words after these. */
const NAME_CUES = new Set(
  hashesOf(`code codes booking confirmation reference ref pnr locator coupon voucher promo named called mr mrs ms dr buchungscode
    buchungsnummer gutscheincode referenz herr herrn frau namens código referencia localizador señor señora llamo
    monsieur madame m'appelle codice signor signora chiamo boekingscode meneer mevrouw heet senhor senhora chamo код кодом
    зовут رمز اسمي कोड`),
);

const mayBeCue = new Uint8Array(0x10000);
for (const hash of NAME_CUES) mayBeCue[hash & 0xffff] = 1;

export function packWords(text: string, words: readonly Word[]): PackedWords {
  const packed: number[] = [];
  let capitals = 0;
  for (const { start } of words) if (isCapital(text.charCodeAt(start))) capitals++;
  const capitalsMatter = words.length < 4 || capitals < 0.8 * words.length;
  for (let from = 0, to = 0; from < words.length; from = to) {
    let content = 0;
    for (; to < words.length && words[to]?.sentence === words[from]?.sentence; to++) {
      if ((words[to] as Word).weight > LIGHT) content++;
    }
    const contentRole = content <= SHORT_SENTENCE ? PIVOTAL : ORDINARY;
    for (let at = from; at < to; at++) {
      const word = words[at] as Word;
      const { hash, length, sum, codes, initial, end } = word;
      const ends = mix(initial, fold(text.charCodeAt(end - 1)) << 16) & ENDS_MASK;
      const flags = flagsOf(text, words, at, capitalsMatter);
      const role = flags & CODE_BIT ? FIXED : roleOf(word, at > 0 ? words[at - 1] : undefined, contentRole);
      packed.push(
        hash,
        (role << 30) | (word.weight === STOCK ? STOCK_BIT : 0) | (Math.min(length, 31) << 24) | sum,
        flags | (initial > 0 && initial <= LAST_LATIN ? LATIN_BIT : 0) | (ends << 17) | (codes & CODES_MASK),
      );
    }
  }
  return packed;
}

function isCue(words: readonly Word[], at: number): boolean {
  const hash = at < 0 ? 0 : (words[at] as Word).hash;
  return mayBeCue[hash & 0xffff] === 1 && NAME_CUES.has(hash);
}

const HOW = hashWord('how');
const AMOUNTS = [hashWord('much'), hashWord('many')];

function roleOf(word: Word, previous: Word | undefined, contentRole: number): number {
  if (word.weight >= DECISIVE) return FIXED;
  if (word.weight > LIGHT) return word.isName || previous?.weight === FIGURE ? PIVOTAL : contentRole;
  return previous?.hash === HOW && AMOUNTS.includes(word.hash) ? ORDINARY : MINOR;
}

/** As in `12A` or `QX7`, where even an "a" counts. */
export function touchesDigit(text: string, { start, end, initial }: Word): boolean {
  if (initial < 0x61 || initial > 0x7a) return false;
  return (start > 0 && isDigit(text.charCodeAt(start - 1))) || (end < text.length && isDigit(text.charCodeAt(end)));
}

/** As in `get_user`, and not in `_emphasis_`. */
function isInIdentifier(text: string, { start, end }: Word): boolean {
  const isJoined = (underscore: number, beyond: number): boolean =>
    text[underscore] === '_' && /[a-z]/i.test(text[beyond] ?? '');
  return isJoined(start - 1, start - 2) || isJoined(end, end + 1);
}

/** 1 at each consonant of ASCII. */
const CONSONANTS = Uint8Array.from({ length: 0x80 }, (_, code) =>
  Number(/[b-df-hj-np-tv-xz]/i.test(String.fromCharCode(code))),
);

function hasNoVowel(text: string, { start, end }: Word): boolean {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80 || CONSONANTS[code] === 0) return false;
  }
  return true;
}

/** `capitalsMatter` is false where most words have one. */
function flagsOf(text: string, words: readonly Word[], at: number, capitalsMatter: boolean): number {
  const word = words[at] as Word;
  if (touchesDigit(text, word)) return CODE_BIT;
  if (word.weight <= LIGHT || word.length === 0) return 0;
  if (isInIdentifier(text, word)) return CODE_BIT;
  let flags = 0;
  if (capitalsMatter && isCapital(text.charCodeAt(word.start))) {
    if (word.length > 1 && isCapital(text.charCodeAt(word.end - 1))) flags |= CODE_BIT;
    if (at > 0 && (words[at - 1] as Word).sentence === word.sentence) flags |= CAPITAL_BIT;
  }
  if (word.weight === CONTENT) {
    if (hasNoVowel(text, word)) flags |= word.length === 1 ? CODE_BIT : MAY_BE_CODE_BIT;
    if (isCue(words, at - 1) || isCue(words, at - 2)) flags |= MAY_BE_CODE_BIT;
  }
  return flags;
}

export function sizeOf(packed: PackedWords): number {
  return packed.length / STRIDE;
}

export function hashAt(packed: PackedWords, word: number): number | undefined {
  return packed[STRIDE * word];
}

export interface ComparedWord extends Spelling {
  readonly hash: number;
  readonly role: number;
  readonly isStock: boolean;
  /** It touches a digit, is part of an identifier, is in capitals or is a lone consonant. */
  readonly isCode: boolean;
  /** In the middle of a sentence. */
  readonly hasCapital: boolean;
  /** It has no vowel, or follows a word such as "code" or "Mr". */
  readonly mayBeCode: boolean;
  readonly isLatin: boolean;
  /** A hash of its first and last letters. */
  readonly ends: number;
}

export function wordsBetween(packed: PackedWords, from: number, to: number): ComparedWord[] {
  const words: ComparedWord[] = [];
  for (let at = from; at < to; at++) {
    const spelling = packed[STRIDE * at + 1] as number;
    const flags = packed[STRIDE * at + 2] as number;
    words.push({
      hash: packed[STRIDE * at] as number,
      role: spelling >>> 30,
      isStock: (spelling & STOCK_BIT) !== 0,
      length: (spelling >>> 24) & 31,
      sum: spelling & SPELLING_MASK,
      codes: flags & CODES_MASK,
      ends: (flags >>> 17) & ENDS_MASK,
      isLatin: (flags & LATIN_BIT) !== 0,
      isCode: (flags & CODE_BIT) !== 0,
      hasCapital: (flags & CAPITAL_BIT) !== 0,
      mayBeCode: (flags & MAY_BE_CODE_BIT) !== 0,
    });
  }
  return words;
}

export function countContent(packed: PackedWords): number {
  let count = 0;
  for (let at = 1; at < packed.length; at += STRIDE) if ((packed[at] as number) >>> 30 !== MINOR) count++;
  return count;
}
