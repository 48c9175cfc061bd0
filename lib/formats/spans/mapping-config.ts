import { z } from 'zod';
import { choice, label, listOf, number } from '../../domain/fields.ts';
import { OUTCOMES } from '../../domain/trace.ts';

const names = listOf(label).default([]);

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform((value) => String(value).toLowerCase());

const rule = z
  .strictObject({
    attribute: label.optional().describe('Fits a trace with this span attribute, or this field in its metadata.'),
    score: label.optional().describe('Fits a score of this name, in any letter case.'),
    tool: label.optional().describe('Fits a trace that called this tool.'),
    is: listOf(scalar).optional().describe('Fits only these values or labels, in any letter case.'),
    below: number.optional().describe('Fits only a number under this.'),
    above: number.optional().describe('Fits only a number over this.'),
    outcome: choice(OUTCOMES).optional().describe('Gives this outcome, unless the trace has a worse one.'),
    topic: label.optional().describe('Gives this topic, unless the trace has one.'),
    feedback: choice(['negative', 'neutral', 'positive']).optional().describe('Counts as feedback with this rating.'),
  })
  .refine((r) => [r.attribute, r.score, r.tool].filter(Boolean).length === 1, 'needs one of attribute, score and tool')
  .refine((r) => r.outcome ?? r.topic ?? r.feedback, 'needs an outcome, a topic or feedback to give')
  .refine((r) => !r.tool || (r.is ?? r.below ?? r.above) === undefined, 'a tool has no value to compare');

export const mappingConfig = z.strictObject({
  outcome: names.describe('Attributes or scores that hold an outcome by its name.'),
  confidence: names.describe('Attributes or scores that hold a confidence from 0 to 1.'),
  topic: names.describe('Attributes or scores that hold the topic.'),
  rules: z.array(rule).default([]).describe('Every rule that fits a trace applies.'),
});

export type MappingConfig = z.output<typeof mappingConfig>;
export type MappingRule = z.output<typeof rule>;
