import { z } from 'zod';
import { fraction, label, wholeNumber } from '../domain/fields.ts';

const parameters = z.record(z.string(), z.unknown()).default({});

const knownFailure = z.strictObject({
  case: label.describe("The case's id."),
  reason: z.string().trim().min(1).describe('Why it may fail for now.'),
  expires: z.iso.date('must be a date such as 2027-03-31').describe('The last day, in UTC, on which it is excused.'),
});

const SECONDS = 'must be a number of seconds, up to a day';

export const runConfig = z.strictObject({
  trials: wholeNumber(1, 100_000).default(1).describe('Trials of each case.'),
  concurrency: wholeNumber(1, 1000).default(8).describe('Trials in flight at once.'),
  timeout_seconds: z.coerce
    .number({ error: SECONDS })
    .positive(SECONDS)
    .max(86_400, SECONDS)
    .default(120)
    .describe('For one request to a model or judge, or one attempt of an agent.'),
  retries: wholeNumber(0, 20).default(2).describe('Further attempts after an error. A failure is never retried.'),
  max_steps: wholeNumber(1, 1000)
    .default(20)
    .describe('Model calls in one trial, or tool calls of an agent that runs its own. Past it, the trial fails.'),
  judge_pass_rate: fraction
    .refine((rate) => rate > 0, 'must be above 0')
    .default(0.8)
    .describe('The share of trials in which a judged assertion must pass.'),
  parameters: parameters.describe('Further fields of each request to the model, such as `temperature`.'),
  judge_parameters: parameters.describe("Further fields of each request to the judge. Part of the judge's version."),
  known_failures: z.array(knownFailure).default([]).describe('Cases whose failure does not fail the gate for now.'),
});

export type RunConfig = z.output<typeof runConfig>;
export type KnownFailure = z.output<typeof knownFailure>;
