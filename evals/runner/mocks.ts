import { parse } from 'yaml';
import type { Case, ToolMock } from '../../lib/domain/case.ts';
import { sumOf } from '../../lib/domain/collections.ts';
import { tidy } from '../../lib/domain/fields.ts';
import { isObject } from '../../lib/domain/json.ts';
import {
  asExactText,
  LongInteger,
  MAY_HOLD_LONG_INTEGER,
  parseWithLongIntegers,
} from '../../lib/domain/long-integers.ts';
import { tryExactJson } from '../../lib/formats/files/json.ts';
import { withNewlines } from '../../lib/formats/files/sources.ts';
import type { ChatMessage } from '../../lib/http/chat.ts';
import type { Observed, ObservedCall, Turn } from '../assertions/kind.ts';
import { createMocks } from './answers.ts';
import type { Scenario } from './scenario.ts';

type Mocks = Record<string, ToolMock>;

function fieldOf(parent: unknown, name: string): unknown {
  const tidied = tidy([name])(parent);
  return isObject(tidied) ? tidied[name] : undefined;
}

/** The parsed value, with each long integer that the file has without quotes. */
function withLongIntegers(parsed: unknown, written: unknown): unknown {
  if (typeof written === 'bigint') {
    const isSame = parsed === String(written) || parsed === Number(written);
    return isSame && !Number.isSafeInteger(Number(written)) ? new LongInteger(String(written)) : parsed;
  }
  if (Array.isArray(parsed) && Array.isArray(written))
    return parsed.map((item, i) => withLongIntegers(item, written[i]));
  if (!isObject(parsed) || !isObject(written)) return parsed;
  return Object.fromEntries(Object.entries(parsed).map(([key, item]) => [key, withLongIntegers(item, written[key])]));
}

function decoded<Entry extends Pick<ToolMock, 'returns' | 'json'>>({ json, ...entry }: Entry): Omit<Entry, 'json'> {
  return json ? { ...entry, returns: parseWithLongIntegers(String(entry.returns)) } : entry;
}

/**
 * The mocks as an agent gets them. A parsed case holds integers past 2^53 as text, and its hash depends on that, so
 * they become numbers again here. `fileText` is empty for a case that never had a file.
 */
export function exactMocks({ context }: Case, fileText: string): Mocks {
  let mocks = context.tool_mocks;
  if (fileText && MAY_HOLD_LONG_INTEGER.test(JSON.stringify(mocks))) {
    const options = { intAsBigInt: true, merge: true, maxAliasCount: -1, logLevel: 'error' } as const;
    const file: unknown = parse(withNewlines(fileText), options);
    mocks = withLongIntegers(mocks, fieldOf(fieldOf(file, 'context'), 'tool_mocks')) as Mocks;
  }
  return Object.fromEntries(
    Object.entries(mocks).map(([tool, mock]) => [
      tool,
      {
        ...decoded(mock),
        ...(mock.calls && { calls: mock.calls.map(({ copied_from: _from, ...entry }) => decoded(entry)) }),
      },
    ]),
  );
}

export function mayGoUnmocked({ context: { allow_unmocked = false } }: Case, tool: string): boolean {
  return Array.isArray(allow_unmocked) ? allow_unmocked.includes(tool) : allow_unmocked;
}

const NOT_EXECUTED = { error: 'This call has no mock, and was not executed.' };

/** Servers and agents give arguments as JSON text or as a value. */
export function parseArguments(given: unknown): unknown {
  const text = asExactText(given ?? {});
  return text.trim() === '' ? {} : (tryExactJson(text) ?? given);
}

/** What the agent does from one message of the user to its answer. */
export class TurnRecord {
  /** Remarks and tool calls, in order. */
  readonly events: (string | ObservedCall)[] = [];
  answer: string | undefined;
  /** Only if the target reported them. */
  retrieved: string[] | undefined;
  refused: boolean | undefined;
  tokens: number | undefined;
  latencyMs = 0;
  /** Undefined in the first turn, which the case's messages begin. */
  readonly user: string | undefined;

  constructor(user?: string) {
    this.user = user;
  }

  get calls(): ObservedCall[] {
    return this.events.filter((event) => typeof event !== 'string');
  }
}

/** One attempt of an agent at a case, with its own mocks. The target records events here, so they survive its crash. */
export class Attempt {
  readonly turns: TurnRecord[] = [new TurnRecord()];
  /** The conversation so far, without the system prompt. The target adds what the agent does. */
  readonly history: ChatMessage[];
  ranOutOfSteps = false;
  /** A call had no mock, so the trial ended where the user might have had more to say. */
  wasCutShort = false;

  readonly scenario: Scenario;
  readonly trial: number;
  readonly #mock: ReturnType<typeof createMocks>;

  constructor(scenario: Scenario, trial: number) {
    this.scenario = scenario;
    this.trial = trial;
    this.history = [...scenario.messages];
    const earlier = scenario.messages
      .flatMap((message) => ('tool_calls' in message && message.tool_calls) || [])
      .map(({ function: called }) => ({ name: called.name, arguments: parseArguments(called.arguments) }));
    this.#mock = createMocks(scenario.tool_mocks, earlier);
  }

  get turn(): TurnRecord {
    return this.turns.at(-1) as TurnRecord;
  }

  get calls(): ObservedCall[] {
    return this.turns.flatMap((turn) => turn.calls);
  }

  /** Records the call, and gives what the agent is to be told. */
  callTool(name: string, given: unknown): unknown {
    const parsed = parseArguments(given);
    const mocked = this.#mock(name, parsed);
    const result = mocked === undefined ? NOT_EXECUTED : mocked;
    this.turn.events.push({ name, arguments: parsed, result, mocked: mocked !== undefined });
    return result;
  }

  beginTurn(said: string): void {
    this.history.push({ role: 'user', content: said });
    this.turns.push(new TurnRecord(said));
  }

  observed(): Observed {
    const turns = this.turns.map(
      (turn): Turn => ({
        ...(turn.user !== undefined && { user: turn.user }),
        answer: turn.answer ?? '',
        remarks: turn.events.filter((event) => typeof event === 'string'),
        tool_calls: turn.calls,
        retrieved: turn.retrieved ?? this.scenario.retrieved_chunks?.map((chunk) => chunk.id),
        refused: turn.refused,
        latency_ms: turn.latencyMs,
        tokens: turn.tokens,
      }),
    );
    return turns.length > 1 ? wholeOf(turns) : (turns[0] as Turn);
  }
}

function wholeOf(turns: readonly Turn[]): Observed {
  const isReported = (field: keyof Turn): boolean => turns.some((turn) => turn[field] !== undefined);
  const answers = turns.map(({ answer }) => answer);
  return {
    answer: answers.at(-1) ?? '',
    remarks: turns.flatMap(({ remarks }) => remarks),
    tool_calls: turns.flatMap(({ tool_calls }) => tool_calls),
    retrieved: isReported('retrieved') ? [...new Set(turns.flatMap(({ retrieved = [] }) => retrieved))] : undefined,
    refused: isReported('refused') ? turns.some(({ refused }) => refused) : undefined,
    latency_ms: sumOf(turns, ({ latency_ms }) => latency_ms),
    tokens: isReported('tokens') ? sumOf(turns, ({ tokens = 0 }) => tokens) : undefined,
    earlier_answers: answers.slice(0, -1),
    turns,
  };
}
