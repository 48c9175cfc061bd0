// Picks the places in a corpus at which aligning a probe is worth the work.
import { distinctivenessOf, type Probe } from './probe.ts';
import type { WordIndex } from './word-index.ts';
import type { Word } from './words.ts';

/** Places tried for one text, rarest pairs of words first, so that a repetitive corpus cannot make it slow. */
const PLACES = { base: 1000, perWord: 10 };
/** Content words on each side of a place that are looked at. A pseudonym may stand for as many again. */
const NEIGHBOURS = 10;
const SLOTS = 0xfff;

/** The distinctiveness of the probe's words around one pair, by hash. Empty between calls. */
const nearby = new Float32Array(SLOTS + 1);

interface Seed {
  /** An index into the probe's content words. */
  readonly at: number;
  readonly position: number;
}

/** Places that have a pair of the probe's words and, around it, others that weigh at least `needed`. */
export function findSeeds(index: WordIndex, { content, afterPseudonym }: Probe, needed: number): Seed[] {
  const pairs: { at: number; places: Int32Array }[] = [];
  for (let at = 0; at + 1 < content.length; at++) {
    const places = index.placesOfPair((content[at] as Word).hash, (content[at + 1] as Word).hash);
    if (places.length > 0) pairs.push({ at, places });
  }
  pairs.sort((a, b) => a.places.length - b.places.length);

  const { hashes } = index;
  const reach = afterPseudonym.size > 0 ? 2 * NEIGHBOURS : NEIGHBOURS;
  const seeds: Seed[] = [];
  let budget = PLACES.base + PLACES.perWord * content.length;
  for (const { at, places } of pairs) {
    if (budget <= 0) break;
    const neighbours = content.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
    for (const word of neighbours)
      nearby[word.hash & SLOTS] = Math.max(nearby[word.hash & SLOTS] as number, distinctivenessOf(word));
    for (const position of places.subarray(0, budget)) {
      if (hashes[position] !== content[at]?.hash) continue;
      const end = Math.min(hashes.length, position + reach + 1);
      let weight = 0;
      for (let i = Math.max(0, position - reach); i < end; i++)
        weight += nearby[(hashes[i] as number) & SLOTS] as number;
      if (weight >= needed) seeds.push({ at, position });
    }
    for (const word of neighbours) nearby[word.hash & SLOTS] = 0;
    budget -= places.length;
  }
  return seeds;
}
