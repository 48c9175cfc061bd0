import { calledTools, userTurns } from './conversation.ts';
import type { TraceRecord } from './trace.ts';

export interface ConversationFacts {
  readonly message_count: number;
  readonly user_turns: number;
  /** Characters that the user wrote. */
  readonly input_length: number;
  readonly tool_calls: number;
  /** Distinct names of the tools called. */
  readonly tools: readonly string[];
}

/** A trace without its bulk. */
export type TraceHeader = Omit<TraceRecord, 'messages' | 'tools' | 'retrievals' | 'steps'>;

/**
 * All that the sampler needs to decide on a trace. Most traces are sampled out, and holding their messages until
 * then would cost the garbage collector more than parsing them did.
 */
export interface Outline {
  readonly header: TraceHeader;
  readonly conversation: ConversationFacts;
}

export function outlineOf({ messages, tools, retrievals, steps, ...header }: TraceRecord): Outline {
  const turns = userTurns(messages);
  const calls = calledTools(messages);
  return {
    header,
    conversation: {
      message_count: messages.length,
      user_turns: turns.length,
      input_length: turns.reduce((sum, turn) => sum + turn.length, 0),
      tool_calls: calls.length,
      tools: [...new Set(calls)],
    },
  };
}
