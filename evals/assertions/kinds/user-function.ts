import { z } from 'zod';
import { defineKind, fields } from '../kind.ts';
import { answerOf } from '../phrases.ts';

const schema = fields({
  module: z.string().min(1).describe('A JavaScript or TypeScript file, relative to the working directory.'),
  export: z.string().default('default'),
  options: z.unknown().optional().describe('Given to the function.'),
});

const returned = z.union([
  z.boolean().transform((passed) => ({ passed })),
  z.object({ passed: z.boolean(), detail: z.string().optional(), score: z.number().optional() }),
]);

export const userFunction = defineKind(['function', 'custom', 'javascript'], schema, (given) => ({
  async check(observed, { callFunction, case: testCase }) {
    const input = { ...observed, text: answerOf(observed).shown, case: testCase, options: given.options };
    const finding = returned.safeParse(await callFunction(given.module, given.export, input));
    if (!finding.success) throw new Error(`${given.module} must return true, false or { passed, detail }`);
    return finding.data;
  },
}));
