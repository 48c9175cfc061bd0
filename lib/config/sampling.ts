import { z } from 'zod';
import { choice, fraction, label, listOf } from '../domain/fields.ts';
import { STRATA } from '../domain/strata.ts';

const rule = z.strictObject({
  name: label.describe('Recorded on every trace that the rule decides.'),
  stratum: listOf(choice(STRATA)).optional().describe('Applies to these strata only.'),
  topic: listOf(label).optional().describe('Applies to these topics only, in any letter case.'),
  agent: listOf(label).optional().describe('Applies to these agents only, in any letter case.'),
  rate: fraction.describe('The share of matching traces to keep.'),
});

export const samplingConfig = z.strictObject({
  rules: z
    .array(rule)
    .refine((rules) => new Set(rules.map(({ name }) => name)).size === rules.length, 'each rule needs its own name')
    .default([])
    .describe('The first rule that fits a trace sets its rate.'),
  success_rate: fraction.default(0.05).describe('The rate of `success` and `unknown` traces that no rule fits.'),
  low_confidence_below: fraction.default(0.5).describe('A confidence under this is the stratum `low_confidence`.'),
});

export type SamplingConfig = z.output<typeof samplingConfig>;
export type SamplingRule = z.output<typeof rule>;
