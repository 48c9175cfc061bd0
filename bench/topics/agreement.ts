// Adjusted mutual information (Vinh, Epps and Bailey, 2010), with the arithmetic mean, as scikit-learn computes it.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';

const sizesOf = (labels: readonly unknown[]): number[] =>
  [...groupBy(labels, (label) => label).values()].map((group) => group.length);

function entropy(labels: readonly unknown[]): number {
  return -sumOf(sizesOf(labels), (size) => (size / labels.length) * Math.log(size / labels.length));
}

/** The mutual information that two random groupings with these sizes have on average. */
function expectedInformation(ours: readonly number[], theirs: readonly number[], total: number): number {
  const logFactorials = [0];
  for (let n = 1; n <= total; n++) logFactorials.push((logFactorials[n - 1] as number) + Math.log(n));
  const logChoose = (n: number, k: number): number =>
    (logFactorials[n] as number) - (logFactorials[k] as number) - (logFactorials[n - k] as number);

  function ofPair(a: number, b: number): number {
    let sum = 0;
    for (let shared = Math.max(1, a + b - total); shared <= Math.min(a, b); shared++) {
      const chance = Math.exp(logChoose(a, shared) + logChoose(total - a, b - shared) - logChoose(total, b));
      sum += chance * (shared / total) * Math.log((total * shared) / (a * b));
    }
    return sum;
  }

  return sumOf(ours, (a) => sumOf(theirs, (b) => ofPair(a, b)));
}

/** 1 for the same grouping, and about 0 for an unrelated one. */
export function adjustedMutualInformation(ours: readonly unknown[], theirs: readonly unknown[]): number {
  const pairs = ours.map((label, index) => JSON.stringify([label, theirs[index]]));
  const mean = (entropy(ours) + entropy(theirs)) / 2;
  const expected = expectedInformation(sizesOf(ours), sizesOf(theirs), ours.length);
  return (2 * mean - entropy(pairs) - expected) / (mean - expected);
}
