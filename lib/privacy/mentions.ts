// Where a user id or an e-mail address appears in a text. Erasure cannot be undone, so only the whole value counts.

import { fnvStep } from '../domain/hash.ts';
import { escapeRegExp } from './fields.ts';
import { isOrdinary, Trait, traitsOf } from './lexicon.ts';
import { decodeText } from './text/decode.ts';

/** These scripts put no space between a word and an id, so a change of script is a boundary. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const SPACED_WORD = `[${LETTER}--${UNSPACED}]`;
const UNSPACED_WORD = `[${LETTER}&&${UNSPACED}]`;
const JOINER = String.raw`[\-.+@]`;

const LABELS = {
  user: `user|customer|client|account|member|owner|login|handle|kunde|kunden|nutzer|konto|usuario|usuário|cliente|cuenta|
    utilisateur|compte|utente|klant|gebruiker|пользователь|пользователя|клиент|клиента|المستخدم|العميل|ग्राहक|उपयोगकर्ता|
    用户|用戶|客户|客戶|账号|ユーザー|顧客|会員|사용자|고객`.replace(/\s/g, ''),
  trace: 'trace',
};
const KIND_OF_ID = 'id|name|naam|number|nummer|no|nr|番号|编号|名|번호';
const AFTER_LABEL = String.raw`[ _.\-]?(?:${KIND_OF_ID})?(?: is| ist| es| est|是|は|는)?[^${LETTER}]{0,12}`;
const MODEL_FIELD = `(?:model(?:_?name|_?id)?|prompt_?version)[^${LETTER}]{1,12}`;

/** `42` or `alice` is as likely to be an amount or a word as it is to be someone's id. */
const COMMONPLACE = /^(?:[\p{L}\p{M}]{1,10}|\d{1,7})$/u;
const IS_UNSPACED = new RegExp(UNSPACED_WORD, 'v');

/** Without escapes or capitals. Dropping NULs makes a rejected UTF-16 file readable too. */
function plain(text: string): string {
  return decodeText(text.replaceAll('\0', '')).text.toLowerCase();
}

/** An everyday English word that is no first name, such as "service" or "reservation". */
export function isEverydayWord(identifier: string): boolean {
  const traits = /^[a-z]+$/i.test(identifier) ? traitsOf(identifier) : 0;
  return isOrdinary(traits) && (traits & Trait.given) === 0;
}

interface MentionOptions {
  readonly of?: keyof typeof LABELS;
  /** No operator will check the matches before they are dropped, so a plain word or a model's name is no match. */
  readonly isUnreviewed?: boolean;
}

/**
 * `u-1` is in "ask u-1." but not in `u-10` or `eu-u-1`. A commonplace id counts only after a word such as "user".
 * A word needs more than that, as in "user: service", since "customer service" names nobody.
 */
export function mentionsOf(
  identifier: string,
  { of = 'user', isUnreviewed = false }: MentionOptions = {},
): (text: string) => boolean {
  const wanted = plain(JSON.stringify(identifier.trim()).slice(1, -1));
  const characters = [...wanted];
  const [first, last] = [characters[0], characters.at(-1)].map((edge = '') =>
    IS_UNSPACED.test(edge) ? UNSPACED_WORD : SPACED_WORD,
  );
  const isWord = isEverydayWord(wanted);
  const before =
    COMMONPLACE.test(wanted) || (isUnreviewed && isWord)
      ? `(?<!${first})(?<=(?:${LABELS[of]})${AFTER_LABEL})${isWord ? `(?<!(?:${LABELS[of]})[ \\-])` : ''}`
      : `(?<!${first}${JOINER}?)${isUnreviewed ? `(?<!${MODEL_FIELD})` : ''}`;
  const pattern = new RegExp(`${before}${escapeRegExp(wanted)}(?!${JOINER}?${last})`, 'vy');
  return (text) => {
    const decoded = plain(text);
    for (let at = decoded.indexOf(wanted); at >= 0; at = decoded.indexOf(wanted, at + 1)) {
      pattern.lastIndex = at;
      if (pattern.test(decoded)) return true;
    }
    return false;
  };
}

const NOT_A_SPACED_WORD = new RegExp(String.raw`${UNSPACED_WORD}+|[^${LETTER}\p{ASCII}]`, 'gv');
const BETWEEN = Buffer.from('\n');

