// An erased identifier is known only by its keyed hash, which is too dear to compute for every word of every trace.
// Its hint, a few bits of a cheap hash, rules out nearly all words in one pass over the bytes.

const HINT_BITS = 20;
/** Lengths are rounded up to this, so that they say little about an identifier. */
const REACH_STEP = 32;

const step = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);
const finish = (hash: number): number => Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - HINT_BITS);

/** Marks where a word begins or ends beside a character outside ASCII. It is no part of the text. */
export const BOUNDARY = '\x01';

/** What each byte is. A word's own bytes stand for themselves, in lower case. */
const [GAP, MARK, BACKSLASH, UNHASHED] = [0, 1, 2, 3];
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte > 0x7f) return byte;
  if (/\w/.test(character)) return character.toLowerCase().charCodeAt(0);
  if (character === BOUNDARY) return UNHASHED;
  return character === '\\' ? BACKSLASH : ' \n",'.includes(character) ? GAP : MARK;
});

const [SPACE, QUOTE, SLASH_BACK] = [0x20, 0x22, 0x5c];
const isWord = (byte: number | undefined): boolean => (KINDS[byte ?? SPACE] as number) > UNHASHED;
const tableOf = (holds: (character: string) => boolean): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(holds(String.fromCharCode(byte))));
const ESCAPED_SPACE = tableOf((character) => 'nrt'.includes(character));
/** The escapes are those of `decodeText`. */
const ESCAPED_IN_A_WORD = tableOf((character) => "u_@./'\0".includes(character));
const ENCODED = tableOf((character) => character > '\x7f' || '%&\0'.includes(character));

export interface Hint {
  readonly hint: number;
  /** At least the identifier's length in bytes. */
  readonly reach: number;
  /** The spaces, commas and quotation marks in it. */
  readonly gaps: number;
}

/** `seed` is secret, so that a hint alone cannot confirm a guess. */
export function hintOf(identifier: string, seed: number): Hint {
  const bytes = Buffer.from(identifier.trim().toLowerCase());
  return {
    hint: finish(bytes.reduce(step, seed)),
    reach: REACH_STEP * Math.ceil(bytes.length / REACH_STEP),
    gaps: bytes.filter((byte) => KINDS[byte] === GAP).length,
  };
}

export interface Hints extends Omit<Hint, 'hint'> {
  readonly seed: number;
  /** 1 at each hint. */
  readonly table: Uint8Array;
}

export function hintsOf(hints: readonly Hint[], seed: number): Hints {
  const all = { seed, table: new Uint8Array(2 ** HINT_BITS), reach: 0, gaps: 0 };
  for (const { hint, reach, gaps } of hints) {
    all.table[hint] = 1;
    all.reach = Math.max(all.reach, reach);
    all.gaps = Math.max(all.gaps, gaps);
  }
  return all;
}

/** Reads on from `start` for as long as an identifier can be, and tries each place where one can end. */
function tryFrom(bytes: Uint8Array, start: number, { seed, table, reach, gaps }: Hints, found: Set<string>): void {
  let [hash, gapsLeft, read] = [seed, gaps, 0];
  for (let at = start; at <= bytes.length; at++) {
    const byte = at < bytes.length ? (bytes[at] as number) : SPACE;
    const kind = KINDS[byte] as number;
    if (kind <= UNHASHED) {
      if (read > 0 && table[finish(hash)] === 1) {
        const written = Buffer.from(bytes.subarray(start, at)).toString();
        found.add(written.replaceAll(BOUNDARY, '').replace(/\\+("?)/g, (_, quote) => quote || '\\'));
      }
      if (read >= reach || at - start > 8 * reach || (kind === GAP && gapsLeft-- === 0)) return;
      // JSON doubles a backslash, and puts one before a quotation mark, at each level of nesting.
      const isEscape = kind === BACKSLASH && (bytes[at + 1] === SLASH_BACK || bytes[at + 1] === QUOTE);
      if (kind === UNHASHED || isEscape) continue;
    }
    hash = step(hash, kind > UNHASHED ? kind : byte);
    read++;
  }
}

/** Adds each stretch that fits a hint and has no letter or digit of ASCII on either side. */
export function findHinted(bytes: Uint8Array, hints: Hints, found: Set<string>): void {
  const { length } = bytes;
  for (let at = 0; at < length; at++) {
    const kind = KINDS[bytes[at] as number] as number;
    if (kind === GAP || kind === BACKSLASH || kind === UNHASHED) continue;
    tryFrom(bytes, at, hints, found);
    if (kind === MARK) continue;
    const isEscapedSpace = at > 0 && bytes[at - 1] === SLASH_BACK && ESCAPED_SPACE[bytes[at] as number] === 1;
    if (isEscapedSpace) continue;
    while (at < length && isWord(bytes[at])) at++;
  }
}

/** The stretches that must be decoded before they are searched, each with room for an identifier on either side. */
export function encodedStretches(bytes: Uint8Array, { gaps }: Hints): Uint8Array[] {
  const stretches: Uint8Array[] = [];
  const { length } = bytes;
  let [start, end] = [0, 0];
  for (let at = 0; at < length; at++) {
    const byte = bytes[at] as number;
    if (ENCODED[byte] === 0 && (byte !== SLASH_BACK || !ESCAPED_IN_A_WORD[bytes[at + 1] ?? SPACE])) continue;
    let from = at;
    for (let left = gaps; from > end; from--) if (KINDS[bytes[from - 1] as number] === GAP && left-- === 0) break;
    if (from > end) {
      stretches.push(bytes.subarray(start, end));
      start = from;
    }
    while (at < length && KINDS[bytes[at] as number] !== GAP) at++;
    end = at;
    for (let left = gaps; end < length; end++) if (KINDS[bytes[end] as number] === GAP && left-- === 0) break;
  }
  return [...stretches, bytes.subarray(start, end)];
}
