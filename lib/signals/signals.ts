import { textOf } from '../domain/conversation.ts';
import type { Message, TraceRecord } from '../domain/trace.ts';

export const SIGNALS = [
  { name: 'tool_error', title: 'A tool gave an error' },
  { name: 'empty_answer', title: 'The answer is empty' },
  { name: 'asks_for_person', title: 'The user asks for a person' },
] as const;

export type SignalName = (typeof SIGNALS)[number]['name'];

export interface Finding {
  readonly signal: SignalName;
  /** The index in `trace.messages` of the message that shows it. */
  readonly message: number;
  readonly tool?: string;
}

export interface Assessment {
  readonly signals: SignalName[];
  /** From 0 to 1. */
  readonly risk: number;
}

/** By default, a trace with no outcome is `suspect` from this risk up. */
export const SUSPECT_RISK = 0.5;

const ERROR = /^\s*(?:error\b|\{\s*"error":\s*["{])/i;
const PERSON = /\b(?:speak|talk) (?:to|with) an? (?:real )?(?:human|person)\b/i;

function signalOf(message: Message): SignalName | undefined {
  const text = textOf(message);
  if (message.role === 'tool' && ERROR.test(text)) return 'tool_error';
  if (message.role === 'user' && PERSON.test(text)) return 'asks_for_person';
  if (message.role === 'assistant' && text.trim() === '' && !message.tool_calls?.length) return 'empty_answer';
  return undefined;
}

/** In the order of the messages. */
export function findSignals(trace: TraceRecord): Finding[] {
  return trace.messages.flatMap((message, index) => {
    const signal = signalOf(message);
    return signal ? [{ signal, message: index, ...(message.name && { tool: message.name }) }] : [];
  });
}

export function assess(trace: TraceRecord): Assessment {
  const signals = [...new Set(findSignals(trace).map(({ signal }) => signal))];
  return { signals, risk: 1 - 0.4 ** signals.length };
}
