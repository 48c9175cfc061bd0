// Asks a model about text that nobody vouches for, such as a trace, and reads one JSON object back.

import { randomUUID } from 'node:crypto';
import { type JsonObject, tryJson } from '../domain/json.ts';
import {
  type ChatClient,
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
  jsonReply,
  withoutReasoning,
} from './chat.ts';
import { CallError } from './post.ts';

export type ReplyFormat = NonNullable<ChatRequest['response_format']>;

/** Strict structured outputs need every property to be required, and no others to be allowed. */
export function replyFormat(name: string, properties: JsonObject): ReplyFormat {
  const schema = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  return { type: 'json_schema', json_schema: { name, strict: true, schema } };
}

export interface Inquiry {
  /** The team's words and Goldpan's. They alone go in the system message. */
  readonly instructions: string;
  /** JSON text. It goes between two marker lines that its author cannot know. */
  readonly evidence: string;
  readonly format: ReplyFormat;
}

/** A reply for which `read` throws `CallError` is asked for again. */
export type JsonAsker = <Value>(inquiry: Inquiry, read: (reply: ChatReply) => Value) => Promise<Value>;

function messagesOf({ instructions, evidence }: Inquiry): ChatMessage[] {
  const marker = `EVIDENCE ${randomUUID()}`;
  return [
    { role: 'system', content: instructions },
    { role: 'user', content: `BEGIN ${marker}\n${evidence}\nEND ${marker}` },
  ];
}

export function refusesSchemas(error: unknown): boolean {
  return error instanceof CallError && error.rejected && /response_format|json_schema/.test(error.said);
}

/** Once a server has refused a schema, it is asked without one. */
export function createJsonAsker(client: ChatClient): JsonAsker {
  let takesSchemas = true;
  return async (inquiry, read) => {
    const messages = messagesOf(inquiry);
    try {
      if (takesSchemas) return await client.completeAs({ messages, response_format: inquiry.format }, read);
    } catch (error) {
      if (!refusesSchemas(error)) throw error;
      takesSchemas = false;
    }
    return client.completeAs({ messages }, read);
  };
}

const bare = (text: string): string => text.replace(/[\s\\]/g, '');

/**
 * Finds the answer in a reply. JSON amid other words might be a quotation, so it counts only if the evidence has no
 * `key` to quote.
 */
export function answerIn(content: string, evidence: string, key: string): unknown {
  const whole = jsonReply(content);
  if (whole !== undefined || new RegExp(`${key}["'\`]`, 'i').test(bare(evidence))) return whole;
  const text = withoutReasoning(content);
  return tryJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** Whether the answer also appears in the text that was judged, whose author could have planted it. */
export function isEcho(content: string, answer: unknown, judged: string): boolean {
  const source = bare(judged);
  return [content, JSON.stringify(answer)].some((form) => source.includes(bare(form)));
}
