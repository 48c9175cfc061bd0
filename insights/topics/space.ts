// Turns requests into points whose dot product says how alike they are, by meaning and by words together.
import { hashWord } from '../../lib/domain/hash.ts';
import type { StoredRequest } from '../../lib/store/traces/topics.ts';
import type { Basis } from './groups.ts';
import { isGlue, termsOf } from './terms.ts';
import { addTo, scaleTo, sumOfVectors, unpackVector } from './vectors.ts';

export type Readable = Pick<StoredRequest, 'asked' | 'context' | 'embedding'>;

/** Words tell apart requests that a small model finds alike, and carry those in a language that it knows badly. */
const SHARE_OF_WORDS = 0.25;
const CONTEXT_WEIGHT = 0.5;
const GLUE_WEIGHT = 0.3;
/** Words share this many columns. Where they alone decide, they need more. */
const WORD_COLUMNS = { meaning: 192, words: 768 };
const SHARE_TO_GO_BY_MEANING = 0.9;
/** Cutting words short joins most of their forms, in any language. */
const STEM_LENGTH = 5;
/** In a smaller sample, what all requests have in common may be their one topic, so less of it is taken out. */
const REQUESTS_TO_TRUST_THE_MEAN = 20;

interface Stem {
  readonly column: number;
  /** Its rarity, with a sign so that stems in one column cancel out on average. */
  readonly weight: number;
}

export interface Space {
  /** What the sample's embeddings have in common. Empty if none of them has one. */
  readonly mean: Float32Array;
  readonly basis: Basis;
  /** Those that two requests of the sample have. */
  readonly stems: ReadonlyMap<string, Stem>;
  readonly weightOfOthers: number;
}

function stemsOf({ asked, context }: Readable): Map<string, number> {
  const weighted = (text: string, weight: number): [string, number][] =>
    termsOf(text).map((term) => [term.slice(0, STEM_LENGTH), isGlue(term) ? weight * GLUE_WEIGHT : weight]);
  return new Map([...weighted(context, CONTEXT_WEIGHT), ...weighted(asked, 1)]);
}

export function spaceOf(sample: readonly Readable[]): Space {
  const embeddings = sample.filter(({ embedding }) => embedding).map(({ embedding }) => unpackVector(embedding));
  const mean = sumOfVectors(embeddings).map((sum) => sum / (embeddings.length + REQUESTS_TO_TRUST_THE_MEAN));
  const basis = embeddings.length > sample.length * SHARE_TO_GO_BY_MEANING ? 'meaning' : 'words';

  const counts = new Map<string, number>();
  for (const request of sample)
    for (const stem of stemsOf(request).keys()) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  // Where words alone decide, the rarest must not outweigh those that a whole topic shares.
  const leastCount = basis === 'words' ? Math.sqrt(sample.length) : 1;
  const rarity = (count: number): number => Math.log(1 + sample.length / Math.max(count, leastCount));
  // Dealt out in order of frequency, so that the commonest stems have a column each.
  const shared = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
  const stems = shared.map(([stem, count], rank): [string, Stem] => [
    stem,
    { column: rank % WORD_COLUMNS[basis], weight: rarity(count) * (hashWord(stem) < 0 ? -1 : 1) },
  ]);
  return { mean, basis, stems: new Map(stems), weightOfOthers: rarity(1) / 2 };
}

/** Of length 1 at most. It is shorter where it has words that no other request has. */
export function pointOf(request: Readable, { mean, basis, stems, weightOfOthers }: Space): Float32Array {
  const point = new Float32Array(mean.length + WORD_COLUMNS[basis]);
  const [meaning, words] = [point.subarray(0, mean.length), point.subarray(mean.length)];
  const embedding = unpackVector(request.embedding);
  const hasMeaning = mean.length > 0 && embedding.length === mean.length;
  if (hasMeaning) {
    addTo(embedding, mean, -1);
    meaning.set(scaleTo(embedding, Math.sqrt(1 - SHARE_OF_WORDS)));
  }

  let [known, unknown] = [0, 0];
  for (const [text, weight] of stemsOf(request)) {
    const stem = stems.get(text);
    if (stem) {
      (words[stem.column] as number) += stem.weight * weight;
      known += (stem.weight * weight) ** 2;
    } else {
      unknown += (weightOfOthers * weight) ** 2;
    }
  }
  if (known > 0) scaleTo(words, Math.sqrt(((hasMeaning ? SHARE_OF_WORDS : 1) * known) / (known + unknown)));
  return point;
}
