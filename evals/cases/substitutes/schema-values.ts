// A pseudonym is text, where a tool's schema may want a number, an address or a pattern. This makes values that fit.
import { hash } from 'node:crypto';
import { createRequire } from 'node:module';
import type RandExp from 'randexp';
import { isObject, type JsonObject } from '../../../lib/domain/json.ts';
import type { RecordedCall } from '../calls.ts';

// Both load only for a trace that has tool definitions.
const require = createRequire(import.meta.url);

const MOST_DEPTH = 20;
const MOST_TRIES = 20;

/** Follows a local `$ref`, and takes the first choice that is not null. */
function plainSchema(schema: unknown, root: JsonObject, depth = 0): JsonObject {
  if (!isObject(schema) || depth > MOST_DEPTH) return {};
  const path = typeof schema.$ref === 'string' ? schema.$ref.split('/').slice(1) : undefined;
  if (path)
    return plainSchema(
      path.reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), root),
      root,
      depth + 1,
    );
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  const choice = Array.isArray(choices) && choices.find((one) => isObject(one) && one.type !== 'null');
  return choice ? plainSchema(choice, root, depth + 1) : schema;
}

export interface Slot {
  readonly value: string | number;
  readonly schema: JsonObject;
}

function slotsIn(value: unknown, given: unknown, root: JsonObject): Slot[] {
  const schema = plainSchema(given, root);
  if (Array.isArray(value)) return value.flatMap((item) => slotsIn(item, schema.items, root));
  if (!isObject(value)) return typeof value === 'string' || typeof value === 'number' ? [{ value, schema }] : [];
  const properties = isObject(schema.properties) ? schema.properties : {};
  return Object.entries(value).flatMap(([field, item]) => slotsIn(item, properties[field], root));
}

/** Each value in the calls' arguments, with the schema that its tool's definition has for it. */
export function slotsOf(calls: readonly RecordedCall[], schemas: ReadonlyMap<string, JsonObject>): Slot[] {
  return calls.flatMap(({ tool, arguments: given }) => {
    const root = schemas.get(tool);
    return isObject(root) ? slotsIn(given, root, root) : [];
  });
}

/** A schema that cannot be compiled rules nothing out. */
export function createFitTest(): (schema: JsonObject, value: unknown) => boolean {
  const Ajv = require('ajv') as typeof import('ajv').Ajv;
  const addFormats = require('ajv-formats') as typeof import('ajv-formats').default;
  const ajv = addFormats(new Ajv({ logger: false, strict: false, validateSchema: false, unicodeRegExp: false }));
  return (schema, value) => {
    try {
      return ajv.validate(schema, value) === true;
    } catch {
      return true;
    }
  };
}

/** Integers from `least` to `most`, which the seed alone decides. */
function randomFrom(seed: string): (least: number, most: number) => number {
  let count = 0;
  return (least, most) =>
    least + (hash('sha3-256', `${seed} ${count++}`, 'buffer').readUIntBE(0, 6) % (most - least + 1));
}

/** Each lies in a range that is set aside, or in years in which no living person was born. */
const OF_FORMAT = new Map([
  ['email', '[a-z]{10}@example\\.com'],
  ['uri', 'https://[a-z]{10}\\.example/'],
  ['url', 'https://[a-z]{10}\\.example/'],
  ['hostname', '[a-z]{10}\\.example'],
  ['date', '18[5-9]\\d-0[1-9]-[12][0-8]'],
  ['date-time', '18[5-9]\\d-0[1-9]-[12][0-8]T00:00:00Z'],
  ['uuid', '[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}'],
  ['ipv4', '198\\.18\\.1\\d\\d\\.1\\d\\d'],
  ['ipv6', '2001:db8::[0-9a-f]{4}:[0-9a-f]{4}'],
]);

function oneTry(schema: JsonObject, random: ReturnType<typeof randomFrom>): string | number {
  const bound = (name: string): number | undefined => (typeof schema[name] === 'number' ? schema[name] : undefined);
  const types = [schema.type].flat();
  if (!types.includes('string') && (types.includes('integer') || types.includes('number'))) {
    const most = Math.floor(
      bound('maximum') ?? bound('exclusiveMaximum') ?? Math.max(99_999_999, 10 * (bound('minimum') ?? 0)),
    );
    const least = Math.ceil(Math.max(bound('minimum') ?? bound('exclusiveMinimum') ?? 0, Math.min(most, most / 10)));
    return random(Math.min(least, most), most);
  }
  const length = Math.min(Math.max(bound('minLength') ?? 0, 10), bound('maxLength') ?? Infinity, 1000);
  const pattern =
    OF_FORMAT.get(String(schema.format)) ?? (typeof schema.pattern === 'string' ? schema.pattern : `[A-Z]{${length}}`);
  const Generator = require('randexp') as typeof RandExp;
  return Object.assign(new Generator(pattern), { max: 8, randInt: random }).gen();
}

/** A pattern may ask for an enormous text, and a value with a quote in it would break the JSON text that it goes into. */
const ASKS_TOO_MUCH = /\{\d*,?\d{3}|\{.*\).*\{.*\).*\{/;

export function valueFor(
  schema: JsonObject,
  seed: string,
  isGood: (value: string | number) => boolean,
): string | number | undefined {
  if (schema.enum || ASKS_TOO_MUCH.test(String(schema.pattern))) return undefined;
  const random = randomFrom(seed);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const value = oneTry(schema, random);
    if (/^[ !#-[\]-~]+$/.test(String(value)) && isGood(value)) return value;
  }
  return undefined;
}
