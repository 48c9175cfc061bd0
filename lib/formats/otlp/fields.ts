// OTLP's fields, as the protobuf decoder gives them and as JSON writers spell them.

import { isObject, type JsonObject } from '../../domain/json.ts';
import type { Attributes } from '../../domain/span.ts';
import { LONG_TEXT_BYTES, setLongText } from '../spans/long-texts.ts';
import { toAttribute } from '../spans/span.ts';
import { asNumber, asText } from '../spans/values.ts';

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

interface Long {
  readonly low: number;
  readonly high: number;
}

const isLong = (value: unknown): value is Long =>
  isObject(value) && typeof value.low === 'number' && typeof value.high === 'number';

/** An integer too long for a number stays text, so that no two ids merge. */
function integer(value: unknown): unknown {
  const number = isLong(value) ? value.high * 2 ** 32 + (value.low >>> 0) : asNumber(value);
  if (Number.isSafeInteger(number)) return number;
  return isLong(value) ? String((BigInt(value.high | 0) << 32n) + BigInt(value.low >>> 0)) : value;
}

function microsecondsIn(nanoseconds: unknown): number {
  if (typeof nanoseconds === 'string') return Number(nanoseconds.slice(0, -3));
  if (!isLong(nanoseconds)) return Math.floor((asNumber(nanoseconds) ?? 0) / 1000);
  // Long division, since the nanoseconds themselves are too many for a number.
  const { high, low } = nanoseconds;
  return Math.trunc(high / 1000) * 2 ** 32 + Math.floor(((high % 1000) * 2 ** 32 + (low >>> 0)) / 1000);
}

/** Epoch microseconds, or zero. */
export function timeOf(nanoseconds: unknown): number {
  const time = microsecondsIn(nanoseconds);
  return Number.isSafeInteger(time) && time > 0 ? time : 0;
}

const HEX = /^[0-9a-f]+$/i;
const BASE64 = /^[\w+/-]+={1,2}$/;

/** Lower-case hex, or empty for an id that is missing or invalid. The specification says hex; some writers use base64. */
export function idOf(id: unknown, bytes: 8 | 16): string {
  let hex = '';
  if (Buffer.isBuffer(id)) hex = id.toString('hex');
  else if (typeof id !== 'string') return '';
  // Tempo leaves out leading zeros.
  else if (HEX.test(id) && id.length >= bytes * 2 - 4) hex = id.toLowerCase().padStart(bytes * 2, '0');
  else if (BASE64.test(id)) hex = Buffer.from(id, 'base64').toString('hex');
  return hex.length === bytes * 2 && /[^0]/.test(hex) ? hex : '';
}

/** The value in an `AnyValue`. Only its own fields count: a decoded message inherits a default for each. */
export function anyValue(any: unknown): unknown {
  if (!isObject(any)) return any;
  for (const kind of Object.keys(any)) {
    const value = any[kind];
    if (value === null) continue;
    if (kind === 'utf8' && Buffer.isBuffer(value)) return value.toString();
    if (kind === 'intValue') return integer(value);
    if (kind === 'arrayValue') return isObject(value) && Array.isArray(value.values) ? value.values.map(anyValue) : [];
    if (kind === 'kvlistValue') {
      const pairs = objectsIn(isObject(value) && value.values);
      return Object.fromEntries(pairs.map((pair) => [asText(pair.key), anyValue(pair.value)]));
    }
    if (kind.endsWith('Value')) return Buffer.isBuffer(value) ? value.toString('base64') : value;
  }
  return undefined;
}

export function attributesOf(owner: unknown): Attributes {
  const attributes: Attributes = {};
  for (const { key, value: any } of objectsIn(isObject(owner) && owner.attributes)) {
    if (typeof key !== 'string') continue;
    if (isObject(any) && Buffer.isBuffer(any.utf8) && any.utf8.length >= LONG_TEXT_BYTES) {
      const { utf8 } = any;
      setLongText(attributes, key, { bytes: utf8.length, utf8: () => utf8 });
      continue;
    }
    const value = toAttribute(anyValue(any));
    if (value !== undefined) attributes[key] = value;
  }
  return attributes;
}

export function isErrorStatus(code: unknown): boolean {
  return code === 2 || (typeof code === 'string' && /^2$|error$/i.test(code));
}

/** The specification allows only camel case in JSON, but Python's protobuf library often writes the proto's own names. */
export function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase()),
      inCamelCase(item),
    ]),
  );
}
