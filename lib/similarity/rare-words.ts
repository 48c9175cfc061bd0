import type { Probe } from './probe.ts';
import type { WordIndex } from './word-index.ts';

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
