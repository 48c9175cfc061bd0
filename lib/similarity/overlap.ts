// Finds where the words of a text stand in a corpus, verbatim or lightly edited.
import { type Alignment, align } from './alignment.ts';
import type { Corpus } from './corpus.ts';
import type { Match } from './match.ts';
import { distinctiveness, type Probe, probeOf } from './probe.ts';
import { findSeeds } from './seeds.ts';
import { CONTENT, FILLER } from './vocabulary.ts';
import { type Word, WordReader, wordsOf } from './words.ts';

/** How distinctive a match must be when it is the whole text, word for word or edited, or only a part of it. */
const DISTINCTIVE = { verbatim: 1.5, edited: 3, sentence: 6, stretch: 9 };
const FEWEST_WORDS = 4;
const LONG_MATCH = 8;
const MOST_OF_TEXT = 0.75;
const MOST_OF_SENTENCE = 0.85;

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

function judge(corpus: Corpus, source: number, probe: Probe, whole: number, alignment: Alignment): Match | undefined {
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
    const match = judge(corpus, source, probe, whole, alignment);
    if (match && (match.kind === 'verbatim' || !matches.has(source))) matches.set(source, match);
    // A long match has a seed at each of its words, and is worth aligning only once.
    if (alignment.positions.length > LONG_MATCH) for (const place of alignment.positions) aligned.add(place);
  }
  return [...matches.values()];
}

/** The names of the sources that hold any of these texts. */
export function contaminatedBy(corpus: Corpus, texts: readonly string[]): string[] {
  const found = new Set(texts.flatMap((text) => findOverlaps(corpus, probeOf(text)).map((match) => match.source)));
  return [...found].flatMap((source) => corpus.sources[source]?.name ?? []).sort();
}
