import { asExactText } from '../../lib/domain/long-integers.ts';
import { tryExactJson } from '../../lib/formats/files/json.ts';
import type { Observed, ObservedCall } from '../assertions/kind.ts';
import { createMocks } from './mocks.ts';
import type { Scenario } from './scenario.ts';

const NOT_EXECUTED = { error: 'This call has no mock, and was not executed.' };

/** Servers and agents give arguments as JSON text or as a value. */
export function parseArguments(given: unknown): unknown {
  const text = asExactText(given ?? {});
  return text.trim() === '' ? {} : (tryExactJson(text) ?? given);
}

/** One go of an agent at a case, with mocks of its own. A target writes here, so what it did survives its crash. */
export class Attempt {
  /** Remarks and tool calls, in order. */
  readonly events: (string | ObservedCall)[] = [];
  answer: string | undefined;
  /** Only if the target reported them. */
  retrieved: string[] | undefined;
  refused: boolean | undefined;
  tokens: number | undefined;
  latencyMs = 0;
  ranOutOfSteps = false;

  readonly scenario: Scenario;
  readonly trial: number;
  readonly #mock: ReturnType<typeof createMocks>;

  constructor(scenario: Scenario, trial: number) {
    this.scenario = scenario;
    this.trial = trial;
    this.#mock = createMocks(scenario.tool_mocks);
  }

  get calls(): ObservedCall[] {
    return this.events.filter((event) => typeof event !== 'string');
  }

  /** Records the call, and gives what the agent is to be told. */
  callTool(name: string, given: unknown): unknown {
    const parsed = parseArguments(given);
    const mocked = this.#mock(name, parsed);
    const result = mocked === undefined ? NOT_EXECUTED : mocked;
    this.events.push({ name, arguments: parsed, result, mocked: mocked !== undefined });
    return result;
  }

  observed(): Observed {
    return {
      answer: this.answer ?? '',
      remarks: this.events.filter((event) => typeof event === 'string'),
      tool_calls: this.calls,
      retrieved: this.retrieved ?? this.scenario.retrieved_chunks?.map((chunk) => chunk.id),
      refused: this.refused,
      latency_ms: this.latencyMs,
      tokens: this.tokens,
    };
  }
}
