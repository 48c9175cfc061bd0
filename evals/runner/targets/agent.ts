// The protocol of agents that run their own loop, whatever carries it. docs/targets.md describes it.
import { z } from 'zod';
import { label } from '../../../lib/domain/fields.ts';
import { asText } from '../../../lib/domain/json.ts';
import { CallError } from '../../../lib/http/post.ts';
import { valuesMatch } from '../../assertions/calls.ts';
import { type Attempt, parseArguments } from '../attempt.ts';
import type { ToolHandler } from '../modules/thread.ts';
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

export interface AgentLink extends Pick<Target, 'description' | 'isMocked' | 'close'> {
  /** Runs before the clock starts. */
  prepare?(): Promise<unknown>;
  send(request: AgentRequest, callTool: ToolHandler): Promise<unknown>;
}

/** An agent may both ask for a mock and list the call in its reply. That is one call, if the arguments agree. */
function addReportedCalls(attempt: Attempt, reported: readonly z.output<typeof reportedCall>[]): void {
  const seen = [...attempt.calls];
  for (const call of reported) {
    const given = parseArguments(call.arguments);
    const position = seen.findIndex((one) => one.name === call.name && valuesMatch(given, one.arguments, 'loose'));
    if (position >= 0) seen.splice(position, 1);
    else attempt.callTool(call.name, call.arguments);
  }
}

export function agentTarget({ prepare, send, ...link }: AgentLink, { max_steps }: Limits): Target {
  async function run(attempt: Attempt): Promise<void> {
    let isOver = false;
    const callTool: ToolHandler = (name, given) => {
      if (isOver || attempt.ranOutOfSteps) throw new Error('The trial is over.');
      const result = attempt.callTool(name, given);
      attempt.ranOutOfSteps = attempt.events.length > max_steps;
      return result;
    };
    await prepare?.();
    const started = performance.now();
    const said = await send({ type: 'trial', trial: attempt.trial, ...attempt.scenario }, callTool).finally(() => {
      isOver = true;
      attempt.latencyMs = performance.now() - started;
    });
    const reply = replySchema.safeParse(said);
    if (!reply.success) {
      const field = reply.error.issues[0]?.path[0] ?? 'answer';
      throw new CallError(`the agent's reply has no valid \`${String(field)}\``, { said: asText(said) });
    }
    addReportedCalls(attempt, reply.data.tool_calls ?? []);
    attempt.answer = reply.data.answer;
    attempt.retrieved = reply.data.retrieved ?? undefined;
    attempt.refused = reply.data.refused ?? undefined;
    attempt.tokens = reply.data.tokens ?? undefined;
  }
  return { ...link, retriesItself: false, run };
}
