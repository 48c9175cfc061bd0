// The pieces of one message, as OpenAI, Anthropic, Gemini, Bedrock, Vercel, LangChain and OpenTelemetry write them.
import { isObject, type JsonObject } from '../../domain/json.ts';
import type { Message, ToolCall } from '../../domain/trace.ts';
import { asLabel, asObject, asText, withoutUndefined } from '../spans/values.ts';
import { isMarkedAsError } from './endings.ts';

export type Part =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'reasoning'; readonly text: string }
  | { readonly kind: 'call'; readonly call: ToolCall }
  | { readonly kind: 'result'; readonly message: Message }
  | { readonly kind: 'attachment'; readonly fields: JsonObject };

const TEXT = /^(?:(?:input|output|summary)_)?text$|^refusal$|^(?:user|system|retry)-prompt$/;
const REASONING = /^(?:reasoning|thinking|redacted_thinking)$/;
const CALL = /^(?:\w+_)?tool[_-](?:call|use)$|^function(?:_call)?$|^mcp_call$/;
const RESULT = /tool[_-](?:result|return|call_response|call_output)$|^function_(?:call_output|result)$/;

/** Gemini, Bedrock and Vercel's list of calls give a part no type, only a field. */
const UNTYPED_PARTS = 'toolName toolUse toolResult function_call functionCall function_response functionResponse'.split(
  ' ',
);

const typeOf = (part: JsonObject): string =>
  asLabel(part.type ?? part.part_kind ?? part.content_type ?? part.block_type) ?? '';

export function toToolCall(given: unknown): ToolCall {
  const call = asObject(asObject(given).tool_call ?? given);
  const inner = isObject(call.function) ? call.function : call;
  return withoutUndefined({
    id: asLabel(call.call_id ?? call.toolCallId ?? call.tool_call_id ?? call.toolUseId ?? call.id),
    type: 'function',
    function: {
      name: asLabel(inner.name ?? inner.toolName ?? inner.tool_name) ?? '',
      arguments: asText(inner.arguments ?? inner.args ?? inner.input ?? inner.tool_kwargs) ?? '{}',
    },
  });
}

const isTextBlock = (block: unknown): block is { text: string } =>
  isObject(block) && typeof block.text === 'string' && (TEXT.test(typeOf(block)) || Object.keys(block).length === 1);

/** What a tool gave, as the text that the model saw. */
export function resultText(result: unknown): string {
  if (Array.isArray(result) && result.length > 0 && result.every(isTextBlock)) {
    return result.map((block) => block.text).join('\n');
  }
  const isTagged = isObject(result) && /^(?:error-)?(?:text|json)$|^content$/.test(typeOf(result)) && 'value' in result;
  return isTagged ? resultText(result.value) : (asText(result) ?? '');
}

function toResult(part: JsonObject): Part {
  const id = part.call_id ?? part.toolCallId ?? part.tool_call_id ?? part.tool_use_id ?? part.toolUseId ?? part.id;
  const message = withoutUndefined({
    role: 'tool',
    content: resultText(part.response ?? part.result ?? part.output ?? part.content),
    tool_call_id: asLabel(id),
    name: asLabel(part.name ?? part.toolName ?? part.tool_name),
    is_error: isMarkedAsError(part) || undefined,
  });
  return { kind: 'result', message };
}

function reasoningText(part: JsonObject): string {
  const text = part.thinking ?? part.text ?? part.content ?? part.reasoning ?? part.summary;
  return Array.isArray(text) && text.length === 0 ? '' : resultText(text);
}

/** Whether this is a piece of a message, where a list could hold either pieces or messages. */
export function isPart(value: unknown): boolean {
  if (!isObject(value) || 'role' in value) return false;
  const type = typeOf(value);
  if (type === '') return UNTYPED_PARTS.some((name) => name in value) || isTextBlock(value);
  return [TEXT, REASONING, CALL, RESULT].some((pattern) => pattern.test(type));
}

export function toPart(part: unknown): Part {
  if (!isObject(part)) return { kind: 'text', text: asText(part) ?? '' };
  const type = typeOf(part);
  if (TEXT.test(type)) return { kind: 'text', text: asText(part.text ?? part.content ?? part.refusal) ?? '' };
  if (RESULT.test(type)) return toResult(part);
  if (CALL.test(type) || 'toolName' in part) return { kind: 'call', call: toToolCall(part) };
  if (REASONING.test(type)) return { kind: 'reasoning', text: reasoningText(part) };

  const call = part.function_call ?? part.functionCall ?? part.toolUse ?? part.tool_call;
  if (call) return { kind: 'call', call: toToolCall(call) };
  const result = part.function_response ?? part.functionResponse ?? part.toolResult ?? part.tool_call_result;
  if (isObject(result)) return toResult(result);
  if (type === '' && 'name' in part && 'arguments' in part) return { kind: 'call', call: toToolCall(part) };
  if (type === '' && 'call_id' in part) return toResult(part);
  if (typeof part.text === 'string') return { kind: part.thought ? 'reasoning' : 'text', text: part.text };
  const isMedia = ['inline_data', 'inlineData', 'file_data', 'fileData', 'image', 'document'].some((key) => part[key]);
  if (type === '' && !isMedia) return { kind: 'text', text: JSON.stringify(part) };
  return { kind: 'attachment', fields: { ...part, type: type || 'file' } };
}
