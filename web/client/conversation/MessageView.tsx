import { Brain, CircleAlert, CornerDownRight, Paperclip, ScrollText, Wrench } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { textOf } from '../../../lib/domain/conversation.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import { sentence } from '../format.ts';
import { Fold } from './Fold.tsx';
import { TraceText } from './TraceText.tsx';

/** Traces have no field for a tool's failure, so this goes by how its result begins. */
const LOOKS_LIKE_ERROR = /^\s*(?:error\b|exception\b|traceback\b|\{\s*"error"\s*:\s*["{t])/i;

export function Bubble({ from, text }: { from: string; text: string }): ReactNode {
  return (
    <div className={from === 'user' ? 'bubble from-user' : 'bubble'}>
      <p className="speaker">{from === 'assistant' ? 'Agent' : sentence(from)}</p>
      <TraceText text={text} />
    </div>
  );
}

export function ToolCall({ name, input }: { name: string; input: string }): ReactNode {
  return <Fold icon={Wrench} name={name} value={input} />;
}

export function ToolResult({ name = 'Result', text }: { name?: string | undefined; text: string }): ReactNode {
  return LOOKS_LIKE_ERROR.test(text) ? (
    <Fold icon={CircleAlert} name={`${name} (error)`} value={text} className="joined tone-bad" />
  ) : (
    <Fold icon={CornerDownRight} name={name} value={text} className="joined" />
  );
}

export function SystemPrompt({ text }: { text: string }): ReactNode {
  return (
    <Fold icon={ScrollText} name="System prompt" value={text}>
      <TraceText text={text} />
    </Fold>
  );
}

/** Each letter typed beside a conversation renders it again, so its messages are remembered. */
export const MessageView = memo(function MessageView({ message }: { message: Message }): ReactNode {
  const { role, content, reasoning, tool_calls = [] } = message;
  const text = textOf(message);
  if (role === 'system' || role === 'developer') return <SystemPrompt text={text} />;
  if (role === 'tool' || role === 'function') return <ToolResult name={message.name} text={text} />;
  const attachments = Array.isArray(content) ? content.filter((part) => typeof part.text !== 'string') : [];
  return (
    <>
      {reasoning !== undefined && <Fold icon={Brain} name="Reasoning" value={reasoning} />}
      {text && <Bubble from={role} text={text} />}
      {attachments.length > 0 && <Fold icon={Paperclip} name="Attachments" value={attachments} />}
      {tool_calls.map((call, position) => (
        <ToolCall key={position} name={call.function?.name || 'Tool'} input={call.function?.arguments ?? ''} />
      ))}
    </>
  );
});
