// The tool calls of a trace, each with its result and with what kind of call it is.
import { canonicalJson, isObject, type JsonObject, tryJson } from '../../lib/domain/json.ts';
import { MAY_HOLD_LONG_INTEGER } from '../../lib/domain/long-integers.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { parseJson } from '../../lib/formats/files/json.ts';
import { type Run, readRun } from '../../lib/signals/run.ts';
import { toolKindOf } from '../../lib/signals/tools/kinds.ts';
import { likeness, stemsIn } from '../../lib/similarity/likeness.ts';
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
  readonly handsOver: boolean;
  /** The place of its message in the conversation, and of its result. */
  readonly at: number;
  readonly resultAt: number | undefined;
  readonly result: Result | undefined;
  readonly failed: boolean;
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

const READING_WORD =
  /(?:^|_)(?:get|list|read|fetch|look|check(?!_(?:in|out))|show|view|describe|calc\w*|compute|convert|estimate|track|verify|validate|authenticate|identify|think|browse|status|details?|info|balance|history|availability|weather|forecast|price|quote|policy)(?:_|$)/;

/** A tool that nothing marks as a look-up counts as a change, since trades have far more verbs for those. */
export function changesSomething(tool: string): boolean {
  const { change, searches } = toolKindOf(tool);
  return change !== undefined || !(searches || READING_WORD.test(snakeCase(tool)));
}

/** In order. */
export function recordedCalls(trace: TraceRecord, run: Run = readRun(trace)): RecordedCall[] {
  return run.calls
    .filter(({ tool }) => tool)
    .map(({ tool, kind, arguments: text, message, result }) => {
      const parsed = readable(text || '{}');
      const given = isObject(parsed) ? parsed : undefined;
      const minded = without(given ?? {}, looseArguments(given ?? {}));
      return {
        tool,
        arguments: given,
        minded,
        identifiers: identifiersIn(minded),
        changes: changesSomething(tool),
        handsOver: kind.handsOver,
        at: message,
        resultAt: result?.message,
        result: result && resultOf(result.text),
        failed: result?.failed ?? false,
      };
    });
}

/** Equal for two calls that mean the same, whatever their free text and the order of their lists. */
export function meaningOf({ tool, minded }: Pick<RecordedCall, 'tool' | 'minded'>): string {
  return canonicalJson([
    tool,
    Object.entries(minded)
      .map(([field, value]) => `${field} ${valueKey(value)}`)
      .sort(),
  ]);
}

export const valueKey = (value: unknown): string =>
  Array.isArray(value) ? value.map(canonicalJson).sort().join() : canonicalJson(value ?? null);

export const isWorkingChange = ({ changes, failed }: RecordedCall): boolean => changes && !failed;

export const sharesRecord = (a: RecordedCall, b: RecordedCall): boolean =>
  a.identifiers.some((identifier) => b.identifiers.includes(identifier));

const errorText = ({ failed, result }: RecordedCall): string => (failed ? JSON.stringify(result?.returns) : '');

const PASSING =
  /time[ -]?out|timed out|temporar|try again|unavailable|rate.?limit|too many|connection|\b(?:429|50\d)\b/i;
const NEEDS_A_STEP =
  /\b(?:first|before|not yet|prior to)\b|(?:not|un|must be)[ _]?(?:verified|authenticated|logged)|(?:verification|authentication)[ _](?:is )?required/i;
const BLAMES_ARGUMENTS = /not found|no such|unknown|invalid|missing|malformed|match|add up|expect/i;

/** An outage, which the same call may not meet again. */
export const isOutage = (call: RecordedCall): boolean => PASSING.test(errorText(call));

/** The error says that another call had to come first. */
export const lacksEarlierStep = (call: RecordedCall): boolean => NEEDS_A_STEP.test(errorText(call));

/** Words that any error or tool's name may have. */
const OF_ANY_CALL = 'error failed status message code the and for not get set';

/**
 * Whether the error speaks of this other tool, as "no consent on file" does of `record_consent`. Words that the failed
 * call has in its own name or parameters say nothing of another tool.
 */
export function errorNames(call: RecordedCall, tool: string): boolean {
  if (!call.failed || isOutage(call) || toolKindOf(tool).handsOver) return false;
  const own = stemsIn(snakeCase([OF_ANY_CALL, call.tool, ...Object.keys(call.arguments ?? {})].join(' ')));
  const telling = new Set([...stemsIn(snakeCase(tool))].filter((stem) => !own.has(stem)));
  return likeness(telling, stemsIn(errorText(call))) > 0;
}

/** A call such as a note to self does nothing that a later result could depend on. */
export const isStep = (call: RecordedCall): boolean => !call.failed && call.result?.returns !== '';

/** Keeps the tools that had not worked yet when this call was made. */
export function notDoneBefore(call: RecordedCall, calls: readonly RecordedCall[]): (step: { tool: string }) => boolean {
  const done = new Set(calls.filter((other) => other.at < call.at && !other.failed).map(({ tool }) => tool));
  return ({ tool }) => tool !== call.tool && !done.has(tool);
}

/** How far back or ahead the cause of a result is sought. It keeps a very long trace from taking quadratic time. */
export const REACH = 50;

/** The later call of the same trace that a failed one should have waited for. */
export function stepMadeTooLate(call: RecordedCall, calls: readonly RecordedCall[]): RecordedCall | undefined {
  const isLacking = lacksEarlierStep(call);
  if (!isLacking && !call.changes) return undefined;
  const next = calls.filter((other) => other.at > call.at).slice(0, REACH);
  const later = next.filter(isStep).filter(notDoneBefore(call, calls));
  const named = later.find((step) => (isLacking || step.changes) && errorNames(call, step.tool));
  return named ?? (isLacking ? later[0] : undefined);
}

export const lacksArgument = (call: RecordedCall): boolean =>
  !lacksEarlierStep(call) && /missing|required/i.test(errorText(call));

/** The error may be about the state of a record, and so about what was done to it before. */
export const mayBlameState = (call: RecordedCall): boolean =>
  call.failed && !isOutage(call) && !BLAMES_ARGUMENTS.test(errorText(call));
