// Finds where the words of a text appear in a corpus, verbatim or lightly edited.

import type { Corpus } from './corpus.ts';
import type { Match } from './match.ts';
import { distinctiveness, distinctivenessOf, type Probe, probeOf } from './probe.ts';
import { CONTENT, FILLER } from './vocabulary.ts';
import type { WordIndex } from './word-index.ts';
import { type Word, WordReader, wordsOf } from './words.ts';

/** How distinctive a match must be when it is the whole text, word for word or edited, or only a part of it. */
const DISTINCTIVE = { verbatim: 1.5, edited: 3, sentence: 6, stretch: 9 };
const FEWEST_WORDS = 4;
const LONG_MATCH = 8;
const MOST_OF_TEXT = 0.75;
const MOST_OF_SENTENCE = 0.85;

/** The names of the sources that hold any of these texts. */
export function contaminatedBy(corpus: Corpus, texts: readonly string[]): string[] {
  const found = new Set(texts.flatMap((text) => findOverlaps(corpus, probeOf(text)).map((match) => match.source)));
  return [...found].flatMap((source) => corpus.sources[source]?.name ?? []).sort();
}

/** At most one match for each source, verbatim where there is one. */
export function findOverlaps(corpus: Corpus, probe: Probe): Match[] {
  const { index } = corpus;
  const whole = distinctiveness(probe.content);
  if (whole < DISTINCTIVE.verbatim) return [];
  const matches = new Map<number, Match>();
  const aligned = new Set<number>();
  for (const { at, position } of findSeeds(index, probe, MOST_OF_TEXT * Math.min(whole, DISTINCTIVE.sentence))) {
    const source = index.textAt(position);
    if (aligned.has(position) || matches.get(source)?.kind === 'verbatim') continue;
    const [from, to] = [index.bounds[source] as number, index.bounds[source + 1] as number];
    const alignment = align(probe, at, { hashes: index.hashes, from, to }, position);
    const match = toMatch(corpus, source, probe, whole, alignment);
    if (match && (match.kind === 'verbatim' || !matches.has(source))) matches.set(source, match);
    // A long match has a seed at each of its words, and is worth aligning only once.
    if (alignment.positions.length > LONG_MATCH) for (const place of alignment.positions) aligned.add(place);
  }
  return [...matches.values()];
}

function toMatch(corpus: Corpus, source: number, probe: Probe, whole: number, alignment: Alignment): Match | undefined {
  const matched = alignment.matched.map((at) => probe.content[at] as Word);
  const weight = distinctiveness(matched);
  const isWhole = weight >= MOST_OF_TEXT * whole;
  if (weight < (isWhole ? DISTINCTIVE.verbatim : DISTINCTIVE.sentence)) return undefined;
  const [from, to] = [alignment.matched[0] as number, alignment.matched.at(-1) as number];
  if (!isWhole && weight < DISTINCTIVE.stretch && !coversSentence(probe, matched, from, to)) return undefined;

  const [first, last] = [matched[0] as Word, matched.at(-1) as Word];
  const { text } = corpus.sources[source] as Corpus['sources'][number];
  const [start, lastStart] = [0, -1].map((edge) => corpus.index.offsets[alignment.positions.at(edge) as number]) as [
    number,
    number,
  ];
  const lastWord = new WordReader(text, lastStart);
  lastWord.next();
  const place = { source, inSource: { start, end: lastWord.end }, inProbe: { start: first.start, end: last.end } };
  if (!isWhole) return { kind: 'near', ...place };

  const words = sentencesAround(probe.words, first, last);
  if (words.length < FEWEST_WORDS) return undefined;
  const margin = 200 + (words.at(-1) as Word).end - last.end + first.start - (words[0] as Word).start;
  const passage = text.slice(Math.max(0, start - margin), lastWord.end + margin);
  if (holdsVerbatim(passage, words, probe)) return { kind: 'verbatim', ...place };
  const isClose = weight >= DISTINCTIVE.sentence || alignment.gaps <= matched.length / 2;
  const uncommon = new Set(matched.filter((word) => word.weight === CONTENT).map((word) => word.hash));
  return weight >= DISTINCTIVE.edited && isClose && uncommon.size > 1 ? { kind: 'near', ...place } : undefined;
}

