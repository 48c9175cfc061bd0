// A rate in a population that was sampled twice: each group at its own rate, and then each cell of what was kept.

import { sumOf } from '../domain/collections.ts';
import { type Interval, wilsonInterval, zScore } from './intervals.ts';

export interface Cell {
  /** Its members among those that the first selection kept. */
  readonly kept: number;
  /** A simple random sample of those. */
  readonly drawn: number;
  readonly positive: number;
  /** Drawn, with no answer. */
  readonly unknown: number;
}

export interface Group {
  readonly population: number;
  readonly cells: readonly Cell[];
}

export interface RateEstimate extends Interval {
  readonly estimate: number;
  /** The share of the population about which the sample says nothing. */
  readonly unobserved: number;
}

/** The size of a sample with replacement that is as precise. Infinite for a census. */
function effectiveSize(sample: number, population: number): number {
  return sample >= population - 1e-9 ? Infinity : Math.max(sample, (sample * (population - 1)) / (population - sample));
}

/** One end of the interval, with every missing answer taken to lie on that side. */
function bound(groups: readonly Group[], side: 'low' | 'high', confidence: number): number {
  const total = sumOf(groups, (group) => group.population);
  const missing = side === 'high' ? 1 : 0;
  const rateOf = ({ drawn, positive, unknown }: Cell): number =>
    drawn > 0 ? (positive + missing * unknown) / drawn : missing;
  let centre = 0;
  let squaredReach = 0;
  for (const { population, cells } of groups) {
    const kept = sumOf(cells, (cell) => cell.kept);
    const weight = population / total;
    const rate = kept > 0 ? sumOf(cells, (cell) => cell.kept * rateOf(cell)) / kept : missing;
    centre += weight * rate;
    for (const cell of cells) {
      const share = cell.kept / kept;
      // The cell's share of its group is itself an estimate, from the first selection.
      const between = (share * (rateOf(cell) - rate) ** 2) / effectiveSize(kept, population);
      squaredReach += (weight * zScore(confidence)) ** 2 * between;
      const size = effectiveSize(cell.drawn, population * share);
      if (cell.drawn === 0 || size === Infinity) continue;
      const reach = wilsonInterval(rateOf(cell) * size, size, confidence)[side] - rateOf(cell);
      squaredReach += (weight * share * reach) ** 2;
    }
  }
  return Math.min(1, Math.max(0, centre + (missing ? 1 : -1) * Math.sqrt(squaredReach)));
}

/**
 * Wilson intervals of the cells, joined by the method of variance estimates recovery. Unlike an interval from the
 * sample's variance, it stays wide where a heavy cell has shown no positive yet.
 */
export function stratifiedRate(groups: readonly Group[], confidence: number): RateEstimate {
  const total = sumOf(groups, (group) => group.population);
  const parts = groups.flatMap(({ population, cells }) => {
    const kept = sumOf(cells, (cell) => cell.kept);
    return cells
      .filter(({ drawn, unknown }) => drawn > unknown)
      .map(({ kept: own, drawn, positive, unknown }) => ({
        share: (population / total) * (own / kept),
        rate: positive / (drawn - unknown),
        answered: 1 - unknown / drawn,
      }));
  });
  const [low, high] = [bound(groups, 'low', confidence), bound(groups, 'high', confidence)];
  const observed = sumOf(parts, (part) => part.share);
  const estimate = observed > 0 ? sumOf(parts, (part) => part.share * part.rate) / observed : (low + high) / 2;
  const unobserved = 1 - sumOf(parts, (part) => part.share * part.answered);
  return { estimate, low, high, unobserved: unobserved < 1e-9 ? 0 : unobserved };
}
