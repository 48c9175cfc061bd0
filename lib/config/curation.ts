import { z } from 'zod';
import { fraction, label, listOf } from '../domain/fields.ts';

export const curationConfig = z.strictObject({
  cases: z
    .string()
    .min(1)
    .default('cases')
    .describe('The folder of case files, relative to the config file. `--cases` replaces it.'),
  failure_modes: listOf(label)
    .optional()
    .describe('Your additions to the taxonomy. Once this is set, a failure mode outside the taxonomy is refused.'),
  policies: z
    .record(
      z.string(),
      z.strictObject({
        version: label.describe('The version in force. A case written against another is stale.'),
        owner: label.optional().describe('Who alone may sign off a case that changes this policy.'),
      }),
    )
    .default({})
    .describe('The business policies that expected behaviour follows, by name.'),
  holdout_rate: fraction.optional().meta({
    description:
      'The share of candidates that is never covered and cannot become a case. The store remembers the last value set.',
    default: 0.02,
  }),
  rolling_days: z
    .number()
    .positive()
    .default(30)
    .describe('A rolling dataset takes the cases whose traces happened in this many days.'),
});

export type CurationConfig = z.output<typeof curationConfig>;
