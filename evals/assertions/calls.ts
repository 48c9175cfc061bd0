import { z } from 'zod';
import { choice, label } from '../../lib/domain/fields.ts';
import { isObject } from '../../lib/domain/json.ts';
import { LongInteger } from '../../lib/domain/long-integers.ts';
import type { ObservedCall } from './kind.ts';

/** `loose` is `subset`, with a number equal to its digits as text. */
export type Match = 'loose' | 'subset' | 'exact';

interface WantedCall {
  readonly tool: string;
  readonly arguments?: object | undefined;
}

export const toolName = label.pipe(z.string().min(1, 'must name a tool'));
export const toolArguments = z.record(z.string(), z.unknown(), { error: 'must map argument names to values' });
export const match = choice(['subset', 'exact']).default('subset');
export const callCount = z.int().min(0);

/** Integers past 2^53 are parsed as text, except those that YAML could hold exactly, so both forms must match. */
function scalarsMatch(wanted: unknown, actual: unknown, how: Match): boolean {
  if (wanted === actual) return true;
  const [number, text] = typeof wanted === 'number' ? [wanted, actual] : [actual, wanted];
  if (typeof number !== 'number' || String(number) !== text) return false;
  return how === 'loose' || Math.abs(number) > Number.MAX_SAFE_INTEGER;
}

/** Under `subset`, objects at any depth may have further keys. Lists must match item by item. */
export function valuesMatch(wanted: unknown, actual: unknown, how: Match): boolean {
  if (wanted instanceof LongInteger) return scalarsMatch(wanted.value, actual, how);
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, i) => valuesMatch(item, actual[i], how))
    );
  }
  if (!isObject(wanted)) return scalarsMatch(wanted, actual, how);
  if (!isObject(actual)) return false;
  const keys = Object.keys(wanted);
  if (how === 'exact' && Object.keys(actual).length !== keys.length) return false;
  return keys.every((key) => Object.hasOwn(actual, key) && valuesMatch(wanted[key], actual[key], how));
}

export function callMatches(wanted: WantedCall, call: ObservedCall, how: Match): boolean {
  return call.name === wanted.tool && (!wanted.arguments || valuesMatch(wanted.arguments, call.arguments, how));
}

export function describeWanted(wanted: WantedCall): string {
  return wanted.arguments ? `${wanted.tool} ${JSON.stringify(wanted.arguments)}` : wanted.tool;
}

export function describeCalls(calls: readonly ObservedCall[]): string {
  return calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`).join(', ') || 'no tool';
}
