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
  /** Where the target says so itself. */
  readonly refused?: boolean | undefined;
  readonly latency_ms: number;
  readonly tokens?: number | undefined;
}

export interface Finding {
  readonly passed: boolean;
  readonly detail?: string | undefined;
  readonly score?: number | undefined;
}

export interface Surroundings {
  readonly case: Case;
  judge(rubric: string, observed: Observed): Promise<{ score: number; reason: string }>;
  callFunction(module: string, name: string, input: unknown): Promise<unknown>;
}

export interface Behaviour {
  /** Throws if it cannot tell, which is an error and not a failure. */
  check(observed: Observed, surroundings: Surroundings): Finding | Promise<Finding>;
  /** The tools that it names, which the agent is offered, each with the arguments that it mentions. */
  readonly tools?: readonly { readonly tool: string; readonly arguments?: object | undefined }[];
  /** Nothing that the agent does later can mend a failure, so one stands even if the trial then breaks off. */
  readonly irreversible?: boolean;
  /** For an assertion that only some failures break for good: whether this is one of them. */
  isPastMending?(observed: Observed): boolean;
  /** Set by an assertion that a model judges. */
  readonly judged?: { readonly rubricVersion: string; readonly passRate?: number | undefined };
}

export interface AssertionKind {
  /** The proper name first, then other spellings. */
  readonly names: readonly [string, ...string[]];
  /** Parses the assertion as a case file has it. */
  readonly schema: z.ZodType<Behaviour>;
}

/** The fields of one kind. Any other field is an error, so a misspelt one cannot weaken a check. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject({
    kind: label,
    name: label.optional().describe('Stands for the assertion in reports.'),
    description: z.string().optional().describe('For the reader.'),
    ...shape,
  });
}

export function defineKind<Fields>(
  names: AssertionKind['names'],
  schema: z.ZodType<Fields>,
  behaviour: (given: Fields) => Behaviour,
): AssertionKind {
  return { names, schema: schema.transform(behaviour) };
}

export const PASSED: Finding = { passed: true };

export function failed(detail: string): Finding {
  return { passed: false, detail };
}
