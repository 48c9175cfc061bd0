import type { CurationConfig } from '../../lib/config/evals.ts';
import type { Case, ToolMock } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { canonicalJson, isObject, type JsonObject, tryJson } from '../../lib/domain/json.ts';
import { MAY_HOLD_LONG_INTEGER } from '../../lib/domain/long-integers.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';
import { parseJson } from '../../lib/formats/files/json.ts';
import { findCandidate } from '../../lib/store/curation/case-sources.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Labels, labelledCase, type Parts } from './draft.ts';
import { answerFingerprint } from './own-answer.ts';

interface Call {
  readonly id: string | undefined;
  readonly tool: string;
  readonly arguments: JsonObject | undefined;
  /** The place of its message in the conversation. */
  readonly at: number;
}

type Result = { returns: unknown; json?: true };
type Answered = Call & { readonly result: Result };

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

/** Some agents give every call the same id, or none, so a result answers the first open call that fits it. */
function answeredCalls(messages: readonly Message[]): Answered[] {
  const answered: Answered[] = [];
  let open: Call[] = [];
  messages.forEach((message, at) => {
    if (message.tool_calls?.length) {
      const stillOpen = open.filter(({ id }) => id && !message.tool_calls?.some((call) => call.id === id));
      const calls = message.tool_calls.map(({ id, function: called }) => {
        const given = readable(called?.arguments || '{}');
        return { id, tool: called?.name ?? '', arguments: isObject(given) ? given : undefined, at };
      });
      open = [...calls, ...stillOpen];
    }
    if (message.role !== 'tool' && message.role !== 'function') return;
    const sameId = open.filter(({ id }) => id === message.tool_call_id);
    const fitting = sameId.length > 0 ? sameId : open;
    const call = fitting.find(({ tool }) => tool === message.name) ?? fitting[0];
    if (!call) return;
    open = open.filter((other) => other !== call);
    if (call.tool) answered.push({ ...call, result: resultOf(textOf(message)) });
  });
  return answered;
}

/**
 * Mocks for the turn that runs from message `from` to `to`. Its own calls count first. A mended agent may look up
 * what the recorded one looked up earlier or later, so the nearest such result is added for other arguments.
 */
export function mocksOf(messages: readonly Message[], from: number, to: number): Record<string, ToolMock> {
  const calls = answeredCalls(messages);
  const keyOf = (call: Call): string => canonicalJson([call.tool, call.arguments]);
  const chosen = calls.filter(({ at }) => at >= from && at < to);
  const known = new Set(chosen.map(keyOf));
  for (const call of [...calls.filter(({ at }) => at < from).reverse(), ...calls.filter(({ at }) => at >= to)]) {
    if (!known.has(keyOf(call))) chosen.push(call);
    known.add(keyOf(call));
  }
  const byTool = new Map<string, Answered[]>();
  for (const call of chosen) byTool.set(call.tool, [...(byTool.get(call.tool) ?? []), call]);
  const mockOf = (own: readonly Answered[]): ToolMock =>
    own.length === 1
      ? { ...own[0]?.result }
      : { calls: own.map((call) => ({ arguments: call.arguments, ...call.result })) };
  return Object.fromEntries([...byTool].map(([tool, own]) => [tool, mockOf(own)]));
}

export interface Turn {
  /** From 1. */
  readonly number: number;
  /** The place of the user's message, and of the next one. */
  readonly from: number;
  readonly to: number;
}

const isPrompt = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** A turn is one message of the user's, and all that the system did about it. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const starts = messages.flatMap(({ role }, at) => (role === 'user' ? [at] : []));
  return starts.map((from, i) => ({ number: i + 1, from, to: starts[i + 1] ?? messages.length }));
}

/**
 * By default the last turn that was answered, since a closing "thanks" is not where a run went wrong. After a crash,
 * the very last turn.
 */
export function chooseTurn({ messages, error }: TraceRecord, wanted?: number): Turn {
  const turns = turnsOf(messages);
  const lastAnswered = error ? undefined : turns.findLast(({ from, to }) => to > from + 1);
  const turn = wanted === undefined ? (lastAnswered ?? turns.at(-1)) : turns[wanted - 1];
  if (turn) return turn;
  throw new UsageError(
    turns.length > 0 ? `This trace has the turns 1 to ${turns.length}.` : 'The user says nothing in this trace.',
  );
}

function cut(trace: TraceRecord, { number, from, to }: Turn): Parts {
  const { messages } = trace;
  const opening = messages.findIndex((message) => !isPrompt(message));
  const answers = messages.slice(from, to).filter(({ role }) => role === 'assistant');
  const chunks = trace.retrievals?.flatMap(({ query, documents }) => documents.map((one) => ({ ...one, query })));
  return {
    origin: {
      source: 'production_sample',
      trace_id: trace.trace_id,
      turn: number,
      agent: trace.agent,
      answer_fingerprint: answerFingerprint(answers.map(textOf)),
    },
    input: { messages: messages.slice(opening, from + 1) },
    context: {
      system_prompt: messages.slice(0, opening).map(textOf).join('\n\n'),
      system_prompt_version: trace.prompt_version,
      model_config: trace.model,
      retrieved_chunks: chunks,
      tools: trace.tools,
      tool_mocks: mocksOf(messages, from, to),
    },
  };
}

/** A draft from a candidate, with nothing expected yet. It is not saved. Without a turn, the last that was answered. */
export async function draftFromCandidate(
  { database, identity }: Store,
  config: CurationConfig,
  traceId: string,
  options: Labels & { readonly turn?: number | undefined } = {},
): Promise<Case> {
  const candidate = await findCandidate(database, traceId, identity.traceKey(traceId));
  if (!candidate) throw new UsageError('No candidate has this trace id. It may be sampled out, expired or erased.');
  const { trace, holdout, ...provenance } = candidate;
  if (holdout) throw new UsageError('This trace is in the holdout, and can never become a case.');
  const parts = cut(trace, chooseTurn(trace, options.turn));
  return labelledCase({ ...parts, origin: { ...parts.origin, ...provenance } }, options, config);
}
