// Writes the config's JSON Schema and reference page from the schema that parses it.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { configSchema } from '../lib/config/schema.ts';
import { packagePath } from '../lib/domain/package.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && !Array.isArray(value);

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type === 'array')
    return isSchema(schema.items) && !schema.items.properties ? `list of ${typeOf(schema.items)}` : 'list';
  const names: Record<string, string> = { string: 'text', object: 'map' };
  return [schema.type ?? 'any']
    .flat()
    .map((type) => names[type] ?? type)
    .join(' or ');
}

function rowsOf(schema: Schema, path: string): string[] {
  const inner = isSchema(schema.items) ? rowsOf(schema.items, `${path}[]`) : [];
  const values = isSchema(schema.additionalProperties) ? rowsOf(schema.additionalProperties, `${path}.NAME`) : [];
  const fields = Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    if (!isSchema(field)) return [];
    const key = path ? `${path}.${name}` : name;
    const shown = field.default === undefined || field.properties ? '' : `\`${JSON.stringify(field.default)}\``;
    const cells = [`\`${key}\``, typeOf(field), shown, field.description ?? ''].map((cell) =>
      cell.replaceAll('|', '\\|'),
    );
    return [...(field.properties && !field.description ? [] : [`| ${cells.join(' | ')} |`]), ...rowsOf(field, key)];
  });
  return [...fields, ...inner, ...values];
}

const schema = z.toJSONSchema(configSchema, {
  io: 'input',
  unrepresentable: 'any',
  // zod leaves out the default of a field that accepts several spellings.
  override({ zodSchema, jsonSchema }) {
    const { def } = zodSchema._zod;
    const value = def.type === 'default' ? def.defaultValue : z.globalRegistry.get(zodSchema)?.default;
    if (value !== undefined) jsonSchema.default = value;
  },
});
writeFileSync(packagePath('schemas/json/config.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);

const sections = Object.entries(schema.properties ?? {}).map(([name, section]) =>
  [
    `## ${name}\n`,
    '| Key | Type | Default | Meaning |',
    '| --- | --- | --- | --- |',
    ...rowsOf(section as Schema, ''),
  ].join('\n'),
);
writeFileSync(
  packagePath('docs/configuration.md'),
  `# Configuration

Goldpan reads \`goldpan.yaml\` in the current folder, or the file that \`--config\` names. For example:

\`\`\`yaml
sampling:
  success_rate: 0.1
contamination:
  corpus: [prompts]
\`\`\`

Every key is optional. An unknown key is refused, and the message gives its line. For completion in your editor, point it
at [the JSON Schema](../schemas/json/config.schema.json).

<!-- \`npm run generate\` writes this page from the descriptions in the config schema. -->

${sections.join('\n\n')}
`,
);
