// The tool calls of a trace, each with its result and with what kind of call it is.
import { textOf } from '../../lib/domain/conversation.ts';
import { canonicalJson, isObject, type JsonObject, tryJson } from '../../lib/domain/json.ts';
import { MAY_HOLD_LONG_INTEGER } from '../../lib/domain/long-integers.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { parseJson } from '../../lib/formats/files/json.ts';
import { type Finding, findSignals } from '../../lib/signals/signals.ts';
import { identifiersIn, looseArguments, snakeCase, without } from './arguments.ts';

export type Result = { readonly returns: unknown; readonly json?: true };

export interface RecordedCall {
  readonly tool: string;
  /** Undefined if they are not a JSON object. */
  readonly arguments: JsonObject | undefined;
  /** Its arguments without free text and the like. */
  readonly minded: JsonObject;
  readonly identifiers: readonly string[];
  /** Whether it acts on the world, where other calls only look something up. */
  readonly changes: boolean;
  /** The place of its message in the conversation, and of its result. */
  readonly at: number;
  resultAt?: number;
  result?: Result;
  failed: boolean;
}

/** JSON objects and lists become values, which are easier to read and to edit. */
function readable(text: string): unknown {
  const json = /^\s*[[{]/.test(text) ? parseJson(Buffer.from(text)) : undefined;
  return json?.kind === 'json' ? json.value : text;
}

/** A result with an integer past 2^53 is kept as JSON text, since parsing would turn that integer into a string. */
function resultOf(text: string): Result {
  const returns = readable(text);
  const rounded = returns !== text && MAY_HOLD_LONG_INTEGER.test(text) && tryJson(text);
  return rounded && canonicalJson(rounded) !== canonicalJson(returns) ? { returns: text, json: true } : { returns };
}

const READING_VERB =
  /(?:^|_)(?:get|list|find|search|read|fetch|look|lookup|check(?!_(?:in|out))|query|show|view|retrieve|describe|calc\w*|compute|convert|estimate|track|verify|validate|authenticate|identify|think|reason|browse|grep)(?:_|$)/;
const READING_NOUN = /(?:^|_)(?:status|details?|info|balance|history|availability|weather|forecast|price|quote)$/;
const CHANGING_VERB = /(?:^|_)(?:set|update|change|edit|modify|add|create|delete|remove|clear|send|reset)_/;

/** A tool that nothing marks as a look-up counts as a change, since trades have far more verbs for those. */
function changesSomething(tool: string): boolean {
  const name = snakeCase(tool);
  const [reading, changing] = [name.search(READING_VERB), name.search(CHANGING_VERB)];
  if (changing >= 0 && (reading < 0 || changing < reading)) return true;
  return reading < 0 && !READING_NOUN.test(name);
}

function callOf(tool: string, text: string | undefined, at: number): RecordedCall {
  const parsed = readable(text || '{}');
  const given = isObject(parsed) ? parsed : undefined;
  const minded = without(given ?? {}, looseArguments(given ?? {}));
  const identifiers = identifiersIn(minded);
  return { tool, arguments: given, minded, identifiers, changes: changesSomething(tool), at, failed: false };
}

/** In order. Some agents give every call the same id, or none, so a result answers the first open call that fits it. */
export function recordedCalls(trace: TraceRecord, findings: readonly Finding[] = findSignals(trace)): RecordedCall[] {
  const errors = new Set(findings.flatMap(({ signal, message }) => (signal === 'tool_error' ? message : [])));
  const all: RecordedCall[] = [];
  let open: { readonly id: string | undefined; readonly call: RecordedCall }[] = [];
  trace.messages.forEach((message, at) => {
    if (message.tool_calls?.length) {
      const stillOpen = open.filter(({ id }) => id && !message.tool_calls?.some((call) => call.id === id));
      const made = message.tool_calls.map(({ id, function: called }) => ({
        id,
        call: callOf(called?.name ?? '', called?.arguments, at),
      }));
      for (const { call } of made) if (call.tool) all.push(call);
      open = [...made, ...stillOpen];
    }
    if (message.role !== 'tool' && message.role !== 'function') return;
    const sameId = open.filter(({ id }) => id === message.tool_call_id);
    const fitting = sameId.length > 0 ? sameId : open;
    const answered = fitting.find(({ call }) => call.tool === message.name) ?? fitting[0];
    if (!answered) return;
    open = open.filter((other) => other !== answered);
    Object.assign(answered.call, { resultAt: at, result: resultOf(textOf(message)), failed: errors.has(at) });
  });
  return all;
}

/** Equal for two calls that mean the same, whatever their free text and the order of their lists. */
export function meaningOf({ tool, minded }: Pick<RecordedCall, 'tool' | 'minded'>): string {
  return canonicalJson([tool, Object.entries(minded).map(([field, value]) => `${field} ${valueKey(value)}`).sort()]);
}

export const valueKey = (value: unknown): string =>
  Array.isArray(value) ? value.map(canonicalJson).sort().join() : canonicalJson(value ?? null);

export const isWorkingChange = ({ changes, failed }: RecordedCall): boolean => changes && !failed;

export const sharesRecord = (a: RecordedCall, b: RecordedCall): boolean =>
  a.identifiers.some((identifier) => b.identifiers.includes(identifier));

const errorText = ({ failed, result }: RecordedCall): string => (failed ? JSON.stringify(result?.returns) : '');

const PASSING = /time[ -]?out|timed out|temporar|try again|unavailable|rate.?limit|too many|connection|\b(?:429|50\d)\b/i;
const NEEDS_A_STEP = /\b(?:first|before|not yet|prior to)\b|(?:not|un|must be)[ _]?(?:verified|authenticated|logged)|(?:verification|authentication)[ _](?:is )?required/i;
const BLAMES_ARGUMENTS = /not found|no such|unknown|invalid|missing|malformed|match|add up|expect/i;

/** An outage, which the same call may not meet again. */
export const isOutage = (call: RecordedCall): boolean => PASSING.test(errorText(call));

/** The error says that another call had to come first. */
export const lacksEarlierStep = (call: RecordedCall): boolean => NEEDS_A_STEP.test(errorText(call));

/** The error may be about the state of a record, and so about what was done to it before. */
export const mayBlameState = (call: RecordedCall): boolean =>
  call.failed && !isOutage(call) && !BLAMES_ARGUMENTS.test(errorText(call));
