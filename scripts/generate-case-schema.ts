// Writes the JSON Schema of a case file from the schemas that parse it.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { ASSERTION_KINDS } from '../evals/assertions/kinds.ts';
import { FAILURE_MODES } from '../evals/cases/taxonomy.ts';
import { caseSchema } from '../lib/domain/case.ts';
import { packagePath } from '../lib/domain/package.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** The loader reads a number as text, and a draft leaves blank what a reviewer must fill in. */
function loosen({ jsonSchema }: { jsonSchema: Schema }): void {
  if (jsonSchema.type !== 'string' || jsonSchema.const !== undefined) return;
  Object.assign(
    jsonSchema,
    { type: ['string', 'number', 'null'] },
    jsonSchema.enum && { enum: [...jsonSchema.enum, null] },
  );
}

function jsonSchemaOf(schema: z.ZodType): Schema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override: loosen,
  });
  return rest;
}

const shape = jsonSchemaOf(caseSchema);
const properties = shape.properties as Record<string, Schema>;

properties.failure_mode = { ...properties.failure_mode, examples: Object.keys(FAILURE_MODES) };
properties.assertions = {
  type: 'array',
  items: {
    type: 'object',
    required: ['kind'],
    properties: { kind: { enum: ASSERTION_KINDS.flatMap(({ names }) => names) } },
    allOf: ASSERTION_KINDS.map(({ names, schema }) => ({
      if: { properties: { kind: { enum: [...names] } } },
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
      then: jsonSchemaOf(schema),
    })),
  },
};

const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Goldpan case', ...shape };
writeFileSync(packagePath('schemas/json/case.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
