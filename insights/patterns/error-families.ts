// Finds the words that vary within one kind of error, where their form does not show it: `no stock of blue widgets`.
import { groupBy } from '../../lib/domain/collections.ts';
import { GAP, joinGaps, stem, stemsOf, WORD } from './error-text.ts';
import { isFailureWord } from './failure-words.ts';

export interface Family {
  /** The wording that came first, which later ones do not change. */
  readonly key: string;
  /** The stems that all its wordings have. */
  readonly constant: ReadonlySet<string>;
}

interface Wording {
  readonly key: string;
  readonly stems: ReadonlySet<string>;
}

/** Errors with one key differ at most in letter case, punctuation and the parts that are taken out already. */
export const wordingKey = (error: string): string => stemsOf(error).join(' ');

/** Splitting off less than this share at a time would take time that grows with the square of the wordings. */
const SMALLEST_SPLIT = 0.01;
const LONGEST_USUAL_VALUE = 2.5;

/**
 * How many wordings show that the words in which they differ are values. `user not found` and `order not found` are
 * two errors, so the less they share beside the words of failure, the more it takes. Values are short, so errors
 * that differ in many words may only share a preamble. `varying` is the mean number of those words.
 */
function wordingsNeeded(constant: readonly string[], varying: number): number {
  const frame = constant.filter((word) => !isFailureWord(word)).length;
  if (frame === 0 || varying > LONGEST_USUAL_VALUE) return 8;
  if (frame >= 5 && varying <= 1) return 2;
  return frame >= 3 ? 3 : 4;
}

function countStems(wordings: readonly Wording[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { stems } of wordings) for (const word of stems) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Splits the wordings on their commonest word until each part is one family, or has nothing left to split on. */
function* familiesAmong(all: readonly Wording[]): Generator<[readonly Wording[], Set<string>]> {
  const parts = [all];
  for (let wordings = parts.pop(); wordings; wordings = parts.pop()) {
    const size = wordings.length;
    const counts = [...countStems(wordings)];
    const constant = counts.flatMap(([word, count]) => (count === size ? word : []));
    const [commonest, count] = counts.reduce((best, one) => (one[1] < size && one[1] > best[1] ? one : best), ['', 0]);
    const meanLength = counts.reduce((sum, one) => sum + one[1], 0) / size;
    const isMostlyConstant = constant.length >= Math.min(3, 0.4 * meanLength);
    const varying = meanLength - constant.length;
    const hasFamilyWithin = count >= Math.max(3, 0.45 * size, wordingsNeeded([...constant, commonest], varying - 1));
    if (size >= wordingsNeeded(constant, varying) && isMostlyConstant && !hasFamilyWithin) {
      yield [wordings, new Set(constant)];
    } else if (count >= Math.max(2, size * SMALLEST_SPLIT)) {
      parts.push(...groupBy(wordings, ({ stems }) => stems.has(commonest)).values());
    }
  }
}

/** The wording with one gap for each run of words that are not constant. */
const frameOf = (key: string, constant: ReadonlySet<string>): string =>
  joinGaps(
    key
      .split(' ')
      .map((word) => (constant.has(word) ? word : GAP))
      .join(' '),
  );

/** Each loose wording is tried against this many families of its tool. */
const MOST_FRAMES = 50;
/** A gap at either end may hold the reason of the failure, unless a word such as this introduces a value. */
const HOLDS_VALUES = new RegExp(`^[^${GAP}].*(?:[^${GAP}]|\\b(?:of|for|in|at|from) ${GAP})$`);

/** A value may have a word of failure in it, as `no stock of frozen fish` does. It still belongs with the other values. */
function adoptLoose(keys: readonly string[], families: Map<string, Family>): void {
  const frames = [...new Set(families.values())]
    .map((family) => ({ family, frame: frameOf(family.key, family.constant) }))
    .filter(({ family, frame }) => family.constant.size >= 3 && HOLDS_VALUES.test(frame))
    .slice(0, MOST_FRAMES);
  for (const key of keys.filter((one) => !families.has(one))) {
    const fits = ({ family, frame }: (typeof frames)[number]): boolean =>
      frameOf(key, family.constant) === frame &&
      key.split(' ').some((word) => !family.constant.has(word) && !isFailureWord(word));
    const found = frames.find(fits);
    if (found) families.set(key, found.family);
  }
}

/** Takes the wording keys of one tool's errors, oldest first. Gives the family of each one that has any. */
export function errorFamilies(keys: readonly string[]): Map<string, Family> {
  const wordings = keys.map((key) => ({ key, stems: new Set(key.split(' ')) }));
  const families = new Map<string, Family>();
  for (const alike of groupBy(wordings, ({ stems }) => [...stems].filter(isFailureWord).sort().join()).values()) {
    for (const [members, constant] of familiesAmong(alike)) {
      const family = { key: members[0]?.key ?? '', constant };
      for (const { key } of members) families.set(key, family);
    }
  }
  adoptLoose(keys, families);
  return families;
}

/** The error with only the words that its whole family has. */
export function commonPart(error: string, family: Family | undefined): string {
  return family ? joinGaps(error.replace(WORD, (word) => (family.constant.has(stem(word)) ? word : GAP))) : error;
}
