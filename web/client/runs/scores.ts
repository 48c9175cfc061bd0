import type { RunSummary } from '../../../lib/domain/run.ts';

/** Errored cases stay in the denominator. */
export const passRate = ({ passed, cases }: RunSummary): number => passed / cases;

/** Scores compare only on the same cases under the same judge. Erasure or a selection changes the cases too. */
const comparabilityKey = (run: RunSummary): string =>
  [run.dataset_hash, run.judge_version, run.user_version, run.cases].join(' ');

/**
 * Splits runs, in order of time, wherever their scores stop being comparable. A line may join only the runs of one
 * segment.
 */
export function comparableSegments<Run extends RunSummary>(runs: readonly Run[]): Run[][] {
  const segments: Run[][] = [];
  runs.forEach((run, index) => {
    const earlier = runs[index - 1];
    if (!earlier || comparabilityKey(earlier) !== comparabilityKey(run)) segments.push([]);
    segments.at(-1)?.push(run);
  });
  return segments;
}
