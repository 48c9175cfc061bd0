import { groupBy } from '../domain/collections.ts';

/** The chance that a failure scores above a success, where a tie counts as a half. NaN unless there are both. */
export function auc(scores: readonly number[], failed: readonly boolean[]): number {
  const ties = [...groupBy(scores.keys(), (i) => scores[i] as number)].sort(([a], [b]) => a - b);
  let [wins, successesBelow] = [0, 0];
  for (const [, places] of ties) {
    const failures = places.filter((i) => failed[i]).length;
    const successes = places.length - failures;
    wins += failures * (successesBelow + successes / 2);
    successesBelow += successes;
  }
  return wins / (successesBelow * (scores.length - successesBelow));
}

/** Two standard errors above a half, by the variance of the Mann-Whitney statistic for a random ranking. */
export function aucByChance(failed: readonly boolean[]): number {
  const failures = failed.filter(Boolean).length;
  return 0.5 + 2 * Math.sqrt((failed.length + 1) / (12 * failures * (failed.length - failures)));
}
