import { isObject, type JsonObject } from '../../domain/json.ts';
import type { Message, ToolCall } from '../../domain/trace.ts';
import { asLabel, asList, asObject, decoded, withoutUndefined } from '../spans/values.ts';
import { isMarkedAsError, ranOutOfTokens } from './endings.ts';
import { isPart, type Part, resultText, toPart, toToolCall } from './parts.ts';

const ROLES = new Map(
  Object.entries({
    user: ['user', 'human', 'customer'],
    assistant: ['assistant', 'ai', 'model', 'bot', 'chatbot', 'agent', 'toolcall'],
    system: ['system'],
    developer: ['developer'],
    tool: ['tool', 'function', 'toolresponse', 'functionexecutionresult'],
  }).flatMap(([role, spellings]) => spellings.map((spelling) => [spelling, role] as const)),
);

/** Also reads class and enum names, such as `AIMessageChunk` and `MessageRole.USER`. */
export function toRole(name: unknown): string | undefined {
  if (typeof name !== 'string') return undefined;
  return ROLES.get(name) ?? ROLES.get(name.toLowerCase().replace(/^.*\.|message(?:chunk)?$|[_-]/g, ''));
}

/** LangChain wraps a message's fields in `kwargs` or `data`, and may name its class in `id`. */
function unwrapped(item: JsonObject): JsonObject {
  const fields = item.kwargs ?? item.data;
  if (!isObject(fields) || !('content' in fields)) return item;
  return { type: Array.isArray(item.id) ? item.id.at(-1) : item.type, ...fields };
}

export function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false;
  const item = unwrapped(value);
  return typeof item.role === 'string' || ('content' in item && toRole(item.type) !== undefined);
}

/** Flattened attributes hold a list of parts as JSON text. A user's own JSON is left as the text that it is. */
function partsOf(content: unknown): Part[] {
  if (content === undefined || content === null) return [];
  const list = typeof content === 'string' && content.startsWith('[{') ? decoded(content) : content;
  if (Array.isArray(list) && (list === content || list.some(isPart))) return list.map(toPart);
  return [toPart(content)];
}

function listedCalls(item: JsonObject): ToolCall[] {
  const extra = isObject(item.additional_kwargs) ? item.additional_kwargs : {};
  for (const calls of [item.tool_calls, item.toolCalls, extra.tool_calls, item.function_call, extra.function_call]) {
    const list = asList(calls);
    if (list.length > 0) return list.map(toToolCall);
  }
  return [];
}

function contentOf(parts: readonly Part[]): Message['content'] {
  if (parts.length === 1 && parts[0]?.kind === 'text') return parts[0].text || null;
  const shown: JsonObject[] = [];
  for (const part of parts) {
    if (part.kind === 'attachment') shown.push(part.fields);
    if (part.kind === 'text' && part.text !== '') shown.push({ type: 'text', text: part.text });
  }
  if (shown.length === 0) return null;
  return parts.some((part) => part.kind === 'attachment') ? shown : shown.map((part) => part.text).join('\n');
}

/** One message in any provider's form, as OpenAI chat messages: each tool result inside it becomes one of its own. */
export function toChatMessages(given: JsonObject, defaultRole: string): Message[] {
  const item = unwrapped(given);
  const role = toRole(item.role) ?? toRole(item.type) ?? (item.kind === 'response' ? 'assistant' : defaultRole);
  // In a response of OpenAI's Responses API, `text` is an object of settings.
  const text = isObject(item.text) ? undefined : item.text;
  const content = item.parts ?? item.content ?? item.contents ?? item.items ?? item.blocks ?? text ?? item.refusal;
  const parts = partsOf(content);
  const results = parts.filter((part) => part.kind === 'result').map((part) => part.message);

  if (role === 'tool' && results.length === 0) {
    const tool_call_id = asLabel(item.tool_call_id ?? item.toolCallId ?? asObject(item.additional_kwargs).tool_call_id);
    const result = item.parts ? contentOf(parts) : resultText(content);
    const is_error = isMarkedAsError(item) || undefined;
    return [withoutUndefined({ role, content: result, tool_call_id, name: asLabel(item.name), is_error })];
  }

  const listed = listedCalls(item);
  const calls = listed.length > 0 ? listed : parts.filter((part) => part.kind === 'call').map((part) => part.call);
  const thoughts = parts.filter((part) => part.kind === 'reasoning').map((part) => part.text);
  const reasoning = thoughts.join('\n').trim() || asLabel(item.reasoning_content ?? item.reasoning);
  const message: Message = { role: calls.length > 0 ? 'assistant' : role, content: contentOf(parts) };
  if (calls.length > 0) message.tool_calls = calls;
  if (reasoning) message.reasoning = reasoning;
  if (ranOutOfTokens(item)) message.finish_reason = 'length';
  if (message.content === null && calls.length === 0 && !reasoning) return results;
  return message.role === 'assistant' ? [message, ...results] : [...results, message];
}
