// Fields as people and their tools write them. No message here quotes a value, since a value may be personal.
import { z } from 'zod';
import { isObject, type JsonObject } from './json.ts';
import { MAX_ID_LENGTH } from './limits.ts';
import { parseTime } from './time.ts';

/** An id or a name, which exports often hold as a number. */
export const label = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string({ error: 'must be text' }).trim().max(MAX_ID_LENGTH, `must be at most ${MAX_ID_LENGTH} characters`),
);

function timeFault(value: string | number): string {
  return /^\s*\d{1,2}[-/.]\d{1,2}[-/.]\d{2}/.test(String(value))
    ? 'must be an ISO 8601 or epoch time; a date with the year last is ambiguous'
    : 'must be an ISO 8601 or epoch time, from 1974 to 2199';
}

export const time = z
  .union([z.string(), z.number()], { error: 'must be an ISO 8601 or epoch time' })
  .transform((value, context) => {
    const parsed = parseTime(value);
    if (parsed !== undefined) return new Date(parsed).toISOString();
    context.addIssue(timeFault(value));
    return z.NEVER;
  });

function toNumber(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const match = /^\s*(-?\d*[.,]?\d+(?:e-?\d+)?)\s*(%?)\s*$/i.exec(value);
  // "1,234" could be a thousand or a fraction, and "0,234" only a fraction.
  if (!match?.[1] || /^-?[1-9]\d{0,2},\d{3}$/.test(match[1])) return value;
  return Number(match[1].replace(',', '.')) / (match[2] ? 100 : 1);
}

export const number = z.preprocess(toNumber, z.number({ error: 'must be a number' }));

const FRACTION = 'must be a number from 0 to 1';
export const fraction = z.preprocess(toNumber, z.number({ error: FRACTION }).min(0, FRACTION).max(1, FRACTION));

/** Also from text, as an option, a variable or a query string gives it. */
export function wholeNumber(least: number, most: number): z.ZodCoercedNumber {
  const range = `must be a whole number from ${least} to ${most.toLocaleString('en-US')}`;
  return z.coerce.number({ error: range }).int(range).min(least, range).max(most, range);
}

export const flag = z.union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)], {
  error: 'must be true or false',
});

/** `traceId`, `Trace ID` and `TRACE-ID` all fold to `traceid`. */
function fold(name: string): string {
  return name.toLowerCase().replace(/(?<=[a-z])[\s_-]+|\s+/g, '');
}

/** One of a closed set, in any letter case, with spellings that can mean nothing else. */
export function choice<const Name extends string>(
  names: readonly [Name, ...Name[]],
  synonyms: Readonly<Record<string, Name>> = {},
): z.ZodType<Name> {
  const spellings = new Map([...names.map((name) => [fold(name), name] as const), ...Object.entries(synonyms)]);
  return z.preprocess(
    (value) =>
      typeof value === 'object' ? value : (spellings.get(value as string) ?? spellings.get(fold(`${value}`))),
    z.enum(names, { error: `must be one of ${names.join(', ')}` }),
  );
}

const LONG_LIST = 200;

/** The items to check. zod describes every fault, at a kilobyte each, so a long list is cut after its first. */
export function itemsToCheck(item: z.ZodType, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  const items = value.includes(null) ? value.filter((one) => one !== null) : value;
  const fault = items.length > LONG_LIST ? items.findIndex((one) => !z.validate(item, one)) : -1;
  return fault < 0 ? items : items.slice(0, fault + 1);
}

/** A list, where one item may stand alone. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? itemsToCheck(item, value) : [value]), z.array(item));
}

/**
 * Gives an object's known fields their proper names, and leaves out those that are null or blank.
 * Fields named in `verbatim` keep blank text.
 */
export function tidy(names: readonly string[], verbatim: readonly string[] = []): (value: unknown) => unknown {
  const known = new Set(names);
  const folded = new Map(names.map((name) => [fold(name), name]));
  const isEmpty = (name: string, value: unknown): boolean =>
    value === null || (typeof value === 'string' && !verbatim.includes(name) && value.trim() === '');
  const isTidy = (object: JsonObject): boolean => {
    for (const key in object) if (!known.has(key) || isEmpty(key, object[key])) return false;
    return true;
  };
  return (value) => {
    if (!isObject(value) || isTidy(value)) return value;
    const tidied: JsonObject = {};
    for (const [key, item] of Object.entries(value)) {
      const proper = known.has(key) ? key : folded.get(fold(key));
      const taken = proper !== key && proper !== undefined && (value[proper] ?? tidied[proper]) !== undefined;
      const name = proper === undefined || taken ? key : proper;
      if (item === null || (known.has(name) && isEmpty(name, item))) continue;
      tidied[name === '__proto__' ? '_proto_' : name] = item;
    }
    return tidied;
  };
}

/** An object with these fields in any spelling; other fields stay as they are. */
export function openObject<Shape extends z.ZodRawShape>(
  shape: Shape,
  verbatim: readonly string[] = [],
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$loose>>> {
  return z.preprocess(tidy(Object.keys(shape), verbatim), z.looseObject(shape, { error: 'must be an object' }));
}
