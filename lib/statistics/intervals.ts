// Tests and intervals for proportions. Intervals are two-sided and 95%, unless a confidence is given.
import { createRequire } from 'node:module';

/** The package's `exports` hide its own types. */
interface Cephes {
  /** The regularised incomplete beta function. */
  incbet(a: number, b: number, x: number): number;
  /** The inverse of `incbet`. */
  incbi(a: number, b: number, probability: number): number;
  /** The quantile of the standard normal distribution. */
  ndtri(probability: number): number;
}

const require = createRequire(import.meta.url);

/** Loaded on first use, since compiling its WebAssembly would slow the start of every command. */
const cephes = (): Cephes => require('cephes');

/** The chance of at most `successes` in `total` tries. */
function binomialCdf(successes: number, total: number, rate: number): number {
  return successes >= total ? 1 : cephes().incbet(total - successes, successes + 1, 1 - rate);
}

/** The two-sided p-value of the exact test that `successes` of `total` came about at this rate. */
export function binomialTest(successes: number, total: number, rate: number): number {
  const tails = [binomialCdf(successes, total, rate), binomialCdf(total - successes, total, 1 - rate)];
  return Math.min(1, 2 * Math.min(...tails));
}

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export function zScore(confidence = 0.95): number {
  return cephes().ndtri((1 + confidence) / 2);
}

/** Wilson's score interval of a proportion. The counts need not be whole, so an effective sample size will do. */
export function wilsonInterval(successes: number, total: number, confidence = 0.95): Interval {
  if (total === 0) return { low: 0, high: 1 };
  const z = zScore(confidence);
  const centre = successes + (z * z) / 2;
  const spread = z * Math.sqrt((successes * (total - successes)) / total + (z * z) / 4);
  const bound = (sign: number): number => (centre + sign * spread) / (total + z * z);
  return { low: successes === 0 ? 0 : bound(-1), high: successes === total ? 1 : bound(1) };
}

/** The Clopper-Pearson interval of a proportion, which never covers less than it states. */
export function exactInterval(successes: number, total: number, confidence = 0.95): Interval {
  const tail = (1 - confidence) / 2;
  return {
    low: successes === 0 ? 0 : cephes().incbi(successes, total - successes + 1, tail),
    high: successes === total ? 1 : cephes().incbi(successes + 1, total - successes, 1 - tail),
  };
}

// Two runs of the same cases.

/** Pairs of outcomes, counted by which of the two succeeded. */
export interface PairedCounts {
  readonly both: number;
  readonly onlyFirst: number;
  readonly onlySecond: number;
  readonly neither: number;
}

/** The two-sided p-value of McNemar's exact test. */
export function exactPairedTest({ onlyFirst, onlySecond }: PairedCounts): number {
  if (onlyFirst === onlySecond) return 1;
  return binomialTest(onlyFirst, onlyFirst + onlySecond, 0.5);
}

/** The correlation within pairs, with Newcombe's correction for continuity. */
function correlation({ both, onlyFirst, onlySecond, neither }: PairedCounts, total: number): number {
  const margins = (both + onlyFirst) * (onlySecond + neither) * (both + onlySecond) * (onlyFirst + neither);
  const cross = both * neither - onlyFirst * onlySecond;
  return margins === 0 ? 0 : (cross > 0 ? Math.max(cross - total / 2, 0) : cross) / Math.sqrt(margins);
}

/** Of the second proportion less the first, by Newcombe's method 10. It has width even where no pair differs. */
export function pairedDifferenceInterval(counts: PairedCounts, confidence = 0.95): Interval {
  const { both, onlyFirst, onlySecond, neither } = counts;
  const total = both + onlyFirst + onlySecond + neither;
  const side = (successes: number) => {
    const { low, high } = wilsonInterval(successes, total, confidence);
    return { below: successes / total - low, above: high - successes / total };
  };
  const [first, second] = [side(both + onlyFirst), side(both + onlySecond)];
  const phi = correlation(counts, total);
  const reach = (a: number, b: number): number => Math.sqrt(a * a - 2 * phi * a * b + b * b);
  const difference = (onlySecond - onlyFirst) / total;
  return { low: difference - reach(second.below, first.above), high: difference + reach(second.above, first.below) };
}

/**
 * pass^k for each k from 1 to `most`: the chance that k trials, drawn from a case's `trials`, all pass.
 * It is C(passes, k) / C(trials, k), which is unbiased where the pass rate raised to the k is not.
 */
export function passAllOfK(passes: number, trials: number, most: number): number[] {
  let chance = 1;
  return Array.from({ length: most }, (_, drawn) => {
    chance *= Math.max(0, passes - drawn) / (trials - drawn);
    return chance;
  });
}
