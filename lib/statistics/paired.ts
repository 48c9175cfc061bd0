import { binomialTest, type Interval, wilsonInterval } from './intervals.ts';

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
