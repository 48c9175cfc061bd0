// Reads a text as words, each a hash with a weight, whatever its case, accents and script.
import { FNV_SEED, fnvStep, hashWord, mix } from '../domain/hash.ts';
import { CONTENT, DECISIVE, FIGURE, VOCABULARY } from './vocabulary.ts';

/**
 * A word's spelling is the sum of a fixed value for each of its letters. Sums tell a typo from another word without
 * the words themselves: swapped letters leave the sum alone, and one slip changes it by a known amount.
 */
export interface Spelling {
  readonly sum: number;
  /** The plain sum of its letters' codes, whose difference between two words is the extra letter. */
  readonly codes: number;
  readonly length: number;
}

export const SPELLING_MASK = 0xffffff;

export const CODES_MASK = 0x1ffff;

export function letterValue(code: number): number {
  return mix(0x5bd1e995, code) & SPELLING_MASK;
}

/** A figure has no spelling: its length is 0. */
export interface Word extends Spelling {
  /** The same whatever the case, accents and apostrophes, and for `1,000.50` and `1000.5`. */
  readonly hash: number;
  /** One of the weights in vocabulary.ts. */
  readonly weight: number;
  readonly start: number;
  readonly end: number;
  /** Counts up through the text. */
  readonly sentence: number;
  /** Content that has a capital in the middle of a sentence. */
  readonly isName: boolean;
  /** Its first letter, which typos seldom touch. */
  readonly initial: number;
}

const FIGURE_PATTERN = /\d+(?:,\d{3}(?!\d))*(?:\.\d+)?/y;
const MINUS = 0x2d;
/** A letter or two that name a thing: `C++`, `C#`, the blood group `AB-`, or the `A` of "hepatitis A". */
const LABEL_PATTERN = /(?:[a-z]|ab)(?:\+\+?|#|[-−])(?![\p{L}\p{N}+#-])/iuy;
const CAPITAL_A_PATTERN = /(?<=\p{Ll} )A(?![\p{L}\p{N}'’]| [\p{Lu}\p{N}])/uy;

/** Reads a text one word at a time. The reader is itself the current word, so a large text allocates nothing. */
export class WordReader implements Omit<Word, 'isName' | 'initial'> {
  hash = 0;
  weight = 0;
  sum = 0;
  codes = 0;
  length = 0;
  start = 0;
  end = 0;
  sentence = 0;
  private readonly text: string;

  constructor(text: string, from = 0) {
    this.text = text;
    this.end = from;
  }

  next(): boolean {
    const { text } = this;
    for (let at = this.end; at < text.length; at++) {
      const letter = fold(text.charCodeAt(at));
      if (letter === SENTENCE_END) this.sentence++;
      if (letter < 0 && letter !== SINGLE) continue;
      this.start = at;
      if (letter === SINGLE) this.readSingle();
      else if (isDigit(text.charCodeAt(at))) this.readFigure();
      else this.readLetters();
      return true;
    }
    return false;
  }

  private readSingle(): void {
    const code = this.text.charCodeAt(this.start);
    this.codes = code;
    this.finish(fnvStep(FNV_SEED, code), letterValue(code), 1, this.start + 1);
  }

  private readFigure(): void {
    const { text, start } = this;
    FIGURE_PATTERN.lastIndex = start;
    const written = (FIGURE_PATTERN.exec(text) as RegExpExecArray)[0];
    const plain = written.length < 3 ? written : written.replaceAll(',', '').replace(/\.0+$|(?<=\.\d)0$/, '');
    const negative = text.charCodeAt(start - 1) === MINUS && !(start > 1 && fold(text.charCodeAt(start - 2)) > 0);
    this.finish(hashWord(negative ? `-${plain}` : plain), 0, 0, start + written.length);
    this.weight = FIGURE;
    this.codes = 0;
  }

  private readLetters(): void {
    const { text } = this;
    let hash = FNV_SEED;
    let sum = 0;
    let codes = 0;
    let length = 0;
    let end = this.start;
    for (let at = end; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const letter = fold(code);
      if (letter === IGNORED) continue;
      if (letter < 0 || isDigit(code)) break;
      hash = fnvStep(hash, letter);
      sum = (sum + letterValue(letter)) & SPELLING_MASK;
      codes += letter;
      length++;
      end = at + 1;
    }
    this.codes = codes;
    this.finish(hash, sum, length, end);
    if (length <= 2) this.readLabel();
  }

  private readLabel(): void {
    const { text, start } = this;
    // Short words are the commonest, and most are followed by a space and are no capital A.
    if (text[this.end] === ' ' && text[start] !== 'A') return;
    for (const pattern of [LABEL_PATTERN, CAPITAL_A_PATTERN]) {
      pattern.lastIndex = start;
      if (!pattern.test(text)) continue;
      this.end = pattern.lastIndex;
      this.hash = hashWord(`label ${text.slice(start, this.end).toLowerCase().replace('−', '-')}`);
      this.weight = DECISIVE;
      return;
    }
  }

  private finish(hash: number, sum: number, length: number, end: number): void {
    const entry = VOCABULARY.get(hash);
    this.hash = entry ? entry.hash : hash;
    this.weight = entry ? entry.weight : CONTENT;
    this.sum = sum;
    this.length = length;
    this.end = end;
  }
}

export function visitWords(text: string, visit: (word: Word) => void): void {
  let lastSentence = -1;
  for (const reader = new WordReader(text); reader.next(); ) {
    const { hash, weight, sum, codes, length, start, end, sentence } = reader;
    const first = text.charCodeAt(start);
    const isName = weight === CONTENT && first >= 0x41 && first <= 0x5a && lastSentence === sentence;
    const initial = fold(first) === SINGLE ? first : fold(first);
    visit({ hash, weight, sum, codes, length, start, end, sentence, isName, initial });
    lastSentence = sentence;
  }
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  visitWords(text, (word) => words.push(word));
  return words;
}

export function hashesOf(text: string): number[] {
  return wordsOf(text).map((word) => word.hash);
}

// What each UTF-16 code unit is to the word reader: a positive value is the letter or digit that it folds to.

export const SEPARATOR = -1;
export const SENTENCE_END = -2;
/** Apostrophes, accents and invisible characters, which neither end a word nor count in it. */
const IGNORED = -3;
/** A word by itself: a currency sign, or a character of a script that has no spaces. */
const SINGLE = -4;

function classify(character: string): number {
  if (/['‘’ʼ´\p{Cf}\p{sc=Inherited}]/u.test(character)) return IGNORED;
  if (/[\p{Sentence_Terminal}\n]/u.test(character)) return SENTENCE_END;
  if (/[\p{Sc}%\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(character)) return SINGLE;
  if (!/[\p{L}\p{N}\p{M}\p{Cs}]/u.test(character)) return SEPARATOR;
  const plain = character.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return (plain.length === 1 ? plain : character).toLowerCase().charCodeAt(0);
}

const known = new Int32Array(0x10000);

export function fold(code: number): number {
  const folded = known[code] as number;
  if (folded !== 0) return folded;
  known[code] = classify(String.fromCharCode(code));
  return known[code] as number;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function isCapital(code: number): boolean {
  if (code < 0xc0) return code >= 0x41 && code <= 0x5a;
  // Latin, Greek, Cyrillic and Armenian end here, and Vietnamese has its own block.
  return (code < 0x590 || code >>> 8 === 0x1e) && /\p{Lu}/u.test(String.fromCharCode(code));
}
