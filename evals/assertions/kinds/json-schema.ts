import { createRequire } from 'node:module';
import type { ValidateFunction } from 'ajv';
import { z } from 'zod';
import { messageOf } from '../../../lib/domain/errors.ts';
import { type JsonObject, tryJson } from '../../../lib/domain/json.ts';
import { splitReasoning } from '../../../lib/formats/answers/reasoning.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

// Ajv loads only for a case that needs it.
const require = createRequire(import.meta.url);

/** Strict mode makes a misspelt keyword an error. Each schema has its own instance, since two may share an `$id`. */
function compile(schema: JsonObject): ValidateFunction {
  const dialect = String(schema.$schema).includes('draft-07') ? 'ajv' : 'ajv/dist/2020.js';
  const Ajv = require(dialect) as typeof import('ajv').Ajv;
  const addFormats = require('ajv-formats') as typeof import('ajv-formats').default;
  return addFormats(new Ajv({ logger: false, validateSchema: false })).compile(schema);
}

const schema = fields({ schema: z.record(z.string(), z.unknown()) }).transform((given, context) => {
  try {
    return compile(given.schema);
  } catch (error) {
    context.addIssue({ code: 'custom', path: ['schema'], message: messageOf(error) });
    return z.NEVER;
  }
});

/** Apart from its reasoning, the whole answer must be JSON, as a program that reads it would need. */
export const jsonSchema = defineKind(['json_schema'], schema, (validate) => ({
  check({ answer }) {
    const value = tryJson(splitReasoning(answer).text);
    if (value === undefined) return failed('the answer is not JSON');
    if (validate(value)) return PASSED;
    return failed((validate.errors ?? []).map((error) => `answer${error.instancePath} ${error.message}`).join('; '));
  },
}));
