import { isUtf8 } from 'node:buffer';
import { parse as parseLosslessly } from 'lossless-json';
import { MAX_NESTING, MAX_RECORD_BYTES, MAX_VALUES, MEGABYTE } from '../../domain/limits.ts';
import { type Rejection, reject } from '../../domain/stage.ts';

export interface JsonValue {
  readonly kind: 'json';
  readonly value: unknown;
}

export const TOO_LARGE = reject('too_large', `the record is larger than ${MAX_RECORD_BYTES / MEGABYTE} MB`);
const TOO_DEEP = reject('too_deep', `the record is nested more than ${MAX_NESTING} levels deep`);
export const TOO_MANY_VALUES = reject('too_large', `the record holds more than ${MAX_VALUES / 1e6} million values`);

/** Parsing megabytes of brackets would take seconds and gigabytes, so large texts are measured first. */
function limitPassedBy(text: string): Rejection | undefined {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let i = 0; i < text.length && values <= MAX_VALUES; i++) {
    const code = text.charCodeAt(i);
    if (code === 0x22) inString = !inString;
    else if (inString) i += Number(code === 0x5c);
    else if (code === 0x2c) values++;
    else if (code === 0x7d || code === 0x5d) depth--;
    else if (code === 0x7b || code === 0x5b) {
      if (++depth > MAX_NESTING) return TOO_DEEP;
      values++;
    }
  }
  return values > MAX_VALUES ? TOO_MANY_VALUES : undefined;
}

const FINE = 0;
const ROUNDED = 1;
const DEEP = 2;

function inspect(value: unknown, depth: number): number {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? ROUNDED : FINE;
  if (typeof value !== 'object' || value === null) return FINE;
  if (depth > MAX_NESTING) return DEEP;
  let worst = FINE;
  if (Array.isArray(value)) for (const item of value) worst = Math.max(worst, inspect(item, depth + 1));
  else for (const key in value) worst = Math.max(worst, inspect(value[key as keyof object], depth + 1));
  return worst;
}

function keepDigits(digits: string): number | string {
  const number = Number(digits);
  return Number.isSafeInteger(number) || (/[.e]/i.test(digits) && Number.isFinite(number)) ? number : digits;
}

/** Python writes `NaN` and `Infinity` unless told not to. They become null, as JavaScript would write them. */
function withoutNonFinite(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith('\\') ? token : 'null';
  });
}

/** V8's message can quote the text around the fault, so only its position is passed on. */
function causeOf(error: unknown, text: string): string {
  if (!/^\s*[[{]/.test(text)) return 'a record must start with {, so a title or a comment cannot stand here';
  const position = Number(/at position (\d+)/.exec(String(error))?.[1]);
  if (String(error).includes('end of JSON') || position >= text.trimEnd().length) return 'the record is cut short';
  if (Number.isNaN(position)) return 'a value is missing, or is text without double quotes';
  const afterComma = text[position] === '}' && text.slice(0, position).trimEnd().endsWith(',');
  return `${afterComma ? 'a comma stands before the }' : 'unexpected text'} at character ${position + 1}`;
}

export function parseJsonText(text: string): JsonValue | Rejection {
  const passed = text.length > MEGABYTE && limitPassedBy(text);
  if (passed) return passed;
  try {
    const value: unknown = JSON.parse(text);
    const finding = inspect(value, 1);
    if (finding === DEEP) return TOO_DEEP;
    if (finding === FINE) return { kind: 'json', value };
    const options = { parseNumber: keepDigits, onDuplicateKey: ({ newValue }: { newValue: unknown }) => newValue };
    return { kind: 'json', value: parseLosslessly(text, null, options) };
  } catch (error) {
    const finite = /NaN|Infinity/.test(text) ? withoutNonFinite(text) : text;
    return finite === text ? reject('invalid_json', `not valid JSON: ${causeOf(error, text)}`) : parseJsonText(finite);
  }
}

/** Undefined for text that is not JSON. An integer too long for a number becomes text. */
export function tryExactJson(text: string): unknown {
  const parsed = parseJsonText(text);
  return parsed.kind === 'json' ? parsed.value : undefined;
}

/** One JSON value within the limits. An integer too long for a number becomes text, so that no two ids merge. */
export function parseJson(bytes: Uint8Array): JsonValue | Rejection {
  if (bytes.length > MAX_RECORD_BYTES) return TOO_LARGE;
  if (!isUtf8(bytes)) return reject('not_utf8', 'the record is not UTF-8 text; save the file as UTF-8');
  return parseJsonText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
}
