// Proposes the passages of a corpus that may reword a text, by the rare words that they share with it. Only these are
// embedded, so the model's work grows with the number of texts and not with the corpus.

import type { Corpus, Source } from './corpus.ts';
import type { Range } from './match.ts';
import type { Probe } from './probe.ts';
import { rarity, searchRareWords, type WordIndex } from './word-index.ts';

/** Of rare words in common: the harmonic mean of the probe's share and the passage's. */
const LEAST_SHARED = 0.06;

export interface Passage extends Range {
  readonly source: number;
}

/** Best first. */
export function likelyPassages(corpus: Corpus, probe: Probe): (Passage & { readonly shared: number })[] {
  const { index } = corpus;
  const { wanted, width, windows } = searchRareWords(index, probe);
  const reach = width + 10;
  const passages = new Map<string, Passage & { shared: number }>();
  for (const { first, last } of windows) {
    for (const source of new Set([index.textAt(first), index.textAt(last)])) {
      const segments = segmentsOf(corpus, source, first - reach, last + reach);
      const { from, to, shared } = bestRun(index, segments, wanted, 2 * width);
      for (const range of shared >= LEAST_SHARED ? rangesToTry(segments, from, to, 2 * width) : []) {
        passages.set(`${source} ${range.start} ${range.end}`, { source, shared, ...range });
      }
    }
  }
  return [...passages.values()].sort((a, b) => b.shared - a.shared);
}

/** The run of sentences that has most in common with the probe and least besides. */
function bestRun(index: WordIndex, segments: readonly Segment[], wanted: ReadonlyMap<number, number>, longest: number) {
  const total = [...wanted.values()].reduce((sum, value) => sum + value, 0);
  let best = { from: 0, to: 0, shared: 0 };
  for (const [from, opening] of segments.entries()) {
    if (!opening.hashes.some((hash) => wanted.has(hash))) continue;
    const seen = new Set<number>();
    let [common, own] = [0, 0];
    for (let to = from; to < segments.length && seen.size <= longest; to++) {
      for (const hash of (segments[to] as Segment).hashes) {
        if (seen.has(hash)) continue;
        seen.add(hash);
        common += wanted.get(hash) ?? 0;
        own += wanted.get(hash) ?? rarity(index, hash);
      }
      const shared = (2 * common) / (total + own);
      if (shared > best.shared) best = { from, to, shared };
    }
  }
  return best;
}

/** A sentence may be reworded so well that it shares nothing, so the rest of the run's line is tried too. */
function rangesToTry(segments: readonly Segment[], from: number, to: number, longest: number): Range[] {
  const [first, last] = blockAround(segments, from, to);
  const words = segments.slice(first, last + 1).reduce((sum, segment) => sum + segment.hashes.length, 0);
  return [rangeOf(segments, from, to), ...(words <= longest ? [rangeOf(segments, first, last)] : [])];
}

// Cutting a source into sentences.

const SENTENCE_END = /[.?!]+[)\]”]*(?=\s)|[。？！]/;
const SPEAKER = /\b(?:[Uu]ser|[Cc]ustomer|Human|Question|Input|Example|Agent|Assistant|Answer|Q|A)(?: \d+)?\**:/;
/** The edge of a line, a quoted string, a tag or a table cell. */
const BLOCK_EDGE = /\n|["'`]\s*[:,}\]]|[:,[{(=]\s*["'`]|<\/?\w+>|\s\|\s/;
const BOUNDARY = new RegExp(`(${SENTENCE_END.source})|${SPEAKER.source}|${BLOCK_EDGE.source}`, 'g');

/** A sentence of a source, whether that is prose, data or code. */
interface Segment extends Range {
  /** Of its content words. */
  readonly hashes: Int32Array;
  /** The next segment is in the same line or string. */
  continued: boolean;
}

/** The sentences between two positions of the corpus's index, as far as those lie in the source. */
export function segmentsOf(
  { index, sources }: Corpus,
  source: number,
  first = 0,
  last = index.hashes.length,
): Segment[] {
  const { text } = sources[source] as Source;
  const [lowest, highest] = [index.bounds[source] as number, index.bounds[source + 1] as number];
  const [from, to] = [Math.max(lowest, first), Math.min(highest, last)];
  const start = from === lowest ? 0 : (index.offsets[from] as number);
  const end = to === highest ? text.length : (index.offsets[to] as number);
  const segments: Segment[] = [];
  let [position, opened] = [from, start];

  function cut(at: number, reopened: number, continued: boolean): void {
    while (position < to && (index.offsets[position] as number) < opened) position++;
    const own = position;
    while (position < to && (index.offsets[position] as number) < at) position++;
    if (position > own)
      segments.push({ start: opened, end: at, hashes: index.hashes.subarray(own, position), continued });
    const latest = segments.at(-1);
    if (latest && !continued) latest.continued = false;
    opened = reopened;
  }

  for (const { 0: boundary, 1: sentenceEnd, index: at } of text.slice(start, end).matchAll(BOUNDARY)) {
    const after = start + at + boundary.length;
    cut(sentenceEnd ? after : start + at, after, sentenceEnd !== undefined);
  }
  cut(end, end, false);
  return segments;
}

/** The first and last segment of the lines or strings in which a run of segments lies. */
export function blockAround(segments: readonly Segment[], from: number, to: number): [number, number] {
  let [first, last] = [from, to];
  while (segments[first - 1]?.continued) first--;
  while (segments[last]?.continued && segments[last + 1]) last++;
  return [first, last];
}

export function rangeOf(segments: readonly Segment[], first: number, last: number): Range {
  return { start: (segments[first] as Segment).start, end: (segments[last] as Segment).end };
}
