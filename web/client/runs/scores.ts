import type { RunSummary } from '../../../lib/domain/run.ts';

/** Errored cases stay in the denominator. */
export const passRate = ({ passed, cases }: RunSummary): number => passed / cases;

/** Scores compare only on the same cases under the same judge. Erasure or a selection changes the cases too. */
const yardstickOf = (run: RunSummary): string => [run.dataset_hash, run.judge_version, run.cases].join(' ');

/** Runs in order of time, cut wherever the yardstick changes. A line may join only the runs of one stretch. */
export function stretchesOf<Run extends RunSummary>(runs: readonly Run[]): Run[][] {
  const stretches: Run[][] = [];
  runs.forEach((run, index) => {
    const earlier = runs[index - 1];
    if (!earlier || yardstickOf(earlier) !== yardstickOf(run)) stretches.push([]);
    stretches.at(-1)?.push(run);
  });
  return stretches;
}
