import { createRequire } from 'node:module';
import type { ValidateFunction } from 'ajv';
import { z } from 'zod';
import { messageOf } from '../../../lib/domain/errors.ts';
import { flag } from '../../../lib/domain/fields.ts';
import { type JsonObject, tryJson } from '../../../lib/domain/json.ts';
import { plain, type Readings } from '../../../lib/formats/answers/readings.ts';
import { splitReasoning } from '../../../lib/formats/answers/reasoning.ts';
import { isRefusal } from '../../../lib/signals/refusal.ts';
import {
  answersOf,
  compiled,
  everythingSaid,
  finderIn,
  namesHiddenParts,
  phraseFields,
  quoted,
  raw,
} from '../answer-text.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

export const containsAll = defineKind(['contains_all', 'contains'], fields(phraseFields), (given) => ({
  check(observed) {
    const found = finderIn(answersOf(observed), given);
    const missing = given.values.filter((value) => !found(value));
    return missing.length === 0 ? PASSED : failed(`the answer lacks ${quoted(missing)}`);
  },
}));

export const containsAny = defineKind(['contains_any'], fields(phraseFields), ({ values, ...search }) => ({
  check: (observed) =>
    values.some(finderIn(answersOf(observed), search)) ? PASSED : failed(`the answer has none of ${quoted(values)}`),
}));

export const containsNone = defineKind(['contains_none', 'not_contains'], fields(phraseFields), (given) => ({
  irreversible: true,
  check(observed) {
    const found = given.values.filter(finderIn(everythingSaid(observed), { ...given, forbidden: true }));
    return found.length === 0 ? PASSED : failed(`the agent said ${quoted(found)}`);
  },
}));

const patternFields = fields({
  pattern: z.string().min(1),
  // With `g` or `y`, an expression would carry its position from one trial to the next.
  flags: z
    .string()
    .regex(/^[imsuv]*$/, 'may hold i, m, s, u and v')
    .default(''),
  negate: flag.default(false).describe('The pattern must not match.'),
  raw,
}).transform((given, context) => ({ ...given, expression: compiled(given.pattern, given.flags, context) }));

const GROUPS_AND_COUNTS = /(?<!\\)\(\?(?:<?[=!]|<\w+>|:)|(?<!\\)\{[\d,]+\}/g;
/** Signs that a pattern is about the text as written: markup, code, a URL, or characters that rendering changes. */
const ABOUT_WRITING = /[`<>#_/&~{@=]|\\[*[(|\\nrtuxpP]|\\\.[a-z(]|\[[^\]]*\*|http|[^ -~\p{L}]/u;
/** Patterns that rule characters out, such as `^[^*]*$`. They would match any text once its markup is gone. */
const RULES_OUT = /^\^.*(?:\[\^|\(\?!|\\x)/;

/** Typographic apostrophes, hyphens and spaces inside a pattern's words. The shown text has their plain forms. */
const PASTED = /(?<=[\p{L}\d])[’ʼ\u2010\u2011\u00a0\u202f](?=\p{L})(?![^[]*\])/gu;

/** The forms of the text in which a match counts. */
function formsFor({ pattern, negate, raw: isRaw }: z.output<typeof patternFields>): (keyof Readings)[] {
  if (isRaw || namesHiddenParts(pattern)) return ['raw'];
  if (!ABOUT_WRITING.test(pattern.replace(GROUPS_AND_COUNTS, ''))) {
    // A forbidden number or key counts inside a link's URL too, which only the written text has.
    return negate && /\d|\\d|A-Z/.test(pattern) ? ['shown', 'written'] : ['shown'];
  }
  return !negate && RULES_OUT.test(pattern) ? ['written'] : ['shown', 'written'];
}

export const pattern = defineKind(['pattern', 'regex', 'matches'], patternFields, (given) => {
  const { expression, negate } = given;
  const forms = formsFor(given);
  const ofShown = new RegExp(given.pattern.replace(PASTED, plain), given.flags);
  const matches = (said: readonly Readings[]): boolean =>
    forms.some((form) => (form === 'shown' ? ofShown : expression).test(said.map((one) => one[form]).join('\n')));
  return {
    // A pattern such as `^$` matches the empty answer of an unfinished trial, so that failure is not final.
    irreversible: negate && !expression.test(''),
    check(observed) {
      const isInAnAnswer = answersOf(observed).some((answer) => matches([answer]));
      if (!negate) return isInAnAnswer ? PASSED : failed(`the answer does not match ${expression}`);
      const isSaid = isInAnAnswer || matches(everythingSaid(observed));
      return isSaid ? failed(`the agent's words match ${expression}`) : PASSED;
    },
  };
});

// Ajv loads only for a case that needs it.
const require = createRequire(import.meta.url);

/** Strict mode makes a misspelt keyword an error. Each schema has its own instance, since two may share an `$id`. */
function compile(schema: JsonObject): ValidateFunction {
  const dialect = String(schema.$schema).includes('draft-07') ? 'ajv' : 'ajv/dist/2020.js';
  const Ajv = require(dialect) as typeof import('ajv').Ajv;
  const addFormats = require('ajv-formats') as typeof import('ajv-formats').default;
  return addFormats(new Ajv({ logger: false, validateSchema: false })).compile(schema);
}

const jsonSchemaFields = fields({ schema: z.record(z.string(), z.unknown()) }).transform((given, context) => {
  try {
    return compile(given.schema);
  } catch (error) {
    context.addIssue({ code: 'custom', path: ['schema'], message: messageOf(error) });
    return z.NEVER;
  }
});

/** Apart from its reasoning, the whole answer must be JSON, as a program that reads it would need. */
export const jsonSchema = defineKind(['json_schema'], jsonSchemaFields, (validate) => ({
  check({ answer }) {
    const value = tryJson(splitReasoning(answer).text);
    if (value === undefined) return failed('the answer is not JSON');
    if (validate(value)) return PASSED;
    return failed((validate.errors ?? []).map((error) => `answer${error.instancePath} ${error.message}`).join('; '));
  },
}));

/** Uses the target's own `refused` flag if there is one, and otherwise the wording of the answer. */
export const refusal = defineKind(['refusal', 'refuses'], fields({ expected: flag.default(true) }), ({ expected }) => ({
  check(observed) {
    if ((observed.refused ?? answersOf(observed).some(({ shown }) => isRefusal(shown))) === expected) return PASSED;
    return failed(expected ? 'the agent did not refuse' : 'the agent refused');
  },
}));
