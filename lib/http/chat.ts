// The part of the Chat Completions API that Goldpan speaks.

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { asText, type JsonObject, tryJson } from '../domain/json.ts';
import { tryExactJson } from '../formats/files/json.ts';
import { CallError, httpUrl, jsonPoster, shownUrl, withRetries } from './post.ts';

export interface ChatToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  /** Gemini signs its reasoning here, and refuses the call's result without it. */
  extra_content?: unknown;
}

export type UserPart = { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } };

export type ChatMessage =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string | UserPart[] }
  | { role: 'assistant'; content: string | null; tool_calls?: ChatToolCall[] }
  | { role: 'tool'; content: string; tool_call_id: string };

export interface ChatTool {
  type: 'function';
  function: { name: string; description?: string; parameters: JsonObject; strict?: boolean };
}

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ChatTool[];
  response_format?:
    | { type: 'json_object' }
    | { type: 'json_schema'; json_schema: { name: string; strict: boolean; schema: JsonObject } };
}

/** A part that holds reasoning is not said to the user. */
const textParts = z
  .array(z.object({ type: z.unknown().optional(), text: z.string().optional() }))
  .transform((parts) => parts.map(({ type, text = '' }) => (/think|reason/.test(String(type)) ? '' : text)).join(''));

/** Compatible servers leave out ids, give arguments as an object, or give content in parts. */
const message = z.object({
  content: z.union([z.string(), textParts]).nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.unknown().optional(),
  reasoning_details: z.unknown().optional(),
  tool_calls: z
    .array(
      z.object({
        id: z.string().nullish(),
        extra_content: z.unknown().optional(),
        function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
      }),
    )
    .nullish(),
});

const choice = z.object({ message, finish_reason: z.unknown().optional() });

export const completionSchema = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({
      prompt_tokens: z.number().nullish(),
      completion_tokens: z.number().nullish(),
      total_tokens: z.number().nullish(),
    })
    .nullish(),
});

export interface ChatOptions {
  /** Such as `https://api.openai.com/v1`. */
  readonly baseUrl: string;
  readonly model: string;
  readonly apiKey?: string | undefined;
  /** Further fields of every request, such as `temperature`. */
  readonly parameters?: JsonObject;
  /** For one attempt. */
  readonly timeoutMs?: number;
  readonly retries?: number;
  /** Ends the requests under way, and the waits between them. */
  readonly stop?: AbortSignal | undefined;
  /** Runs each attempt, retries included, so that the caller can count it or refuse it. */
  readonly meter?: (attempt: () => Promise<ChatReply>) => Promise<ChatReply>;
}

export interface ChatReply {
  readonly content: string;
  /** The model declined, in the API's own field. Its words are in `content`. */
  readonly refused: boolean;
  readonly toolCalls: ChatToolCall[];
  /** Fields of the message that reasoning models must be sent back with the results of their calls. */
  readonly reasoning: JsonObject;
  readonly tokens: number | undefined;
  /** Of the attempt that succeeded, so that a wait for a rate limit does not count. */
  readonly latencyMs: number;
}

export interface ChatClient {
  /** Safe to show. */
  readonly address: string;
  /** Throws `CallError` once the retries are spent. */
  complete(request: ChatRequest): Promise<ChatReply>;
  /** The same, and a reply for which `read` throws `CallError` is asked for again. */
  completeAs<Value>(request: ChatRequest, read: (reply: ChatReply) => Value): Promise<Value>;
}

export function createChatClient(options: ChatOptions): ChatClient {
  const { model, apiKey, parameters, timeoutMs = 120_000, retries = 2, stop, meter = (send) => send() } = options;
  const url = httpUrl(options.baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
  const address = shownUrl(url);
  const post = jsonPoster(url, { apiKey, timeoutMs, stop });

  async function attempt(request: ChatRequest): Promise<ChatReply> {
    const started = performance.now();
    const said = await post({ ...parameters, model, ...request });
    const latencyMs = performance.now() - started;
    const parsed = completionSchema.safeParse(tryExactJson(said));
    if (!parsed.success) throw new CallError(`${address} did not answer with a chat completion`, { said });
    const { choices, usage } = parsed.data;
    const { message, finish_reason } = choices[0];
    const { content, refusal, tool_calls, ...reasoning } = message;
    // Silence would pass every assertion that only forbids something.
    if (finish_reason === 'error' || (finish_reason === 'length' && !content && !tool_calls?.length)) {
      throw new CallError(`${address} broke off before an answer (finish_reason: ${finish_reason})`);
    }
    return {
      content: content || refusal || '',
      refused: Boolean(refusal) || finish_reason === 'content_filter',
      reasoning,
      toolCalls: (tool_calls ?? []).map((call) => ({
        id: call.id || `call_${randomUUID().slice(0, 8)}`,
        type: 'function',
        function: { name: call.function.name, arguments: asText(call.function.arguments ?? {}) },
        extra_content: call.extra_content,
      })),
      tokens: usage?.total_tokens ?? ((usage?.prompt_tokens ?? 0) + (usage?.completion_tokens ?? 0) || undefined),
      latencyMs,
    };
  }

  const completeAs: ChatClient['completeAs'] = (request, read) =>
    withRetries(retries, async () => read(await meter(() => attempt(request))), stop);

  return { address, complete: (request) => completeAs(request, (reply) => reply), completeAs };
}

export function withoutReasoning(content: string): string {
  return content.replace(/^\s*<think>[\s\S]*<\/think>/, '').trim();
}

/** The JSON value that is a model's whole reply, apart from its reasoning and a code fence. */
export function jsonReply(content: string): unknown {
  const text = withoutReasoning(content);
  return tryJson(/^```(?:json)?([\s\S]*)```$/i.exec(text)?.[1] ?? text);
}
