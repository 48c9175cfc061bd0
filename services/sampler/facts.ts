import type { Outline } from '../../lib/domain/conversation.ts';
import type { Facts } from '../../lib/domain/flow.ts';

export function factsOf({ header, conversation }: Outline, arrivedAtMicroseconds: number): Facts {
  return {
    trace_id: header.trace_id,
    timestamp: header.timestamp ?? new Date(arrivedAtMicroseconds / 1000).toISOString(),
    agent: header.agent ?? '',
    topic: header.topic ?? '',
    model: header.model ?? '',
    prompt_version: header.prompt_version ?? '',
    outcome: header.outcome ?? (header.error ? 'error' : 'unknown'),
    confidence: header.confidence ?? null,
    message_count: conversation.message_count,
    user_turns: conversation.user_turns,
    input_length: conversation.input_length,
    tool_calls: conversation.tool_calls,
    tools: conversation.tools,
  };
}
