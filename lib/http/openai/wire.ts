// The part of the Chat Completions API that Goldpan speaks.
import { z } from 'zod';
import type { JsonObject } from '../../domain/json.ts';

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
