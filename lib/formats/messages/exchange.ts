// Finds the messages in a request or a response by its shape, whichever framework logged it.
import { isObject, type JsonObject } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { asList, asObject, asText, decoded } from '../spans/values.ts';
import { ranOutOfTokens } from './endings.ts';
import { isMessage, toChatMessages, toRole } from './message.ts';
import { isPart, resultText } from './parts.ts';
import { isStream, joinChunks } from './stream.ts';
import { isToolListing } from './tools.ts';

/** Some APIs give one turn as several items: its reasoning, its text, and each of its calls. */
export function joinTurns(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    const continues =
      message.role === 'assistant' &&
      last?.role === 'assistant' &&
      (message.content === null || (last.content === null && !last.tool_calls));
    if (!continues) {
      joined.push(message);
      continue;
    }
    last.content ??= message.content;
    if (message.tool_calls) last.tool_calls = [...(last.tool_calls ?? []), ...message.tool_calls];
    if (message.reasoning) last.reasoning = [last.reasoning, message.reasoning].filter(Boolean).join('\n');
  }
  return joined;
}

function itemMessages(item: unknown, role: string): Message[] {
  if (typeof item === 'string') return item.trim() === '' ? [] : [{ role, content: item }];
  if (Array.isArray(item)) {
    const isPair = item.length === 2 && toRole(item[0]) !== undefined;
    if (isPair) return toChatMessages({ role: item[0], content: item[1] }, role);
    const isOneMessage = !item.some(isMessage) && item.some(isPart);
    return isOneMessage ? toChatMessages({ parts: item }, role) : item.flatMap((inner) => itemMessages(inner, role));
  }
  if (!isObject(item) || isToolListing(item)) return [];
  if (isMessage(item) || Array.isArray(item.parts)) return toChatMessages(item, role);
  if (isPart(item)) return toChatMessages({ parts: [item] }, item.type === 'reasoning' ? 'assistant' : role);
  return item.message ? itemMessages(decoded(item.message), role) : [];
}

/** A message, a list of messages or parts, or bare text. `role` is for whatever names none. */
export function toMessages(value: unknown, role: string): Message[] {
  return joinTurns(itemMessages(value, role));
}

const isSystem = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** Puts instructions that were sent apart from the messages in front of them. */
export function withInstructions(instructions: unknown, messages: Message[]): Message[] {
  if (!instructions || messages.length === 0 || messages.some(isSystem)) return messages;
  const content = resultText(
    asList(isObject(instructions) ? (instructions.parts ?? instructions.content) : instructions).map((part) => ({
      text: isObject(part) ? asText(part.text ?? part.content ?? part) : asText(part),
    })),
  );
  return [{ role: 'system', content }, ...messages];
}

function firstMessages(fields: JsonObject, names: readonly string[], read: (value: unknown) => Message[]): Message[] {
  for (const name of names) {
    const messages = fields[name] ? read(fields[name]) : [];
    if (messages.length > 0) return messages;
  }
  return [];
}

const REQUEST_FIELDS = [
  'messages',
  'contents',
  'input',
  'prompt',
  'prompts',
  'new_message',
  'kwargs',
  'args',
  'inputs',
];

const SPEAKER = /(?:^|\n)(system|developer|user|assistant|tool): /;

/** OpenLIT writes a prompt as lines of `role: text`. */
function inScript(text: string): Message[] {
  const [, ...pieces] = text.split(SPEAKER);
  return pieces.flatMap((role, i) => {
    const content = pieces[i + 1];
    return i % 2 === 0 && content !== 'None' ? toChatMessages({ role, content }, role) : [];
  });
}

function inRequest(value: unknown): Message[] {
  if (typeof value === 'string' && /^(?:system|developer|user): /.test(value)) return inScript(value);
  if (!isObject(value) || isMessage(value)) return toMessages(value, 'user');
  const config = asObject(value.config);
  const instructions =
    value.system ??
    value.instructions ??
    value.system_instruction ??
    value.systemInstruction ??
    config.system_instruction ??
    config.systemInstruction;
  return withInstructions(instructions, firstMessages(value, REQUEST_FIELDS, inRequest));
}

export function requestMessages(request: unknown): Message[] {
  return inRequest(decoded(request));
}

const ALTERNATIVES = ['choices', 'candidates', 'generations'];
const RESPONSE_FIELDS = ['output', 'outputs', 'message', 'messages', 'response', 'replies'];

/** Beside any of these, `content` or `text` is the answer and not a field of it. */
const ENVELOPE = ['tool_calls', 'toolCalls', 'finish_reason', 'finishReason', 'stop_reason', 'usage'];

const hasEnvelope = (value: JsonObject): boolean => ENVELOPE.some((name) => name in value);

/** Bare text counts only under a provider's own field: elsewhere it is a field of a structured answer. */
function messagesIn(value: unknown): Message[] {
  if (typeof value === 'string' || (Array.isArray(value) && !value.some((item) => typeof item === 'object'))) return [];
  if (isStream(value)) return toMessages(joinChunks(value), 'assistant');
  if (!isObject(value) || isMessage(value)) return toMessages(value, 'assistant');
  const chosen = firstMessages(value, ALTERNATIVES, (list) => {
    const first = asObject(asList(list).flat()[0]);
    return toMessages(first.message ?? first.delta ?? first.content ?? first.text, 'assistant');
  });
  if (chosen.length > 0) return chosen;
  if (isObject(value.content) && value.content.parts) return toMessages(value.content, 'assistant');
  // Ollama's and Anthropic's text completions.
  const completion = 'model' in value || hasEnvelope(value) ? (value.completion ?? value.response) : undefined;
  if (typeof completion === 'string') return toMessages(completion, 'assistant');
  const isUnlabelled = hasEnvelope(value) || Object.keys(value).join() === 'content';
  const own = isUnlabelled ? toChatMessages(value, 'assistant') : [];
  return own.length > 0 ? own : firstMessages(value, RESPONSE_FIELDS, inResponse);
}

/** An answer that ran out of tokens says so, as OpenAI's do. */
function inResponse(value: unknown): Message[] {
  const messages = messagesIn(value);
  const response = asObject(value);
  const choices = ALTERNATIVES.map((name) => asObject(asList(response[name]).flat()[0]));
  const last = messages.at(-1);
  if (last && [response, ...choices].some(ranOutOfTokens)) last.finish_reason = 'length';
  return messages;
}

export function responseMessages(response: unknown): Message[] {
  return inResponse(decoded(response));
}

/** A provider's response or message in which the model said nothing. A structured answer may have a `role` of its own. */
function isEmptyResponse(value: JsonObject): boolean {
  const isTurn = isMessage(value) && (value.role === undefined || toRole(value.role) !== undefined);
  const isChoice = Array.isArray(value.choices) && value.choices.every((choice) => 'message' in asObject(choice));
  return Object.keys(value).length === 0 || isTurn || isChoice || hasEnvelope(value);
}

/** What a model said. A response in no known shape is the answer itself, as text or as structured output. */
export function answerMessages(response: unknown): Message[] {
  const value = decoded(response);
  const messages = inResponse(value);
  if (messages.length > 0 || value === undefined || value === null) return messages;
  if (isObject(value) && isEmptyResponse(value)) return [];
  return toMessages(typeof value === 'string' ? value : asText(value), 'assistant');
}
