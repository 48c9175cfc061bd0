// A candidate's conversation, laid out for choosing a turn.
import { isPrompt } from '../evals/cases/turns.ts';
import { textOf } from '../lib/domain/conversation.ts';
import type { Message, TraceRecord } from '../lib/domain/trace.ts';
import { traceText } from './privacy-report.ts';
import { colours, count } from './text.ts';

const PROMPT_SHOWN = 200;

function folded(message: Message): Message {
  const text = textOf(message);
  if (!isPrompt(message) || text.length <= PROMPT_SHOWN) return message;
  const start = text
    .replace(/\s+/g, ' ')
    .slice(0, PROMPT_SHOWN / 2)
    .toWellFormed();
  return { ...message, content: `${start}… (${count(text.length, 'character')}; --full shows them)` };
}

/** Each of the user's messages has the number that `case new --turn` takes. */
export function conversationText(trace: TraceRecord, { full = false } = {}): string {
  let turn = 0;
  const messages = full ? trace.messages : trace.messages.map(folded);
  return traceText({ ...trace, messages }, ({ role }) =>
    role === 'user' ? `\n${colours.inverse(`Turn ${++turn}`)}\n` : '',
  );
}