/** Whatever in a text fits a hint: every hinted identifier that it mentions, and a few stretches by chance. */
export function possibleIdentifiers(bytes: Uint8Array, hints: Hints): Set<string> {
  const found = new Set<string>();
  findHinted(bytes, hints, found);
  const decoded = plain(Buffer.concat(encodedStretches(bytes, hints).flatMap((one) => [one, BETWEEN])).toString());
  findHinted(Buffer.from(decoded.replace(NOT_A_SPACED_WORD, `${BOUNDARY}$&${BOUNDARY}`)), hints, found);
  return new Set([...found].map((identifier) => identifier.toLowerCase()));
}

// Hints. Of an erased identifier the store keeps only a keyed hash, which is too slow to compute for every run of words
// in every trace. A hint is a few bits of a quick hash, and rules out nearly all of them in one pass over the bytes.

const HINT_BITS = 20;
/** Lengths are rounded up to this, so that they say little about an identifier. */
const REACH_STEP = 32;

const finish = (hash: number): number => Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - HINT_BITS);

/** Marks where a word begins or ends beside a character outside ASCII. It is no part of the text. */
export const BOUNDARY = '\x01';

/** What each byte is. A word's own bytes stand for themselves, in lower case. */
const GAP = 0;
const MARK = 1;
const BACKSLASH = 2;
const UNHASHED = 3;
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte > 0x7f) return byte;
  if (/\w/.test(character)) return character.toLowerCase().charCodeAt(0);
  if (character === BOUNDARY) return UNHASHED;
  return character === '\\' ? BACKSLASH : ' \n",'.includes(character) ? GAP : MARK;
});

const [SPACE, QUOTE, SLASH_BACK] = [0x20, 0x22, 0x5c];
const tableOf = (holds: (character: string) => boolean): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(holds(String.fromCharCode(byte))));
const ESCAPED_SPACE = tableOf((character) => 'nrt'.includes(character));
/** The escapes are those of `decodeText`. */
const ESCAPED_IN_A_WORD = tableOf((character) => "u_@./'\0".includes(character));
const ENCODED = tableOf((character) => character > '\x7f' || '%&\\\0'.includes(character));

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
    hint: finish(bytes.reduce(fnvStep, seed)),
    reach: REACH_STEP * Math.ceil(bytes.length / REACH_STEP),
    gaps: bytes.filter((byte) => KINDS[byte] === GAP).length,
  };
}

interface Hints extends Omit<Hint, 'hint'> {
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

function written(bytes: Uint8Array): string {
  const text = Buffer.from(bytes).toString();
  return text.replaceAll(BOUNDARY, '').replace(/\\+("?)/g, (_, quote) => quote || '\\');
}

/** Adds each stretch that fits a hint and has no letter or digit of ASCII on either side. */
function findHinted(bytes: Uint8Array, { seed, table, reach, gaps }: Hints, found: Set<string>): void {
  const { length } = bytes;
  for (let start = 0; start < length; start++) {
    const first = KINDS[bytes[start] as number] as number;
    if (first <= UNHASHED && first !== MARK) continue;
    // Reads on for as long as an identifier can be, and tries each place where one can end.
    let hash = seed;
    let gapsLeft = gaps;
    let skipped = 0;
    let wordEnd = -1;
    for (let at = start; ; at++) {
      let kind: number = GAP;
      for (; at < length; at++) {
        kind = KINDS[bytes[at] as number] as number;
        if (kind <= UNHASHED) break;
        hash = fnvStep(hash, kind);
      }
      if (wordEnd < 0) wordEnd = at;
      if (table[finish(hash)] === 1) found.add(written(bytes.subarray(start, at)));
      if (at === length || (kind === GAP && gapsLeft-- === 0)) break;
      if (at - start - skipped >= reach || skipped > 8 * reach) break;
      // JSON doubles a backslash, and puts one before a quotation mark, at each level of nesting.
      const isEscape = kind === BACKSLASH && (bytes[at + 1] === SLASH_BACK || bytes[at + 1] === QUOTE);
      if (kind === UNHASHED || isEscape) skipped++;
      else hash = fnvStep(hash, bytes[at] as number);
    }
    const isEscapedSpace = start > 0 && bytes[start - 1] === SLASH_BACK && ESCAPED_SPACE[bytes[start] as number] === 1;
    if (!isEscapedSpace) start = wordEnd;
  }
}

/** The stretches that must be decoded before they are searched, each with room for an identifier on either side. */
function encodedStretches(bytes: Uint8Array, { gaps }: Hints): Uint8Array[] {
  const stretches: Uint8Array[] = [];
  const { length } = bytes;
  let start = 0;
  let end = 0;
  for (let at = 0; at < length; at++) {
    const byte = bytes[at] as number;
    if (ENCODED[byte] === 0 || (byte === SLASH_BACK && !ESCAPED_IN_A_WORD[bytes[at + 1] ?? SPACE])) continue;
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
