import type { ToolMock } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { canonicalJson, isObject, type JsonObject, tryJson } from '../../lib/domain/json.ts';
import { MAY_HOLD_LONG_INTEGER } from '../../lib/domain/long-integers.ts';
import type { Message } from '../../lib/domain/trace.ts';
import { parseJson } from '../../lib/formats/files/json.ts';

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

/** A case would hold an integer past 2^53 as text, so a result that has one stays JSON. */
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
