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
const FNV_PRIME = 16_777_619;

/** Small enough for V8 to hold unboxed, and never a break. */
const wordOf = (hash: number): number => (hash >>> 2) | 2;

/** A loop over an array of codes is several times as fast as one over a string. */
const codes = new Uint16Array(2048);
const bytes = Buffer.from(codes.buffer);

function codesOf(text: string): Uint16Array {
  if (text.length >= codes.length) return Uint16Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));
  bytes.write(text, 0, 'utf16le');
  return codes;
}

/** Letter case and accents make no difference. An apostrophe within a word is part of it. */
export function wordsOf(text: string): Words {
  const { length } = text;
  const codes = codesOf(text);
  const words = [BREAK];
  let hash = 0;
  for (let at = 0; at < length; at++) {
    const code = codes[at] as number;
    const known = kinds[code] as number;
    const kind = known === UNKNOWN ? learnKind(code) : known;
    if (kind > APOSTROPHE) hash = Math.imul(hash ^ kind, FNV_PRIME);
    else if (kind === APOSTROPHE && hash !== 0 && at + 1 < length && isLetter(codes[at + 1] as number)) {
      hash = Math.imul(hash ^ kind, FNV_PRIME);
    } else if (kind !== IGNORED) {
      if (hash !== 0) words.push(wordOf(hash));
      if (isBreak(kind)) addBreak(words, kind);
      else if (code === HYPHEN && hash === 0 && text[at + 1] === ' ') addBreak(words, BREAK);
      hash = 0;
    }
  }
  if (hash !== 0) words.push(wordOf(hash));
  addBreak(words, BREAK);
  return words;
}

function isLetter(code: number): boolean {
  return (kinds[code] === UNKNOWN ? learnKind(code) : (kinds[code] as number)) > APOSTROPHE;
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
