// The protocol of agents that run their own loop, whatever carries it. docs/targets.md describes it.

import { existsSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UsageError } from '../../../lib/domain/errors.ts';
import { label } from '../../../lib/domain/fields.ts';
import { asText } from '../../../lib/domain/json.ts';
import { asExactText, exactJson, parseWithBigInts } from '../../../lib/domain/long-integers.ts';
import type { ChatMessage } from '../../../lib/http/chat.ts';
import { CallError } from '../../../lib/http/post.ts';
import { valuesMatch } from '../../assertions/calls.ts';
import { resultText } from '../history.ts';
import { type Attempt, parseArguments } from '../mocks.ts';
import type { Modules, ToolHandler } from '../modules/thread.ts';
import type { Scenario } from '../scenario.ts';
import type { Limits, Target } from './target.ts';

export interface AgentRequest extends Scenario {
  readonly type: 'trial';
  readonly trial: number;
}

const reportedCall = z.object({ name: z.string(), arguments: z.unknown().optional() });

const replySchema = z.preprocess(
  (reply) => (typeof reply === 'string' ? { answer: reply } : reply),
  z.object({
    answer: z.string(),
    tool_calls: z.array(reportedCall).nullish(),
    retrieved: z.array(z.union([label, z.object({ id: label }).transform(({ id }) => id)])).nullish(),
    refused: z.boolean().nullish(),
    tokens: z.number().nullish(),
  }),
);

interface AgentLink extends Pick<Target, 'description' | 'isMocked' | 'close'> {
  /** Runs before the clock starts. */
  prepare?(): Promise<unknown>;
  send(request: AgentRequest, callTool: ToolHandler): Promise<unknown>;
}

/** An agent may both ask for a mock and list the call in its reply. That is one call, if the arguments agree. */
function addReportedCalls(attempt: Attempt, reported: readonly z.output<typeof reportedCall>[]): void {
  const seen = attempt.turn.calls;
  for (const call of reported) {
    const given = parseArguments(call.arguments);
    const position = seen.findIndex((one) => one.name === call.name && valuesMatch(given, one.arguments, 'loose'));
    if (position >= 0) seen.splice(position, 1);
    else attempt.callTool(call.name, call.arguments);
  }
}

/** The calls of this turn, as the agent will find them in the history of the next. */
function messagesOfCalls({ turn, turns }: Attempt): ChatMessage[] {
  return turn.calls.flatMap(({ name, arguments: given, result }, i): ChatMessage[] => {
    const id = `turn${turns.length}call${i + 1}`;
    const call = { id, type: 'function', function: { name, arguments: asExactText(given) } } as const;
    return [
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: id, content: resultText(result) },
    ];
  });
}

export function agentTarget({ prepare, send, ...link }: AgentLink, { max_steps }: Limits): Target {
  async function run(attempt: Attempt): Promise<void> {
    const { turn, scenario, history } = attempt;
    let isOver = false;
    const callTool: ToolHandler = (name, given) => {
      if (isOver || attempt.ranOutOfSteps) throw new Error('The trial is over.');
      const result = attempt.callTool(name, given);
      attempt.ranOutOfSteps = turn.events.length > max_steps;
      return result;
    };
    await prepare?.();
    const started = performance.now();
    const request: AgentRequest = { type: 'trial', trial: attempt.trial, ...scenario, messages: [...history] };
    const said = await send(request, callTool).finally(() => {
      isOver = true;
      turn.latencyMs = performance.now() - started;
    });
    const reply = replySchema.safeParse(said);
    if (!reply.success) {
      const field = reply.error.issues[0]?.path[0] ?? 'answer';
      throw new CallError(`the agent's reply has no valid \`${String(field)}\``, { said: asText(said) });
    }
    addReportedCalls(attempt, reply.data.tool_calls ?? []);
    turn.answer = reply.data.answer;
    turn.retrieved = reply.data.retrieved ?? undefined;
    turn.refused = reply.data.refused ?? undefined;
    turn.tokens = reply.data.tokens ?? undefined;
    history.push(...messagesOfCalls(attempt));
  }
  return { ...link, retriesItself: false, run };
}

export interface AgentReply {
  readonly answer: string;
  /** Calls that did not go through `callTool`. */
  readonly tool_calls?: readonly { readonly name: string; readonly arguments?: unknown }[];
  /** The documents that the agent found, best first. */
  readonly retrieved?: readonly (string | { readonly id: string })[];
  readonly refused?: boolean;
  readonly tokens?: number;
}

export interface AgentTools {
  /** Records the call, and gives the case's mock for it. */
  callTool(name: string, given?: unknown): Promise<unknown>;
}

export type Agent = (request: AgentRequest, tools: AgentTools) => AgentReply | string | Promise<AgentReply | string>;

const copyOf = (value: unknown): unknown => parseWithBigInts(exactJson(value));

/** An agent in the caller's own thread. It gets copies, so nothing that it changes reaches another trial. */
export function functionTarget(agent: Agent, usesGoldpanMocks: boolean, limits: Limits): Target {
  const send: AgentLink['send'] = (request, handler) =>
    new Promise((resolve, reject) => {
      const seconds = limits.timeout_seconds;
      const timer = setTimeout(() => reject(new CallError(`the agent timed out after ${seconds} s`)), seconds * 1000);
      const callTool: AgentTools['callTool'] = async (name, given = {}) => copyOf(handler(name, asExactText(given)));
      (async () => agent(copyOf(request) as AgentRequest, { callTool }))()
        .then(resolve, (error) => reject(new CallError('the agent threw', { said: messageOf(error) })))
        .finally(() => clearTimeout(timer));
    });
  const link = { description: 'function', isMocked: async () => usesGoldpanMocks, send, close: async () => {} };
  return agentTarget(link, limits);
}

export async function moduleTarget(path: string, modules: Modules, limits: Limits): Promise<Target> {
  if (!existsSync(path)) throw new UsageError(`There is no module ${path}.`);
  const open = () => modules.open(path);
  const exported = await (await open()).loaded;
  if (exported.default !== 'function') throw new UsageError(`The default export of ${path} must be a function.`);
  return agentTarget(
    {
      description: path,
      isMocked: async () => exported.usesGoldpanMocks === true,
      prepare: open,
      send: async (request, callTool) =>
        (await open()).call('default', request, limits.timeout_seconds * 1000, callTool),
      close: async () => {},
    },
    limits,
  );
}
