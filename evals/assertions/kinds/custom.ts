import { hash } from 'node:crypto';
import { z } from 'zod';
import { fraction } from '../../../lib/domain/fields.ts';
import { answerOf } from '../answer-text.ts';
import { type CheckContext, defineKind, fields, type Observed } from '../kind.ts';
import { rubricText } from '../rubrics.ts';

const aboveZero = fraction.refine((value) => value > 0, 'must be above 0, or nothing could fail');

const judgeFields = fields({
  rubric: z.string().trim().min(1).transform(rubricText),
  threshold: aboveZero.default(0.8).describe('The least score at which a trial passes.'),
  pass_rate: aboveZero.optional().describe("The share of trials that must pass, in place of the run's."),
});

export const llmJudge = defineKind(['llm_judge'], judgeFields, ({ rubric, threshold, pass_rate }) => ({
  judged: { rubricVersion: hash('sha256', `${threshold} ${rubric}`).slice(0, 12), passRate: pass_rate },
  async check(observed, { judge }) {
    const { score, reason } = await judge(rubric, observed);
    return { passed: score >= threshold, score, detail: `scored ${score}, needs ${threshold}. ${reason}`.trim() };
  },
}));

const functionFields = fields({
  module: z.string().min(1).describe('A JavaScript or TypeScript file, relative to the working directory.'),
  export: z.string().default('default'),
  options: z.unknown().optional().describe('Given to the function.'),
});

export const returnedFinding = z.union([
  z.boolean().transform((passed) => ({ passed })),
  z.object({ passed: z.boolean(), detail: z.string().optional(), score: z.number().optional() }),
]);

const inputOf = (observed: Observed, { case: testCase }: CheckContext, options: unknown): object => ({
  ...observed,
  text: answerOf(observed).shown,
  case: testCase,
  options,
});

export const userFunction = defineKind(['function', 'custom', 'javascript'], functionFields, (given) => ({
  async check(observed, checkContext) {
    const input = inputOf(observed, checkContext, given.options);
    const finding = returnedFinding.safeParse(await checkContext.callFunction(given.module, given.export, input));
    if (!finding.success) throw new Error(`${given.module} must return true, false or { passed, detail }`);
    return finding.data;
  },
}));

/** A case only names the command, since cases also come from the workbench, from spreadsheets and from models. */
const commandFields = fields({
  command: z.string().trim().min(1).describe('A name from `run.commands` in the config.'),
  options: z.unknown().optional().describe('Given to the command.'),
});

export const userCommand = defineKind(['command'], commandFields, ({ command, options }) => ({
  check: (observed, checkContext) => checkContext.callCommand(command, inputOf(observed, checkContext, options)),
}));
