import { z } from 'zod';
import type { Case } from '../../lib/domain/case.ts';
import { label } from '../../lib/domain/fields.ts';

export interface ObservedCall {
  readonly name: string;
  /** Parsed, or the text as it came if that is not JSON. */
  readonly arguments: unknown;
  /** What the agent was told. */
  readonly result?: unknown;
  /** Whether a mock answered. No call is ever executed. */
  readonly mocked: boolean;
}

/** What the agent did in one trial, as it came. It has not passed the privacy filter. */
export interface Observed {
  readonly answer: string;
  /** What the agent said before its answer, beside its tool calls. */
  readonly remarks: readonly string[];
  readonly tool_calls: readonly ObservedCall[];
  /** Ids of the documents that the agent had, best first. */
  readonly retrieved?: readonly string[] | undefined;
  /** Set only if the target reports it. */
  readonly refused?: boolean | undefined;
  readonly latency_ms: number;
  readonly tokens?: number | undefined;
  /** Set where the user replied. `answer` is then the last answer, and the fields above cover all turns. */
  readonly earlier_answers?: readonly string[];
  /** Set where the user replied: the turns so far. */
  readonly turns?: readonly Turn[];
}

export interface Turn extends Observed {
  /** What the user said to begin it. The first turn begins with the case's messages. */
  readonly user?: string | undefined;
}

export interface Finding {
  readonly passed: boolean;
  readonly detail?: string | undefined;
  readonly score?: number | undefined;
}

export interface CheckContext {
  readonly case: Case;
  judge(rubric: string, observed: Observed): Promise<{ score: number; reason: string }>;
  callFunction(module: string, name: string, input: unknown): Promise<unknown>;
  /** Runs one of `run.commands`. */
  callCommand(name: string, input: unknown): Promise<Finding>;
}

export interface Checker {
  /** Throws if it cannot decide. That makes the trial an error, not a failure. */
  check(observed: Observed, checkContext: CheckContext): Finding | Promise<Finding>;
  /** The tools that it names, which the agent is offered, each with the arguments that it mentions. */
  readonly tools?: readonly { readonly tool: string; readonly arguments?: object | undefined }[];
  /** A failure counts even in a trial that did not finish, since nothing that the agent does later could undo it. */
  readonly irreversible?: boolean;
  /** Like `irreversible`, for an assertion where that depends on what was observed. */
  isFailureFinal?(observed: Observed): boolean;
  /** Set by an assertion that a model judges. */
  readonly judged?: { readonly rubricVersion: string; readonly passRate?: number | undefined };
}

export interface AssertionKind {
  /** The proper name first, then other spellings. */
  readonly names: readonly [string, ...string[]];
  /** Parses the assertion as a case file has it. */
  readonly schema: z.ZodType<Checker>;
}

const TURN = 'must be a number from 1, or last';
export const turnField = z
  .union([z.int(TURN).min(1, TURN), z.literal('last')], TURN)
  .optional()
  .describe("Checks only this turn of the trial. Turn 1 answers the case's messages.");

/** The fields of one kind. Any other field is an error, so a misspelt one cannot weaken a check. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject({
    kind: label,
    name: label.optional().describe('Stands for the assertion in reports.'),
    description: z.string().optional().describe('For the reader.'),
    turn: turnField,
    ...shape,
  });
}

export function defineKind<Fields>(
  names: AssertionKind['names'],
  schema: z.ZodType<Fields>,
  checkerOf: (given: Fields) => Checker,
): AssertionKind {
  return { names, schema: schema.transform(checkerOf) };
}

export const PASSED: Finding = { passed: true };

export function failed(detail: string): Finding {
  return { passed: false, detail };
}
