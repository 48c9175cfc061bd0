// Requests to a model provider, its responses, or the two side by side.
import { isObject, type JsonObject } from '../../domain/json.ts';
import {
  answerMessages,
  joinTurns,
  requestMessages,
  responseMessages,
  withInstructions,
} from '../messages/exchange.ts';
import { offeredTools } from '../messages/tools.ts';
import { asObject, decoded, withoutUndefined } from '../spans/values.ts';
import type { ChatFormat } from './format.ts';

/** Batch files put a request in `body` or `params`, and a response in `response.body` or `result.message`. */
function givenResponse(value: JsonObject): unknown {
  const named = value.response ?? value.response_body ?? value.completion;
  // A list under `output` is part of a response of the Responses API, not one by itself.
  return (
    named ?? (isObject(value.result) ? value.result.message : Array.isArray(value.output) ? undefined : value.output)
  );
}

function unwrap(side: unknown): JsonObject | undefined {
  const fields = decoded(side);
  if (!isObject(fields)) return undefined;
  return isObject(fields.body) ? fields.body : fields;
}

function sides(value: JsonObject): { request: JsonObject; response: JsonObject } {
  const named = value.request ?? value.request_body ?? value.body ?? value.params;
  const request = unwrap(named ?? (value.output && !value.messages ? value.input : undefined)) ?? {};
  const isRequest = request.messages !== undefined || request.input !== undefined;
  return { request: isRequest ? request : value, response: unwrap(givenResponse(value)) ?? value };
}

/** The conversation and its wrappers. Every other field is read as a trace record's would be. */
const CONSUMED = new Set([
  ...'request request_body response response_body completion body params result'.split(' '),
  ...'messages input system instructions tools functions choices output output_text content role'.split(' '),
]);

function toFields(value: JsonObject): JsonObject {
  const { request, response } = sides(value);
  const isResponse = request === response && !(request.messages ?? request.input);
  const prompt = withInstructions(response.instructions, isResponse ? [] : requestMessages(request));
  const given = givenResponse(value);
  // Bare text or a stream's chunks may stand for the response. A request's own messages are not its answer.
  const isBare = given && response === value && prompt.at(-1)?.role !== 'assistant';
  const answer = isBare ? answerMessages(given) : responseMessages({ ...response, messages: undefined });
  const tools = offeredTools(request.tools || request.functions ? request : response);
  return withoutUndefined({
    timestamp: response.created ?? response.created_at,
    user_id: typeof request.user === 'string' ? request.user : asObject(request.metadata).user_id,
    metadata: request.metadata,
    ...Object.fromEntries(Object.entries(value).filter(([name]) => !CONSUMED.has(name))),
    model: response.model ?? request.model ?? value.model,
    error: value.error ?? response.error,
    messages: [...prompt, ...joinTurns(answer)],
    tools: tools.length > 0 ? tools : undefined,
  });
}

function chatFormat(
  name: string,
  fits: (request: JsonObject, response: JsonObject, isWrapped: boolean) => boolean,
): ChatFormat {
  return {
    name,
    recognises(value) {
      const { request, response } = sides(value);
      return fits(request, response, request !== value);
    },
    toFields,
  };
}

/** A bare request is already a trace record, and is read as one. */
export const openaiChat = chatFormat(
  'OpenAI chat logs',
  (request, response, isWrapped) =>
    (Array.isArray(response.choices) && isObject(response.choices[0])) ||
    (isWrapped && Array.isArray(request.messages)),
);

export const openaiResponses = chatFormat('OpenAI Responses logs', (request, response) => {
  if (request.messages !== undefined) return false;
  const isItem = (item: unknown): boolean => isObject(item) && ('role' in item || 'call_id' in item);
  const hasInput = Array.isArray(request.input)
    ? request.input.some(isItem)
    : typeof request.input === 'string' && 'model' in request;
  return hasInput || response.object === 'response';
});

const ANTHROPIC_BLOCKS = new Set(['tool_use', 'tool_result', 'thinking', 'redacted_thinking', 'server_tool_use']);

const hasBlocks = (message: unknown): boolean =>
  isObject(message) &&
  Array.isArray(message.content) &&
  message.content.some((block) => ANTHROPIC_BLOCKS.has(block?.type));

export const anthropicMessages = chatFormat('Anthropic logs', (request, response) => {
  if (response.type === 'message' && Array.isArray(response.content)) return true;
  if (!Array.isArray(request.messages)) return false;
  const hasSystem =
    request.system !== undefined && ('max_tokens' in request || 'model' in request) && !('trace_id' in request);
  return (
    hasSystem ||
    request.messages.some(hasBlocks) ||
    (Array.isArray(request.tools) && request.tools[0]?.input_schema !== undefined)
  );
});
