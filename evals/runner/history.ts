// Recorded messages, mended so that every provider accepts them as a conversation.
import { textOf } from '../../lib/domain/conversation.ts';
import { isObject, tryJson } from '../../lib/domain/json.ts';
import { asExactText } from '../../lib/domain/long-integers.ts';
import type { Message, ToolCall } from '../../lib/domain/trace.ts';
import type { ChatMessage, ChatToolCall, UserPart } from '../../lib/http/chat.ts';

/** OpenAI allows 40 characters, and Anthropic only these. */
const ACCEPTED_ID = /^[\w-]{1,40}$/;
const NO_RESULT = '(no result was recorded)';
const UNNAMED_TOOL = 'tool';

const isBlank = (text: string): boolean => text.trim() === '';
const isResult = ({ role }: Message): boolean => role === 'tool' || role === 'function';

/** Anthropic refuses a message without content. */
export function resultText(result: unknown): string {
  const text = asExactText(result);
  return isBlank(text) ? '(empty result)' : text;
}

/** Drops attachments that the privacy filter replaced, since no server would accept the placeholder as an image. */
function userPart({ text, image_url }: Record<string, unknown>): UserPart | [] {
  if (typeof text === 'string') return isBlank(text) ? [] : { type: 'text', text };
  const url = isObject(image_url) ? String(image_url.url) : '';
  return /^(https?:|data:[^,]*,[A-Za-z\d+/=]+$)/.test(url) ? { type: 'image_url', image_url: { url } } : [];
}

/** Anthropic, Gemini and Bedrock take arguments only as an object. */
function argumentsOf(call: ToolCall): string {
  const given = call.function?.arguments ?? '';
  if (isBlank(given)) return '{}';
  return isObject(tryJson(given)) ? given : JSON.stringify({ input: given });
}

/** Keeps a recorded id where it is accepted and not yet used. A new one has nine letters and digits, as Mistral asks. */
function createIds(messages: readonly Message[]): (recorded: string | undefined) => string {
  const taken = new Set(messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)));
  const used = new Set<string>();
  let count = 0;
  return (recorded = '') => {
    let id = ACCEPTED_ID.test(recorded) && !used.has(recorded) ? recorded : undefined;
    while (id === undefined) {
      const fresh = `call${String(++count).padStart(5, '0')}`;
      if (!taken.has(fresh) && !used.has(fresh)) id = fresh;
    }
    used.add(id);
    return id;
  };
}

interface OpenCall {
  readonly recorded: ToolCall;
  /** It is already in the history, right after its call, and waits for its text. */
  readonly result: { content: string };
}

/** A call that no result answers within this many later calls has none. It bounds the search for each result. */
const MAX_OPEN_CALLS = 1000;

/**
 * Each call has a valid id of its own, and is followed at once by its result. No message is empty, and none has a
 * field that a server does not know.
 */
export function acceptedHistory(messages: readonly Message[]): ChatMessage[] {
  const idFor = createIds(messages);
  const history: ChatMessage[] = [];
  let [latest, earlier]: [OpenCall[], OpenCall[]] = [[], []];

  function addCalls(content: string, calls: readonly ToolCall[]): OpenCall[] {
    const tool_calls = calls.map(
      (call): ChatToolCall => ({
        id: idFor(call.id),
        type: 'function',
        function: { name: call.function?.name || UNNAMED_TOOL, arguments: argumentsOf(call) },
      }),
    );
    history.push({ role: 'assistant', content: isBlank(content) ? null : content, tool_calls });
    return tool_calls.map(({ id }, i) => {
      const result = { role: 'tool' as const, content: NO_RESULT, tool_call_id: id };
      history.push(result);
      return { recorded: calls[i] as ToolCall, result };
    });
  }

  function addResult({ tool_call_id, name = '' }: Message, content: string): void {
    const hasId = ({ recorded }: OpenCall): boolean => tool_call_id !== undefined && recorded.id === tool_call_id;
    const call =
      latest.find(hasId) ??
      earlier.findLast(hasId) ??
      latest.find(({ recorded }) => recorded.function?.name === name) ??
      latest[0] ??
      // A result that no call asked for gets one.
      (addCalls('', [{ id: tool_call_id, function: { name, arguments: '' } }])[0] as OpenCall);
    call.result.content = resultText(content);
    latest = latest.filter((open) => open !== call);
    earlier = earlier.filter((open) => open !== call);
  }

  for (const message of messages) {
    const { role, tool_calls = [] } = message;
    const text = textOf(message);
    if (isResult(message)) addResult(message, text);
    else if (role === 'assistant' && tool_calls.length > 0) {
      earlier = [...earlier, ...latest].slice(-MAX_OPEN_CALLS);
      latest = addCalls(text, tool_calls);
    } else if (role === 'assistant' || role === 'system' || role === 'developer') {
      if (!isBlank(text)) history.push({ role: role === 'assistant' ? role : 'system', content: text });
    } else if (Array.isArray(message.content)) {
      const parts = message.content.flatMap(userPart);
      history.push({ role: 'user', content: parts.length > 0 ? parts : '(an attachment that was not kept)' });
    } else history.push({ role: 'user', content: isBlank(text) ? '(an empty message)' : text });
  }
  return history;
}
