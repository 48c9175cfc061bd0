// A rewording may share no rare word with its original. Prompts are short, so the smallest sources of a corpus are
// embedded whole, and searched by meaning alone.
import { cosine, type Embedder } from '../inference/embedder.ts';
import type { Corpus } from './corpus.ts';
import type { Passage } from './passages.ts';
import { probeOf, readable } from './probe.ts';
import { blockAround, rangeOf, segmentsOf } from './segments.ts';

/** In content words, about 100 to a kB of prose. A larger corpus is mostly documents, and only its prompts are wanted. */
const WORDS_EMBEDDED = { ofWholeCorpus: 20_000, ofLargerCorpus: 5_000 };
const FEWEST_WORDS = 3;
/** A longer line is read a sentence at a time. */
const MOST_SENTENCES = 3;

type Atlas = readonly (Passage & { readonly vector: Float32Array })[];

export function textAt({ sources }: Corpus, { source, start, end }: Passage): string {
  return sources[source]?.text.slice(start, end) ?? '';
}

function passagesOf(corpus: Corpus, source: number): Passage[] {
  const segments = segmentsOf(corpus, source);
  const passages: Passage[] = [];
  for (let first = 0, last = 0; first < segments.length; first = last + 1) {
    [, last] = blockAround(segments, first, first);
    if (last > first && last - first < MOST_SENTENCES) passages.push({ source, ...rangeOf(segments, first, last) });
    for (const { start, end, hashes } of segments.slice(first, last + 1)) {
      if (hashes.length >= FEWEST_WORDS) passages.push({ source, start, end });
    }
  }
  return passages;
}

export async function drawAtlas(corpus: Corpus, embedder: Embedder): Promise<Atlas> {
  const { bounds } = corpus.index;
  const sizeOf = (source: number): number => (bounds[source + 1] as number) - (bounds[source] as number);
  const atlas: Atlas[number][] = [];
  const { ofWholeCorpus, ofLargerCorpus } = WORDS_EMBEDDED;
  const budget = corpus.index.hashes.length <= ofWholeCorpus ? ofWholeCorpus : ofLargerCorpus;
  let words = 0;
  for (const source of [...corpus.sources.keys()].sort((a, b) => sizeOf(a) - sizeOf(b))) {
    words += sizeOf(source);
    if (words > budget) break;
    for (const passage of passagesOf(corpus, source)) {
      atlas.push({ ...passage, vector: await embedder.embed(readable(probeOf(textAt(corpus, passage)))) });
    }
  }
  return atlas;
}

export function passagesNear(atlas: Atlas, vector: Float32Array, leastCosine: number): Passage[] {
  return atlas.filter((passage) => cosine(vector, passage.vector) >= leastCosine);
}
