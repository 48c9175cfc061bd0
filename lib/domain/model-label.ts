import { spaced } from './text.ts';

export const MODEL_VERDICTS = ['pass', 'fail', 'unsure'] as const;
export type ModelVerdict = (typeof MODEL_VERDICTS)[number];

/** Why the production judge gave no verdict on a candidate. */
export type JudgeProblem = 'refused' | 'timeout' | 'rejected' | 'bad_answer';

export interface Judgement {
  readonly verdict: ModelVerdict;
  /** Empty unless the verdict is `fail` and a mode of the taxonomy fits. */
  readonly failure_mode: string;
  /** One sentence, filtered. */
  readonly reason: string;
  /** With a problem, the verdict is `unsure` and the reason is empty. */
  readonly problem: JudgeProblem | '';
}

/** What the production judge said of a candidate. It settles nothing, and never counts as a person's label. */
export interface ModelLabel extends Judgement {
  readonly labelled_by: 'model';
  /** The model's name, `@`, and a hash of what it was told. */
  readonly judge_version: string;
  readonly judged_at: string;
}

/** The one wording for every place that shows it, so that none leaves out who said it. */
export function describeModelLabel({ judge_version, verdict, failure_mode, reason, problem }: ModelLabel): string {
  if (problem) return `A model (${judge_version}) gave no verdict: ${spaced(problem)}.`;
  const mode = failure_mode && ` (${spaced(failure_mode)})`;
  return `A model (${judge_version}) says "${verdict}"${mode}. ${reason}`.trimEnd();
}