/** The probe's words from the start of the first sentence matched to the end of the last. */
function sentencesAround(words: readonly Word[], first: Word, last: Word): Word[] {
  return words.filter(({ sentence }) => sentence >= first.sentence && sentence <= last.sentence);
}

/** Whether a passage has these very words, minor ones too, with anything in place of a pseudonym. */
function holdsVerbatim(passage: string, words: readonly Word[], probe: Probe): boolean {
  const spell = (word: Word): string => (word.weight === FILLER ? '' : `<${word.hash}>`);
  const haystack = wordsOf(passage).map(spell).join('');
  const runs = words.map((word) => (probe.afterPseudonym.has(word) ? '|' : '') + spell(word)).join('');
  let from = 0;
  return runs.split('|').every((run) => {
    const at = haystack.indexOf(run, from);
    from = at + run.length;
    return at >= 0;
  });
}

function coversSentence({ content }: Probe, matched: readonly Word[], from: number, to: number): boolean {
  const sameSentence = (at: number, edge: number): boolean => content[at]?.sentence === content[edge]?.sentence;
  let [first, last] = [from, to];
  while (sameSentence(first - 1, from) && from - first <= matched.length) first--;
  while (sameSentence(last + 1, to) && last - to <= matched.length) last++;
  return matched.length >= MOST_OF_SENTENCE * (last - first + 1);
}

// Seeds: the places in a corpus at which aligning a probe is worth the work.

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
function findSeeds(index: WordIndex, { content, afterPseudonym }: Probe, needed: number): Seed[] {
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

// Alignment: following a match outwards from a seed.

/** Content words that one edit may skip, on both sides together. */
const WIDEST_GAP = 4;
/** Content words of the corpus that one pseudonym may stand for. */
const WIDEST_PSEUDONYM = 12;
const GAP_PENALTY = 0.5;

/** Content words of a probe that appear in a corpus in the same order. */
interface Alignment {
  /** Indices into the probe's content words, ascending. */
  readonly matched: readonly number[];
  /** Where each stands in the corpus. */
  readonly positions: readonly number[];
  /** Words between them that only one side has, other than those that a pseudonym stands for. */
  readonly gaps: number;
}

interface Stretch {
  readonly hashes: Int32Array;
  readonly from: number;
  readonly to: number;
}

/** The alignment through content word `at` of the probe, which stands at `position` in the corpus. */
export function align(probe: Probe, at: number, corpus: Stretch, position: number): Alignment {
  const before = extend(probe, at, corpus, position, -1);
  const after = extend(probe, at, corpus, position, 1);
  return {
    matched: before.matched.toReversed().concat(at, after.matched),
    positions: before.positions.toReversed().concat(position, after.positions),
    gaps: before.gaps + after.gaps,
  };
}

/** Follows a match in one direction across small gaps, and ends it where it was at its best. */
function extend(probe: Probe, at: number, corpus: Stretch, position: number, step: 1 | -1): Alignment {
  const matched: number[] = [];
  const positions: number[] = [];
  let [gaps, best] = [0, { score: 0, length: 0, gaps: 0 }];
  const score = (): number => matched.length - gaps * GAP_PENALTY;

  function advance(skipped: number, passed: number, gap: number): boolean {
    const [i, j] = [at + step * (skipped + 1), position + step * (passed + 1)];
    if (i < 0 || j < corpus.from || j >= corpus.to || probe.content[i]?.hash !== corpus.hashes[j]) return false;
    matched.push(i);
    positions.push(j);
    [at, position] = [i, j];
    gaps += gap;
    if (score() >= best.score) best = { score: score(), length: matched.length, gaps };
    return true;
  }

  function advanceOverGap(): boolean {
    if (probe.afterPseudonym.has(probe.content[step > 0 ? at + 1 : at] as Word)) {
      for (let passed = 0; passed <= WIDEST_PSEUDONYM; passed++) if (advance(0, passed, 0)) return true;
    }
    for (let gap = 0; gap <= WIDEST_GAP; gap++) {
      for (let skipped = 0; skipped <= gap; skipped++) {
        if (advance(skipped, gap - skipped, gap)) return true;
      }
    }
    return false;
  }

  while (advanceOverGap() && score() > best.score - WIDEST_GAP);
  return { matched: matched.slice(0, best.length), positions: positions.slice(0, best.length), gaps: best.gaps };
}
