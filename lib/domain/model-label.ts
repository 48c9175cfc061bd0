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
