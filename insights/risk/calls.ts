// What the agent did with its tools, in a form that can be compared between runs.
import { isObject, tryJson } from '../../lib/domain/json.ts';
import type { Message } from '../../lib/domain/trace.ts';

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

const onlyReads = (tool: string): boolean =>
  tool.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).some((word) => READING_VERBS.has(word.toLowerCase()));

function valuesIn(json: string): Call['values'] {
  const values: [string, string][] = [];
  function visit(field: string, value: unknown, depth: number): void {
    if (values.length >= MAX_VALUES || depth > MAX_DEPTH) return;
    if (Array.isArray(value)) for (const item of value) visit(field, item, depth + 1);
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) visit(key, item, depth + 1);
    else if (String(value).length <= MAX_VALUE_LENGTH) values.push([field, String(value)]);
  }
  visit('', tryJson(json) ?? {}, 0);
  return values;
}

/** `errors` holds the places of the results that are errors. */
export function callsIn(messages: readonly Message[], errors: ReadonlySet<number>): Call[] {
  const calls: { id: string | undefined; tool: string; json: string; failed?: boolean }[] = [];
  for (const [place, { role, tool_calls = [], tool_call_id }] of messages.entries()) {
    for (const { id, function: called } of tool_calls) {
      if (called && calls.length < MAX_CALLS) calls.push({ id, tool: called.name, json: called.arguments });
    }
    if (role !== 'tool') continue;
    const waiting = calls.filter(({ failed }) => failed === undefined);
    const answered = waiting.find(({ id }) => id === tool_call_id) ?? waiting[0];
    if (answered) answered.failed = errors.has(place);
  }
  return calls.map(({ tool, json, failed }) => ({
    tool,
    values: valuesIn(json),
    isChange: !failed && !onlyReads(tool),
  }));
}
