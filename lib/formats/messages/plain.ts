// The input and output of an application's own function, which follow no provider's format.
import { isObject } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { decoded } from '../spans/values.ts';
import { requestMessages, responseMessages } from './exchange.ts';

const QUESTION = [
  'question',
  'query',
  'user_input',
  'user_message',
  'message',
  'task',
  'text',
  'input',
  'inputs',
  'kwargs',
];
const ANSWER = [
  'answer',
  'final_answer',
  'final_output',
  'response',
  'output',
  'outputs',
  'result',
  'content',
  'raw',
  'text',
];

function findText(value: unknown, names: readonly string[]): string | undefined {
  if (!isObject(value)) return (typeof value === 'string' && value.trim() && value) || undefined;
  const fields = Object.keys(value);
  for (const name of fields.length === 1 ? fields : names) {
    const text = findText(value[name], names);
    if (text) return text;
  }
  return undefined;
}

function orText(messages: Message[], role: string, text: () => string | undefined): Message[] {
  const content = messages.length > 0 ? undefined : text();
  return content ? [{ role, content }] : messages;
}

export function questionIn(input: unknown): Message[] {
  const value = decoded(input);
  return orText(requestMessages(value), 'user', () => findText(value, QUESTION));
}

export function answerIn(output: unknown): Message[] {
  const value = decoded(output);
  return orText(responseMessages(value), 'assistant', () => findText(value, ANSWER));
}
