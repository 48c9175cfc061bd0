// How a model's answer or a tool's run ended, under each provider's name for it.
import type { JsonObject } from '../../domain/json.ts';
import { asObject } from '../spans/values.ts';

const REASON_FIELDS = [
  'finish_reason',
  'finishReason',
  'stop_reason',
  'stopReason',
  'done_reason',
  'gen_ai.response.finish_reasons',
  'gen_ai.completion.0.finish_reason',
  'ai.response.finishReason',
  'llm.finish_reason',
];
const OUT_OF_TOKENS = /^(?:\[")?(?:length|max_(?:output_)?tokens|model_length|token_limit)(?:"\])?$/i;

const saysOutOfTokens = (reason: unknown): boolean =>
  Array.isArray(reason) ? saysOutOfTokens(reason[0]) : typeof reason === 'string' && OUT_OF_TOKENS.test(reason);

/** Takes a message, a choice, a response or a span's attributes. */
export function ranOutOfTokens(holder: JsonObject): boolean {
  if (REASON_FIELDS.some((name) => saysOutOfTokens(holder[name]))) return true;
  if (holder.incomplete_details) return saysOutOfTokens(asObject(holder.incomplete_details).reason);
  return !!holder.response_metadata && ranOutOfTokens(asObject(holder.response_metadata));
}

/** Takes a tool's message, or the part that holds its result. */
export function isMarkedAsError({ is_error, isError, status, output }: JsonObject): boolean {
  if (is_error === true || isError === true || status === 'error') return true;
  const type = output && asObject(output).type;
  return type === 'error-text' || type === 'error-json';
}
