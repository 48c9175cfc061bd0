import { fold, isDigit, SENTENCE_END, SILENT, SINGLE } from './characters.ts';
import { addLetter, hashWord, WORD_SEED } from './hash.ts';
import { letterValue, SPELLING_MASK, type Spelling } from './spelling.ts';
import { CONTENT, FIGURE, VOCABULARY } from './vocabulary.ts';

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
    this.finish(addLetter(WORD_SEED, code), letterValue(code), 1, this.start + 1);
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
    let hash = WORD_SEED;
    let sum = 0;
    let codes = 0;
    let length = 0;
    let end = this.start;
    for (let at = end; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const letter = fold(code);
      if (letter === SILENT) continue;
      if (letter < 0 || isDigit(code)) break;
      hash = addLetter(hash, letter);
      sum = (sum + letterValue(letter)) & SPELLING_MASK;
      codes += letter;
      length++;
      end = at + 1;
    }
    this.codes = codes;
    this.finish(hash, sum, length, end);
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
