import { mix } from '../domain/hash.ts';
import type { Probe } from './probe.ts';
import { LIGHT } from './vocabulary.ts';
import { WordReader } from './words.ts';

/** The content words of several texts in one sequence, and where each pair of neighbours stands in it. */
export class WordIndex {
  readonly hashes: Int32Array;
  /** Each word's offset in its text. */
  readonly offsets: Int32Array;
  /** The position of each text's first word, and then the end of the last text. */
  readonly bounds: readonly number[];
  private readonly pairs: Postings;
  private singles: Postings | undefined;

  constructor(texts: readonly string[]) {
    let hashes: Int32Array = new Int32Array(1024);
    let offsets: Int32Array = new Int32Array(1024);
    let count = 0;
    const bounds = [0];
    for (const text of texts) {
      for (const word = new WordReader(text); word.next(); ) {
        if (word.weight <= LIGHT) continue;
        if (count === hashes.length) [hashes, offsets] = [doubled(hashes), doubled(offsets)];
        hashes[count] = word.hash;
        offsets[count++] = word.start;
      }
      bounds.push(count);
    }
    this.hashes = hashes.subarray(0, count);
    this.offsets = offsets.subarray(0, count);
    this.bounds = bounds;
    this.pairs = new Postings(count, (at) => pairKey(hashes[at] as number, hashes[at + 1] ?? 0));
  }

  /** Where `first` may be followed by `second`. */
  placesOfPair(first: number, second: number): Int32Array {
    return this.pairs.of(pairKey(first, second));
  }

  /** Where a word may stand. Only the search for paraphrases asks, so only it pays for this index. */
  placesOfWord(hash: number): Int32Array {
    this.singles ??= new Postings(this.hashes.length, (at) => mix(0, this.hashes[at] as number));
    return this.singles.of(mix(0, hash));
  }

  /** Which text holds a position. */
  textAt(position: number): number {
    return countUpTo(this.bounds, position) - 1;
  }
}

function pairKey(first: number, second: number): number {
  return mix(mix(0, first), second);
}

function doubled(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

/** Positions by key, in two typed arrays. A counting sort builds it in linear time, with no object for any position. */
class Postings {
  private readonly starts: Int32Array;
  private readonly positions: Int32Array;
  private readonly mask: number;

  constructor(count: number, keyAt: (position: number) => number) {
    const mask = 2 ** Math.max(16, Math.ceil(Math.log2(count + 1))) - 1;
    const starts = new Int32Array(mask + 2);
    const positions = new Int32Array(count);
    for (let at = 0; at < count; at++) (starts[keyAt(at) & mask] as number)++;
    for (let bucket = 1; bucket < starts.length; bucket++) (starts[bucket] as number) += starts[bucket - 1] as number;
    for (let at = count - 1; at >= 0; at--) positions[--(starts[keyAt(at) & mask] as number)] = at;
    [this.starts, this.positions, this.mask] = [starts, positions, mask];
  }

  /** In ascending order. Other keys may share the bucket, so the caller checks what stands there. */
  of(key: number): Int32Array {
    const bucket = key & this.mask;
    return this.positions.subarray(this.starts[bucket], this.starts[bucket + 1]);
  }
}

/** How many of these ascending numbers are at most `value`. */
export function countUpTo(ascending: readonly number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Finding where a probe's rare words stand close together.

const PLACES_READ = 4000;
const WINDOWS = 6;
const MOST_WORDS = 256;
/** Rarity is measured as if the corpus had at least this many words, since a short one says little about it. */
const SMALLEST_CORPUS = 5000;

/** Positions in a word index. */
interface Window {
  readonly first: number;
  readonly last: number;
  readonly score: number;
}

interface RareWordSearch {
  /** The rarity of each of the probe's words. */
  readonly wanted: ReadonlyMap<number, number>;
  /** The most content words that a rewording of the probe is likely to have. */
  readonly width: number;
  readonly windows: readonly Window[];
}

/** Where the probe's words stand close together, in any order. */
export function searchRareWords(index: WordIndex, probe: Probe): RareWordSearch {
  const content = probe.content.slice(0, MOST_WORDS);
  const wanted = new Map(content.map(({ hash }) => [hash, rarity(index, hash)]));
  const width = Math.ceil(1.3 * content.length) + 2;
  return { wanted, width, windows: bestWindows(index, wanted, width) };
}

export function rarity(index: WordIndex, hash: number): number {
  return Math.log(Math.max(index.hashes.length, SMALLEST_CORPUS) / (index.placesOfWord(hash).length + 2));
}

/** Stretches of the corpus that hold much of the wanted words' rarity, best first and apart from each other. */
function bestWindows(index: WordIndex, wanted: ReadonlyMap<number, number>, width: number): Window[] {
  const found: number[] = [];
  for (const [hash] of [...wanted].sort((a, b) => b[1] - a[1])) {
    const places = index.placesOfWord(hash);
    if (found.length > 0 && found.length + places.length > PLACES_READ) break;
    for (const place of places.subarray(0, PLACES_READ)) if (index.hashes[place] === hash) found.push(place);
  }
  const places = Int32Array.from(found).sort();
  const inside = new Map<number, number>();
  const windows: Window[] = [];
  let [tail, score] = [0, 0];
  const change = (place: number, by: 1 | -1): void => {
    const hash = index.hashes[place] as number;
    const before = inside.get(hash) ?? 0;
    inside.set(hash, before + by);
    if (before === 0 || before + by === 0) score += by * (wanted.get(hash) as number);
  };
  for (const last of places) {
    change(last, 1);
    while ((places[tail] as number) <= last - width) change(places[tail++] as number, -1);
    const first = places[tail] as number;
    const previous = windows.at(-1);
    if (!previous || first > previous.last) windows.push({ first, last, score });
    else if (score > previous.score + 1e-6) windows[windows.length - 1] = { first, last, score };
  }
  return windows.sort((a, b) => b.score - a.score).slice(0, WINDOWS);
}
