import { withoutContactLines } from './contact-lines.ts';
import { greetingAt } from './greetings.ts';
import { hashWord, mix } from './hash.ts';
import { lookupKeys } from './lookup-keys.ts';
import { type Print, printOf, touchesDigit } from './print.ts';
import { FILLER } from './vocabulary.ts';
import { visitWords, type Word } from './words.ts';

/** Longer input is matched only with copies that have the very same words, which bounds the size of a signature. */
const MAX_COMPARED_WORDS = 20_000;

/** What a user said, as hashes. */
export interface Signature {
  /** 52 bits. Equal for the same words in one scope, whatever the case, punctuation, greetings and contact lines. */
  readonly digest: number;
  /** Near-duplicates share at least one. */
  readonly keys: readonly number[];
  readonly print: Print;
}

interface Wording {
  /** Only as many as can be compared, since a word takes twenty times the memory of its text. */
  readonly words: readonly Word[];
  readonly digest: number;
}

class Digest {
  private low: number;
  private high: number;

  constructor(seed: number) {
    this.low = seed;
    this.high = ~seed;
  }

  add({ hash }: Word): void {
    this.low = mix(this.low, hash);
    this.high = mix(this.high, Math.imul(hash, 0x9e3779b1));
  }

  get value(): number {
    return (this.high >>> 12) * 2 ** 32 + (this.low >>> 0);
  }
}

function wordingOf(text: string, seed: number): Wording {
  const digest = new Digest(seed);
  const all: Word[] = [];
  visitWords(text, (word) => {
    if (all.length <= MAX_COMPARED_WORDS) all.push(word);
  });
  if (all.length > MAX_COMPARED_WORDS) {
    visitWords(text, (word) => word.weight !== FILLER && digest.add(word));
    return { words: [], digest: digest.value };
  }
  if (all.length === 0) return { words: [], digest: new Digest(mix(seed, hashWord(text.trim()))).value };
  const telling: Word[] = [];
  for (let at = 0; at < all.length; at++) {
    const word = all[at] as Word;
    const greeting = greetingAt(all, at);
    if (greeting > 0) at += greeting - 1;
    else if (word.weight !== FILLER || touchesDigit(text, word)) telling.push(word);
  }
  const words = telling.length > 0 ? telling : all;
  for (const word of words) digest.add(word);
  return { words, digest: digest.value };
}

/** Signatures of different scopes never match. Undefined when nothing was said. Pseudonyms must have lost their tags. */
export function signatureOf(turns: readonly string[], scope = ''): Signature | undefined {
  if (turns.every((turn) => turn.trim() === '')) return undefined;
  const text = turns.map(withoutContactLines).join('.\n');
  const seed = hashWord(scope);
  const { words, digest } = wordingOf(text, seed);
  return { digest, keys: lookupKeys(words, seed), print: printOf(text, words) };
}

/** A cluster is named after the digest of its first member. */
export function clusterId(digest: number): string {
  return digest.toString(16).padStart(13, '0');
}
