import { asExactText } from '../../../lib/domain/long-integers.ts';
import type { ChatMessage } from '../../../lib/http/chat.ts';
import { createChatClient } from '../../../lib/http/chat.ts';
import { modelKey } from '../credentials.ts';
import type { Scenario } from '../scenario.ts';
import type { Limits, Target } from './target.ts';

/** Prompt and chunks share one message, since many chat templates allow no second system message. */
function openingOf({ system_prompt, retrieved_chunks, messages }: Scenario): ChatMessage[] {
  const chunks = (retrieved_chunks ?? []).map(({ id, text }) => `[${id}] ${text}`);
  const content = [system_prompt, chunks.length > 0 && 'Retrieved documents:', ...chunks].filter(Boolean).join('\n\n');
  return content ? [{ role: 'system', content }, ...messages] : [...messages];
}

/** A model, with Goldpan driving the tool loop. */
export function openAiTarget(baseUrl: string, model: string, limits: Limits): Target {
  const { timeout_seconds, retries, parameters, max_steps } = limits;
  const timeoutMs = timeout_seconds * 1000;
  const client = createChatClient({ baseUrl, model, apiKey: modelKey(), parameters, timeoutMs, retries });
  return {
    description: client.address,
    retriesItself: true,
    isMocked: async () => true,
    close: async () => {},
    async run(attempt) {
      const { tools } = attempt.scenario;
      const messages = openingOf(attempt.scenario);
      for (let step = 0; step < max_steps; step++) {
        const { content, toolCalls, ...reply } = await client.complete({
          messages,
          ...(tools.length > 0 && { tools }),
        });
        attempt.latencyMs += reply.latencyMs;
        if (reply.tokens !== undefined) attempt.tokens = (attempt.tokens ?? 0) + reply.tokens;
        if (toolCalls.length === 0) {
          attempt.answer = content;
          attempt.refused = reply.refused || undefined;
          return;
        }
        if (content) attempt.events.push(content);
        messages.push({ ...reply.reasoning, role: 'assistant', content: content || null, tool_calls: toolCalls });
        for (const { id, function: call } of toolCalls) {
          messages.push({
            role: 'tool',
            tool_call_id: id,
            content: asExactText(attempt.callTool(call.name, call.arguments)),
          });
        }
      }
      attempt.ranOutOfSteps = true;
    },
  };
}
