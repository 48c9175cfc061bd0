// Integers past 2^53, which a JavaScript number would round.
import { LosslessNumber, parse, stringify } from 'lossless-json';
import { isObject } from './json.ts';

/** `exactJson` writes it as a number. To `JSON.stringify` it is its digits as text, like such an integer in a call. */
export class LongInteger extends LosslessNumber {
  toJSON(): string {
    return this.value;
  }
}

export const MAY_HOLD_LONG_INTEGER = /\d{16}/;

const isLong = (digits: string): boolean => /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits));

export function exactJson(value: unknown): string {
  const json = JSON.stringify(value);
  return MAY_HOLD_LONG_INTEGER.test(json) ? (stringify(value) as string) : json;
}

/** Text as it is, and any other value as JSON, a `BigInt` included. */
export function asExactText(value: unknown): string {
  return typeof value === 'string' ? value : (stringify(value ?? null) ?? 'null');
}

function parseWith(json: string, long: (digits: string) => unknown): unknown {
  return parse(json, null, {
    parseNumber: (digits) => (isLong(digits) ? long(digits) : Number(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function parseWithLongIntegers(json: string): unknown {
  return parseWith(json, (digits) => new LongInteger(digits));
}

/** Agents pass results on through `JSON.stringify`, which would throw at a `BigInt`. It gives the digits as text. */
function makeWritable(value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  const items = Object.values(value);
  items.forEach(makeWritable);
  if (!items.some((item) => typeof item === 'bigint')) return;
  const written = (item: unknown): unknown => (typeof item === 'bigint' ? String(item) : item);
  const toJSON = (): unknown =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, written(item)]))
      : Object.values(value).map(written);
  Object.defineProperty(value, 'toJSON', { value: toJSON });
}

/** For a user's JavaScript. */
export function parseWithBigInts(json: string): unknown {
  if (!MAY_HOLD_LONG_INTEGER.test(json)) return JSON.parse(json);
  const value = parseWith(json, BigInt);
  makeWritable(value);
  return value;
}
