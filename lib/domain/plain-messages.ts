// Nearly all messages come just as the schema would leave them, and seeing that takes a tenth of the time of running it.
import { isObject, type JsonObject } from './json.ts';
import { MAX_ID_LENGTH, MAX_MESSAGES } from './limits.ts';
import type { Message } from './trace.ts';

const isLabel = (value: unknown): boolean =>
  typeof value === 'string' && value !== '' && value.length <= MAX_ID_LENGTH && value.trim() === value;

function countKeys(object: JsonObject): number {
  let count = 0;
  for (const _ in object) count++;
  return count;
}

function isPlainCall(call: unknown): boolean {
  if (!isObject(call) || countKeys(call) !== 3 || !isLabel(call.id) || call.type !== 'function') return false;
  const called = call.function;
  return isObject(called) && countKeys(called) === 2 && isLabel(called.name) && typeof called.arguments === 'string';
}

function isPlainMessage(message: unknown): boolean {
  if (!isObject(message)) return false;
  const { role, content, tool_calls, tool_call_id, name } = message;
  if (role !== 'user' && role !== 'assistant' && role !== 'tool' && role !== 'system') return false;
  if (content !== null && typeof content !== 'string') return false;
  const hasCalls = Array.isArray(tool_calls) && tool_calls.every(isPlainCall);
  return countKeys(message) === 2 + Number(hasCalls) + Number(isLabel(tool_call_id)) + Number(isLabel(name));
}

/** True only where the trace schema would give these messages back unchanged. */
export function arePlainMessages(messages: unknown): messages is Message[] {
  return Array.isArray(messages) && messages.length <= MAX_MESSAGES && messages.every(isPlainMessage);
}
