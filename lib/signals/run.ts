// A trace as the signals read it. Whatever several of them need is worked out here, once.
import { textOf } from '../domain/conversation.ts';
import { tryJson } from '../domain/json.ts';
import type { Message, TraceRecord } from '../domain/trace.ts';
import { has } from './phrases/finder.ts';
import { isErrorResult } from './tools/error-shapes.ts';
import { type ToolKind, toolKindOf } from './tools/kinds.ts';
import { readRequest, type UserText } from './user/request.ts';

interface Placed {
  /** The index in `trace.messages`. */
  readonly message: number;
  /** How many times the user has spoken by then. */
  readonly turn: number;
}

export interface Result {
  readonly message: number;
  readonly text: string;
  readonly failed: boolean;
}

export interface Call extends Placed {
  readonly id: string | undefined;
  readonly tool: string;
  readonly kind: ToolKind;
  readonly arguments: string;
  /** The arguments, parsed. Undefined if they are no JSON, or too long to be worth it. */
  readonly input: unknown;
  result: Result | undefined;
}

export interface Request extends Placed, UserText {}

/** A message of the agent that calls no tool. */
export interface Answer extends Placed {
  readonly text: string;
}

export interface Run {
  readonly trace: TraceRecord;
  /** The text of each message. */
  readonly texts: readonly string[];
  readonly requests: readonly Request[];
  readonly answers: readonly Answer[];
  readonly calls: readonly Call[];
}

/** What one signal found. */
export interface Sighting {
  readonly message: number;
  readonly tool?: string;
  /** Any reader would call this a failure. Otherwise sound runs can have it too. */
  readonly isPlain: boolean;
}

export const MAX_PARSED_LENGTH = 20_000;

/** Agents that write their calls as text get the results in the user's role. */
const OBSERVATION =
  /^\s*(?:observation:|<(?:tool|function)_(?:response|results?)>|\[?tool[_ ](?:results?|output)\]?:?)/i;

function callOf(place: Placed, tool: string, given: string, id?: string): Call {
  const input = given.length <= MAX_PARSED_LENGTH ? tryJson(given) : undefined;
  const { message, turn } = place;
  return { message, turn, id, tool, kind: toolKindOf(tool), arguments: given, input, result: undefined };
}

/** How many of the calls that await a result are searched for its id. */
const MAX_PARALLEL_CALLS = 64;

/** Some agents use one id for every call, and some use none, so the first call that fits gets the result. */
function callFor({ tool_call_id, name }: Message, calls: readonly Call[], firstOpen: number): Call | undefined {
  const open = calls.slice(firstOpen, firstOpen + MAX_PARALLEL_CALLS).filter(({ result }) => !result);
  if (open.length <= 1) return open[0];
  return open.find(({ id }) => id && id === tool_call_id) ?? open.find(({ tool }) => tool === name) ?? open[0];
}

export function readRun(trace: TraceRecord): Run {
  const texts = trace.messages.map(textOf);
  const [requests, answers, calls]: [Request[], Answer[], Call[]] = [[], [], []];
  let firstOpen = 0;

  trace.messages.forEach((said, message) => {
    const text = texts[message] as string;
    const turn = requests.length;
    if (said.role === 'user' && !OBSERVATION.test(text)) {
      const { words, phrases } = readRequest(text);
      requests.push({ message, turn: turn + 1, words, phrases });
    } else if (said.role === 'assistant' && said.tool_calls?.length) {
      const joinsOpenCalls = trace.messages[message - 1]?.role === 'assistant' && calls[firstOpen]?.turn === turn;
      if (!joinsOpenCalls) firstOpen = calls.length;
      for (const { id, function: called } of said.tool_calls) {
        calls.push(callOf({ message, turn }, called?.name ?? '', called?.arguments ?? '', id));
      }
    } else if (said.role === 'assistant' && !said.function_call) {
      answers.push({ message, turn, text });
    } else if (said.role === 'tool' || said.role === 'function') {
      let call = callFor(said, calls, firstOpen);
      if (!call) {
        call = callOf({ message, turn }, said.name ?? '', '');
        calls.push(call);
      }
      call.result = { message, text, failed: isErrorResult(said, text, call) };
      while (calls[firstOpen]?.result) firstOpen++;
    }
  });
  return { trace, texts, requests, answers, calls };
}

export const succeeded = ({ result }: Call): boolean => result?.failed === false;

/** The first of a list in message order that comes after a message. */
export function firstAfter(items: readonly Placed[], message: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Placed).message > message) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function between<Item extends Placed>(items: readonly Item[], after: number, before: number): Item[] {
  return items.slice(firstAfter(items, after), firstAfter(items, before - 1));
}

/** Whether this is the agent's last word before the user speaks again. */
export function endsTurn({ trace }: Run, { message }: Answer): boolean {
  const next = trace.messages[message + 1]?.role;
  return next !== 'assistant' && next !== 'tool';
}

/** Well into a conversation, a setback is often a rule that says no. The user then talks it over and leaves content. */
export function wasSettled({ requests }: Run, turn: number): boolean {
  const last = requests.at(-1);
  return !!last && turn > 2 && last.turn > turn && has(last.phrases, 'pleased');
}

/** Some SDKs send each turn alone, so what the agent knew may lie in an earlier trace. */
export function mayLackHistory({ trace, requests }: Run): boolean {
  const [first] = requests;
  if (!first || trace.metadata?.goldpan_cut) return true;
  const opensWithYes = first.phrases.some(({ kind, start }) => kind === 'agrees' && start <= 1);
  return opensWithYes || (requests.length === 1 && trace.session_id !== undefined);
}
