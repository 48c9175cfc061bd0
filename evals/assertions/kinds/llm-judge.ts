import { hash } from 'node:crypto';
import { z } from 'zod';
import { fraction } from '../../../lib/domain/fields.ts';
import { defineKind, fields } from '../kind.ts';

const aboveZero = fraction.refine((value) => value > 0, 'must be above 0, or nothing could fail');

const schema = fields({
  rubric: z.string().trim().min(1),
  threshold: aboveZero.default(0.8).describe('The least score at which a trial passes.'),
  pass_rate: aboveZero.optional().describe("The share of trials that must pass, in place of the run's."),
});

export const llmJudge = defineKind(['llm_judge'], schema, ({ rubric, threshold, pass_rate }) => ({
  judged: { rubricVersion: hash('sha256', `${threshold} ${rubric}`).slice(0, 12), passRate: pass_rate },
  async check(observed, { judge }) {
    const { score, reason } = await judge(rubric, observed);
    return { passed: score >= threshold, score, detail: `scored ${score}, needs ${threshold}. ${reason}`.trim() };
  },
}));
