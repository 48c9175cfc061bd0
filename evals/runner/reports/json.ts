import type { CaseResult, Run, RunSummary } from '../../../lib/domain/run.ts';
import { NOT_THE_PRODUCTION_RATE, notable, tellingTrials } from './explain.ts';

/** The counts and versions, and only those cases and trials that need a look. The whole run is the `--out` file. */
export function jsonReport({ results, ...summary }: Run): RunSummary & { note: string; problems: CaseResult[] } {
  const problems = notable(results).map((result) => ({ ...result, trials: tellingTrials(result) }));
  return { ...summary, note: NOT_THE_PRODUCTION_RATE, problems };
}
