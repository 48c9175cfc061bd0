import { textOf } from '../../lib/domain/conversation.ts';
import { isObject } from '../../lib/domain/json.ts';
import type { Message } from '../../lib/domain/trace.ts';
import type { ChatMessage, ChatToolCall, UserPart } from '../../lib/http/chat.ts';

/** The privacy filter leaves a mark where an attachment was, which no server would take as an image. */
function userPart({ text, image_url }: Record<string, unknown>): UserPart | [] {
  if (typeof text === 'string') return { type: 'text', text };
  const url = isObject(image_url) ? String(image_url.url) : '';
  return /^(https?:|data:[^,]*,[A-Za-z\d+/=]+$)/.test(url) ? { type: 'image_url', image_url: { url } } : [];
}

/** Recorded messages as a server accepts them: no extra fields, and each tool result tied to its call by an id. */
export function restoreHistory(messages: readonly Message[]): ChatMessage[] {
  let unanswered: ChatToolCall[] = [];
  return messages.map((message, position): ChatMessage => {
    const content = textOf(message);
    switch (message.role) {
      case 'system':
      case 'developer':
        return { role: 'system', content };
      case 'assistant': {
        const tool_calls = (message.tool_calls ?? []).map(
          (call, i): ChatToolCall => ({
            id: call.id ?? `call_${position}_${i}`,
            type: 'function',
            function: { name: call.function?.name ?? '', arguments: call.function?.arguments || '{}' },
          }),
        );
        unanswered = tool_calls;
        return tool_calls.length > 0
          ? { role: 'assistant', content: content || null, tool_calls }
          : { role: 'assistant', content };
      }
      case 'tool':
      case 'function': {
        const call =
          unanswered.find(({ id }) => id === message.tool_call_id) ??
          unanswered.find((open) => open.function.name === message.name) ??
          unanswered[0];
        unanswered = unanswered.filter((open) => open !== call);
        return { role: 'tool', content, tool_call_id: call?.id ?? message.tool_call_id ?? `call_${position}` };
      }
      default:
        return { role: 'user', content: Array.isArray(message.content) ? message.content.flatMap(userPart) : content };
    }
  });
}
