// Finds where a corpus says the same as a text in other words.

import { cosine, type Embedder } from '../inference/embedder.ts';
import type { Corpus } from './corpus.ts';
import { isEnglish } from './dictionary.ts';
import type { Match, Range } from './match.ts';
import { blockAround, likelyPassages, type Passage, rangeOf, segmentsOf } from './passages.ts';
import { distinctiveness, holdsAnyBeyond, type Probe, probeOf, readable } from './probe.ts';
import { CONTENT, FIGURE } from './vocabulary.ts';
import type { Word } from './words.ts';

const PASSAGES_TRIED = 5;
const DISTINCTIVE = 2;

const SAME_MEANING = 0.76;
/**
 * Embeddings rate two problems of one type almost like a rewording, and so too a customer's message and the rule that
 * answers it. Other figures, another voice and a language other than English each raise the cosine that is needed by this much.
 */
const MARGIN = 0.15;
/** With other figures and less of the rare words in common, a passage is not worth embedding. */
const SHARED_DESPITE_FIGURES = 0.3;
const PERSONAL = /\b(?:I|[Mm]y|me)\b|\bi\b(?![.)])/;
const ASKS = /[?？]/;

/** After this many content words, a last line is a request of its own, and leaks without the rest. */
const LONG_PREAMBLE = 35;

/** At most one match for each source, leaving out the sources in `known`. */
export type ParaphraseFinder = (probe: Probe, known: ReadonlySet<number>) => Promise<Match[]>;

/** The corpus's embedder may cache vectors on disk. Probes hold cases' text, so they get a separate one. */
export async function createParaphraseFinder(
  corpus: Corpus,
  embedders: { readonly probes: Embedder; readonly corpus: Embedder },
): Promise<ParaphraseFinder> {
  const embeddings = await embedPassages(corpus, embedders.corpus);
  return async (probe, known) => {
    const matches = new Map<number, Match>();
    for (const { part, inProbe } of partsOf(probe)) {
      if (distinctiveness(part.content) < DISTINCTIVE || !embedders.probes.reads(part.text)) continue;
      const vector = await embedders.probes.embed(readable(part));
      const likely = likelyPassages(corpus, part)
        .filter(({ source }) => !known.has(source))
        .slice(0, PASSAGES_TRIED)
        .filter((one) => one.shared >= SHARED_DESPITE_FIGURES || !haveOtherFigures(part, probeOf(textAt(corpus, one))));
      for (const place of [...likely, ...passagesNear(embeddings, vector, SAME_MEANING)]) {
        if (known.has(place.source) || matches.has(place.source)) continue;
        const passage = probeOf(textAt(corpus, place));
        if (cosine(vector, await embedders.corpus.embed(readable(passage))) < cosineNeeded(part, passage)) continue;
        matches.set(place.source, { kind: 'paraphrase', source: place.source, inSource: place, inProbe });
      }
    }
    return [...matches.values()];
  };
}

function haveOtherFigures(probe: Probe, passage: Probe): boolean {
  const isFigure = (word: Word): boolean => word.weight === FIGURE;
  return holdsAnyBeyond(probe, passage, isFigure) && holdsAnyBeyond(passage, probe, isFigure);
}

function cosineNeeded(probe: Probe, passage: Probe): number {
  const otherVoice = PERSONAL.test(probe.text) && !PERSONAL.test(passage.text) && !ASKS.test(passage.text);
  const english = probe.words.filter((word) => word.length === 0 || word.weight !== CONTENT || isEnglish(word.hash));
  const otherLanguage = english.length < probe.words.length / 2;
  return (
    SAME_MEANING +
    (otherLanguage ? MARGIN : 0) +
    (haveOtherFigures(probe, passage) ? MARGIN : 0) +
    (otherVoice ? MARGIN : 0)
  );
}

function partsOf(probe: Probe): { part: Probe; inProbe: Range }[] {
  const end = probe.text.trimEnd().length;
  const start = probe.text.lastIndexOf('\n', end - 1) + 1;
  const whole = { part: probe, inProbe: { start: 0, end } };
  if (probe.content.filter((word) => word.start < start).length < LONG_PREAMBLE) return [whole];
  return [whole, { part: probeOf(probe.text.slice(start)), inProbe: { start, end } }];
}

// A rewording may share no rare word with its original. Prompts are short, so the smallest sources of a corpus are
// embedded whole, and searched by meaning alone.

/** In content words, about 100 to a kB of prose. A larger corpus is mostly documents, and only its prompts are wanted. */
const WORDS_EMBEDDED = { ofWholeCorpus: 20_000, ofLargerCorpus: 5_000 };
const FEWEST_WORDS = 3;
/** A longer line is read a sentence at a time. */
const MOST_SENTENCES = 3;

type PassageEmbeddings = readonly (Passage & { readonly vector: Float32Array })[];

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

async function embedPassages(corpus: Corpus, embedder: Embedder): Promise<PassageEmbeddings> {
  const { bounds } = corpus.index;
  const sizeOf = (source: number): number => (bounds[source + 1] as number) - (bounds[source] as number);
  const embeddings: PassageEmbeddings[number][] = [];
  const { ofWholeCorpus, ofLargerCorpus } = WORDS_EMBEDDED;
  const budget = corpus.index.hashes.length <= ofWholeCorpus ? ofWholeCorpus : ofLargerCorpus;
  let words = 0;
  for (const source of [...corpus.sources.keys()].sort((a, b) => sizeOf(a) - sizeOf(b))) {
    words += sizeOf(source);
    if (words > budget) break;
    for (const passage of passagesOf(corpus, source)) {
      embeddings.push({ ...passage, vector: await embedder.embed(readable(probeOf(textAt(corpus, passage)))) });
    }
  }
  return embeddings;
}

function passagesNear(embeddings: PassageEmbeddings, vector: Float32Array, leastCosine: number): Passage[] {
  return embeddings.filter((passage) => cosine(vector, passage.vector) >= leastCosine);
}
