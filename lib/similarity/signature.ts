import { hashWord, mix } from '../domain/hash.ts';
import { withoutContactLines, withoutGreetings } from './boilerplate.ts';
import { type PackedWords, packWords, touchesDigit } from './packed-words.ts';
import { FIGURE, FILLER, LIGHT } from './vocabulary.ts';
import { visitWords, type Word } from './words.ts';

/** Longer input is matched only with copies that have the very same words, which bounds the size of a signature. */
const MAX_COMPARED_WORDS = 20_000;

/** What a user said, as hashes. */
export interface Signature {
  /** 52 bits. Equal for the same words in one scope, whatever the case, punctuation, greetings and contact lines. */
  readonly digest: number;
  /** Near-duplicates share at least one. */
  readonly keys: readonly number[];
  readonly packed: PackedWords;
}

/** Signatures of different scopes never match. Undefined when nothing was said. Pass the text through the filter's `blind` first. */
export function signatureOf(turns: readonly string[], scope = ''): Signature | undefined {
  if (turns.every((turn) => turn.trim() === '')) return undefined;
  const text = turns.map(withoutContactLines).join('.\n');
  const seed = hashWord(scope);
  const { words, digest } = wordingOf(text, seed);
  return { digest, keys: lookupKeys(words, seed), packed: packWords(text, words) };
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
  const significant = withoutGreetings(all).filter((word) => word.weight !== FILLER || touchesDigit(text, word));
  const words = significant.length > 0 ? significant : all;
  for (const word of words) digest.add(word);
  return { words, digest: digest.value };
}

// Keys under which near-duplicates find each other. A key only proposes a pair; edits.ts decides.

const SHORT = 8;
const LONG = 24;

/** The lines of the Fano plane: whichever two of the seven groups change, one line avoids both. */
const LINES = [
  [0, 1, 2],
  [0, 3, 4],
  [0, 5, 6],
  [1, 3, 5],
  [1, 4, 6],
  [2, 3, 6],
  [2, 4, 5],
] as const;

const MINHASH_BANDS = 3;
const MINHASH_ROWS = 4;

/** Figures are part of every key, so the same words with another amount are never even compared. */
function lookupKeys(words: readonly Word[], scope: number): number[] {
  const content: Word[] = [];
  let [seed, initials, contentInitials] = [scope, 1, 2];
  for (const word of words) {
    if (word.weight === FIGURE) seed = mix(seed, word.hash);
    else if (word.weight > LIGHT) {
      content.push(word);
      contentInitials = mix(contentInitials, word.initial);
    }
    initials = mix(initials, word.initial);
  }
  if (content.length === 0) return [];
  const hashes = content.map((word) => mix(0, word.hash));
  // Typos seldom change the initials of words, and a greeting does not change those of the content words.
  const keys = [mix(seed, initials)];
  if (content.length <= SHORT) keys.push(mix(seed, contentInitials), ...allButOne(hashes, seed));
  if (content.length >= SHORT) keys.push(...byGroups(content, seed));
  if (content.length >= LONG) keys.push(...byMinHash(hashes, seed));
  return keys;
}

/** All the words, and all but each one. Sums ignore order, so two swapped words keep their keys. */
function allButOne(hashes: readonly number[], seed: number): number[] {
  const total = hashes.reduce((sum, hash) => (sum + hash) | 0, 0);
  return [0, ...hashes].map((left) => mix(seed, (total - left) | 0));
}

/** Every word counts in some key, so texts that share a long template still have keys of their own. */
function byGroups(content: readonly Word[], seed: number): number[] {
  const groups = [1, 2, 3, 4, 5, 6, 7];
  for (const { hash, initial } of content) {
    // Grouped by initial, a typo changes one group and not two.
    const group = Math.abs(initial) % groups.length;
    groups[group] = ((groups[group] as number) + mix(0, hash)) | 0;
  }
  return LINES.map(([a, b, c]) => mix(mix(mix(seed, groups[a] as number), groups[b] as number), groups[c] as number));
}

/** A long text has room for edits in every group, which MinHash survives. */
function byMinHash(hashes: readonly number[], seed: number): number[] {
  const keys: number[] = [];
  for (let band = 0; band < MINHASH_BANDS; band++) {
    let key = seed;
    for (let row = 0; row < MINHASH_ROWS; row++) {
      const multiplier = mix(band, row << 8) | 1;
      let least = 0x7fffffff;
      for (const hash of hashes) least = Math.min(least, Math.imul(hash, multiplier));
      key = mix(key, least);
    }
    keys.push(key);
  }
  return keys;
}
