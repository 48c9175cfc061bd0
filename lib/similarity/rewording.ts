// Decides whether two texts ask the same in other words. A false match would refuse a good case, so in doubt
// the answer is no.

import { hashWord } from '../domain/hash.ts';
import { cosine, type Embedder } from '../inference/embedder.ts';
import { isCountryOrMonth, isEnglish } from './dictionary.ts';
import { holdsAnyBeyond, type Probe, readable } from './probe.ts';
import { CONTENT, DECISIVE, FILLER, LIGHT, NEGATION } from './vocabulary.ts';
import { hashesOf, type Word } from './words.ts';

const SAME_MEANING = 0.88;
const MOST_WORDS_SWAPPED = 2;

const SAME_QUANTITY = new Map(
  Object.entries({ twice: '2', double: '2', thrice: '3', triple: '3', dozen: '12' }).map(([word, figure]) => [
    hashWord(word),
    hashWord(figure),
  ]),
);
/** "One" comes and goes in a rewording, as in "a bag" and "one bag". */
const ONE = hashWord('1');

/** What embeddings hardly notice and no rewording changes: the amounts, the dates and whether there is a negation. */
export function invariantsOf({ content }: Probe): string {
  const marks = content
    .filter(({ weight, hash }) => weight >= DECISIVE && hash !== ONE)
    .map(({ weight, hash }) => (weight === NEGATION ? 'not' : String(SAME_QUANTITY.get(hash) ?? hash)));
  return [...new Set(marks)].sort().join();
}

/** Texts that differ in one small place, or only in order, differ there on purpose: "from A to B", "from B to A". */
function isMinimalPair(one: Probe, other: Probe): boolean {
  const [a, b] = [one, other].map(({ words }) => words.filter((word) => word.weight !== FILLER)) as [Word[], Word[]];
  const bag = (words: readonly Word[]): string =>
    Int32Array.from(words, (word) => word.hash)
      .sort()
      .join();
  if (bag(a) === bag(b)) return true;
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head]?.hash === b[head]?.hash) head++;
  while (head + tail < shorter && a.at(-1 - tail)?.hash === b.at(-1 - tail)?.hash) tail++;
  const changed = [a, b].map(
    (words) => words.slice(head, words.length - tail).filter((word) => word.weight > LIGHT).length,
  );
  return head + tail >= shorter / 2 && (Math.max(...changed) <= MOST_WORDS_SWAPPED || head + tail >= 0.8 * shorter);
}

/** The model reads about this many characters of a text. */
const READ_AT_ONCE = 800;

/** Two long texts must be alike throughout, and not only in the template that they open with. */
async function meanTheSame(one: string, other: string, embedder: Embedder): Promise<boolean> {
  const pieces = Math.ceil(Math.max(one.length, other.length) / READ_AT_ONCE);
  for (let piece = 0; piece < pieces; piece++) {
    const of = (text: string): string =>
      text.slice((piece * text.length) / pieces, ((piece + 1) * text.length) / pieces);
    if (cosine(await embedder.embed(of(one)), await embedder.embed(of(other))) < SAME_MEANING) return false;
  }
  return true;
}

/** With or without its capital. A word that no dictionary has may be a code. */
const mayBeAName = ({ isName, hash, weight }: Word): boolean =>
  isName || isCountryOrMonth(hash) || (weight === CONTENT && !isEnglish(hash));

export async function isRewording(one: Probe, other: Probe, embedder: Embedder): Promise<boolean> {
  if (![one, other].every(({ text }) => embedder.reads(text))) return false;
  if (!(await meanTheSame(readable(one), readable(other), embedder))) return false;
  if (invariantsOf(one) !== invariantsOf(other) || isMinimalPair(one, other)) return false;
  return !(holdsAnyBeyond(one, other, mayBeAName) && holdsAnyBeyond(other, one, mayBeAName));
}

const CONNECTIVES = new Set(
  hashesOf('within inside during via per because since therefore thus which while once upon'),
);
const ENDING = /(?:ing|ed|es|e|s|ly)$/;
const SHARE_KEPT = 0.7;

function stemsOf({ text, content }: Probe): Set<string> {
  const significant = content.filter(({ hash, weight }) => weight < DECISIVE && !CONNECTIVES.has(hash));
  return new Set(significant.map(({ start, end }) => text.slice(start, end).toLowerCase().replace(ENDING, '')));
}

/** Whether `copy` is most of `original` in another order or grammar, with no word of its own. It needs no model. */
export function isRearranged(copy: Probe, original: Probe): boolean {
  const [ours, theirs] = [stemsOf(copy), stemsOf(original)];
  const facts = ({ content }: Probe): number[] => content.flatMap((word) => (word.weight >= DECISIVE ? word.hash : []));
  // The same amounts or negations in another order may be exactly what the reviewer corrected.
  if (facts(copy).join() !== facts(original).join() || ours.size < SHARE_KEPT * theirs.size) return false;
  return [...ours].every((stem) => theirs.has(stem)) && !isMinimalPair(copy, original);
}
