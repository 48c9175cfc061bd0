// What the agent did with its tools, in a form that can be compared between runs.
import { isObject } from '../../lib/domain/json.ts';
import type { Run } from '../../lib/signals/run.ts';
import { spellingsOf } from '../../lib/signals/tools/kinds.ts';

export interface Call {
  readonly tool: string;
  /** The short values among its arguments, each with the name of its field. Free text differs in every run. */
  readonly values: readonly (readonly [field: string, value: string])[];
  /** It succeeded, and by its name it does more than look something up. */
  readonly isChange: boolean;
}

const MAX_CALLS = 200;
const MAX_VALUES = 100;
const MAX_VALUE_LENGTH = 40;
const MAX_DEPTH = 8;

const READING_VERBS = new Set(
  'get find search list look lookup read fetch query check calculate think retrieve view show describe'.split(' '),
);

/** Unlike the signals, this takes a tool whose name says nothing for a change, since runs that differ in it are telling. */
const onlyReads = (tool: string): boolean => spellingsOf(tool).some((word) => READING_VERBS.has(word));

function valuesIn(input: unknown): Call['values'] {
  const values: [string, string][] = [];
  function visit(field: string, value: unknown, depth: number): void {
    if (values.length >= MAX_VALUES || depth > MAX_DEPTH) return;
    if (Array.isArray(value)) for (const item of value) visit(field, item, depth + 1);
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) visit(key, item, depth + 1);
    else if (String(value).length <= MAX_VALUE_LENGTH) values.push([field, String(value)]);
  }
  visit('', input, 0);
  return values;
}

export function callsIn({ calls }: Run): Call[] {
  return calls.slice(0, MAX_CALLS).map(({ tool, kind, input, result }) => ({
    tool,
    values: valuesIn(input ?? {}),
    isChange: !result?.failed && (kind.change !== undefined || !onlyReads(tool)),
  }));
}
