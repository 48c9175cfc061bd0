import { z } from 'zod';
import { fraction } from '../domain/fields.ts';

export const reviewConfig = z.strictObject({
  claim_minutes: z
    .number()
    .positive()
    .max(10_080)
    .default(15)
    .describe('How long a cluster stays with a reviewer who has gone quiet.'),
});

export const healthConfig = z.strictObject({
  recent_days: z
    .number()
    .positive()
    .max(36_500)
    .default(30)
    .describe('Recent production is this many days, up to the newest trace.'),
  max_drift: fraction
    .default(0.2)
    .describe("The share of a dataset's cases that may differ from recent production in one dimension."),
  max_stale_share: fraction.default(0).describe('The share of cases that may follow a superseded policy.'),
  max_median_age_days: z.number().positive().default(180).describe('The median age that cases may reach.'),
  max_failure_mode_share: fraction.default(0.6).describe('The share of cases that one failure mode may take.'),
  max_audit_age_days: z.number().positive().default(8).describe('How old the last privacy audit may be.'),
  max_failure_rate: fraction
    .optional()
    .describe('The production failure rate to stay under. A draw stops once it knows on which side the rate lies.'),
});
