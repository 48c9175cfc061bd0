// Text as a list of numbers, one for each word. Making strings of the words would cost more than parsing the trace.

/** Stands for the punctuation between two clauses, and for the start and the end of a text. */
export const BREAK = 0;
/** A break that holds a question mark. */
export const QUESTION = 1;

export type Words = readonly number[];

export const isBreak = (word: number): boolean => word <= QUESTION;

// The kinds of character. Any greater value is a letter or a digit.
const SPACE = 2;
const IGNORED = 3;
const APOSTROPHE = 4;

function kindOf(character: string): number {
  if (character === '?') return QUESTION;
  if (/[.,;:!()\n¿¡…–—]/.test(character)) return BREAK;
  if (/['’‘´ʼ]/.test(character)) return APOSTROPHE;
  if (/[\p{M}\p{Cf}]/u.test(character)) return IGNORED;
  return /[\p{L}\p{N}]/u.test(character) ? character.toLowerCase().normalize('NFD').charCodeAt(0) : SPACE;
}

const UNKNOWN = -1;
const kinds = new Int32Array(0x10000).fill(UNKNOWN);

function learnKind(code: number): number {
  const kind = kindOf(String.fromCharCode(code));
  kinds[code] = kind;
  return kind;
}

const HYPHEN = 45;
const BLANK = 32;
const FNV_PRIME = 16_777_619;

/** Small enough for V8 to hold unboxed, and never a break. */
const wordOf = (hash: number): number => (hash >>> 2) | 2;

/** Letter case and accents make no difference. An apostrophe within a word is part of it. */
export function wordsOf(text: string): Words {
  const words = [BREAK];
  let hash = 0;
  let afterApostrophe = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    let kind = kinds[code] as number;
    if (kind === UNKNOWN) kind = learnKind(code);
    if (kind > APOSTROPHE) {
      if (afterApostrophe) hash = Math.imul(hash ^ APOSTROPHE, FNV_PRIME);
      hash = Math.imul(hash ^ kind, FNV_PRIME);
      afterApostrophe = false;
    } else if (kind === APOSTROPHE) afterApostrophe = hash !== 0;
    else if (kind !== IGNORED) {
      const isDash = code === HYPHEN && hash === 0 && text.charCodeAt(at + 1) === BLANK;
      if (hash !== 0) words.push(wordOf(hash));
      hash = 0;
      afterApostrophe = false;
      if (isDash || isBreak(kind)) addBreak(words, isDash ? BREAK : kind);
    }
  }
  if (hash !== 0) words.push(wordOf(hash));
  addBreak(words, BREAK);
  return words;
}

function addBreak(words: number[], kind: number): void {
  const last = words.length - 1;
  if (!isBreak(words[last] as number)) words.push(kind);
  else if (kind === QUESTION) words[last] = kind;
}

export const toWord = (spelling: string): number => wordsOf(spelling)[1] ?? BREAK;

export const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

/** The start and the end of a long text. What lies between is pasted material more often than not. */
export function endsOf(text: string, length: number): string {
  return text.length <= 2 * length ? text : `${text.slice(0, length)}\n${text.slice(-length)}`;
}
