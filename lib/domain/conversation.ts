import type { Message } from './trace.ts';

/** The words of a message, without its images and other attachments. */
export function textOf({ content }: Pick<Message, 'content'>): string {
  if (content === null || typeof content === 'string') return content ?? '';
  return content.flatMap((part) => (typeof part.text === 'string' ? [part.text] : [])).join('\n');
}

/** What the user said, one entry a turn. */
export function userTurns(messages: readonly Message[]): string[] {
  return messages
    .filter((message) => message.role === 'user')
    .map(textOf)
    .filter((text) => text !== '');
}

/** The name of the tool in each call, in order. */
export function calledTools(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => message.tool_calls?.flatMap((call) => call.function?.name || []) ?? []);
}
