// Checked by `npm run typecheck`: what Goldpan sends is a request of the official client, and it reads that client's reply.
import type {
  ChatCompletion,
  ChatCompletionCreateParamsNonStreaming,
  ChatCompletionMessageFunctionToolCall,
} from 'openai/resources/chat/completions';
import type { z } from 'zod';
import type { ChatRequest, ChatToolCall, completionSchema } from '../../../lib/http/chat.ts';

type Fits<Ours extends Theirs, Theirs> = Ours;
type Read = z.input<typeof completionSchema>;
type ReadMessage = Read['choices'][0]['message'];

export type Request = Fits<ChatRequest & { model: string }, ChatCompletionCreateParamsNonStreaming>;
export type Call = Fits<ChatToolCall, ChatCompletionMessageFunctionToolCall>;
export type Usage = Fits<ChatCompletion['usage'], Read['usage']>;
export type Text = Fits<Omit<ChatCompletion.Choice['message'], 'tool_calls'>, ReadMessage>;
export type Calls = Fits<ChatCompletionMessageFunctionToolCall[], ReadMessage['tool_calls']>;
