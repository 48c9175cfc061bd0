import { messageOf } from '../../../lib/domain/errors.ts';
import { asExactText, exactJson, parseWithBigInts } from '../../../lib/domain/long-integers.ts';
import { CallError } from '../../../lib/http/post.ts';
import { type AgentLink, type AgentRequest, agentTarget } from './agent.ts';
import type { Limits, Target } from './target.ts';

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
