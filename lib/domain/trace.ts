import { z } from 'zod';
import { choice, flag, fraction, itemsToCheck, label, listOf, number, openObject, time } from './fields.ts';
import { isObject } from './json.ts';
import { MAX_MESSAGES } from './limits.ts';

/** From worst to least known: of two reports on one trace, the earlier in this list holds. */
export const OUTCOMES = ['error', 'escalated', 'failure', 'success', 'unknown'] as const;
export type TraceOutcome = (typeof OUTCOMES)[number];

const outcome = choice(OUTCOMES, {
  errored: 'error',
  escalation: 'escalated',
  failed: 'failure',
  fail: 'failure',
  succeeded: 'success',
  successful: 'success',
  ok: 'success',
});

const rating = choice(['negative', 'neutral', 'positive'], {
  thumbsdown: 'negative',
  down: 'negative',
  bad: 'negative',
  '-1': 'negative',
  '👎': 'negative',
  thumbsup: 'positive',
  up: 'positive',
  good: 'positive',
  '👍': 'positive',
});

const text = z.string({ error: 'must be text' });
const asJsonText = z.unknown().transform((value) => (typeof value === 'string' ? value : JSON.stringify(value)));

const toolCall = openObject({
  id: label.optional(),
  type: label.optional(),
  function: openObject({ name: label.default(''), arguments: asJsonText.default('') }, ['arguments']).optional(),
});

const ROLE_SYNONYMS = new Map([
  ['human', 'user'],
  ['customer', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);

const role = text.transform((given) => {
  const name = given.trim().toLowerCase();
  return ROLE_SYNONYMS.get(name) ?? name;
});

/** Text, or OpenAI content parts. A tool result that was logged as a value becomes the JSON text that the model saw. */
const content = z.unknown().transform((value): string | Record<string, unknown>[] => {
  if (typeof value === 'string') return value;
  const isParts = Array.isArray(value) && value.length > 0 && value.every((p) => typeof p?.type === 'string');
  return isParts ? value : JSON.stringify(value);
});

export const messageShape = {
  role,
  content: content.nullable().default(null),
  tool_calls: z
    .preprocess((list) => itemsToCheck(toolCall, list), z.array(toolCall, { error: 'must be a list' }))
    .optional(),
  tool_call_id: label.optional(),
  name: label.optional(),
  reasoning: z.unknown().optional(),
};
export const messageSchema = openObject(messageShape, ['content']);

const retrievedDocument = z.preprocess(
  (value) => (typeof value === 'string' ? { text: value } : value),
  openObject({
    id: label.optional(),
    text: asJsonText.optional(),
    score: number.optional(),
    selected: flag.optional(),
  }),
);

export const feedbackShape = { rating: rating.optional(), comment: asJsonText.optional() };

const feedback = z.preprocess(
  (value) => (typeof value === 'string' ? { rating: value } : value),
  openObject(feedbackShape),
);

/** Loggers that always write the field have many ways to say that nothing went wrong. */
function toError(value: unknown): unknown {
  if (isObject(value)) return Object.values(value).some(saysSomething) ? value : undefined;
  return saysSomething(value) ? { message: value } : undefined;
}

function saysSomething(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() !== '';
  return typeof value === 'object' && value !== null ? Object.values(value).some(saysSomething) : Boolean(value);
}

/** zod would leave out a key named `__proto__`, and its value with it. */
function toMetadata(value: unknown): unknown {
  if (!isObject(value)) return { value };
  if (!Object.hasOwn(value, '__proto__')) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key === '__proto__' ? '_proto_' : key, item]));
}

export const traceShape = {
  trace_id: label.optional(),
  timestamp: time.optional(),
  agent: label.optional(),
  topic: label.optional(),
  session_id: label.optional(),
  user_id: label.optional(),
  model: label.optional(),
  prompt_version: label.optional(),
  outcome: outcome.optional(),
  confidence: fraction.optional(),
  error: z.preprocess(toError, openObject({ message: asJsonText.optional() }).optional()).optional(),
  messages: z
    .preprocess(
      (list) => itemsToCheck(messageSchema, list),
      z.array(messageSchema, { error: 'must be a list' }).max(MAX_MESSAGES, `must be at most ${MAX_MESSAGES} messages`),
    )
    .default(() => []),
  /** Tool definitions, in OpenAI's form. */
  tools: listOf(z.unknown()).optional(),
  retrievals: listOf(
    openObject({ query: asJsonText.optional(), documents: listOf(retrievedDocument).default(() => []) }),
  ).optional(),
  feedback: listOf(feedback).optional(),
  duration_ms: number.optional(),
  /** Model calls, tool calls and other timed steps, where the source has them. */
  steps: listOf(z.unknown()).optional(),
  metadata: z.preprocess(toMetadata, z.record(z.string(), z.unknown())).optional(),
};

export const traceSchema = z.object(traceShape);

export type TraceRecord = z.output<typeof traceSchema> & { trace_id: string };
export type Message = z.output<typeof messageSchema>;
export type ToolCall = z.output<typeof toolCall>;
export type Feedback = z.output<typeof feedback>;
export type Retrieval = NonNullable<TraceRecord['retrievals']>[number];

/** Records under `metadata.goldpan_cut` what a trace lost to a limit. */
export function markCut(trace: TraceRecord, lost: Readonly<Record<string, unknown>>): TraceRecord {
  const before = trace.metadata?.goldpan_cut;
  return { ...trace, metadata: { ...trace.metadata, goldpan_cut: { ...(isObject(before) && before), ...lost } } };
}

/** In order of precedence: a trace takes the first that fits. */
export const STRATA = [
  'error',
  'negative_feedback',
  'escalated',
  'failure',
  'low_confidence',
  'suspect',
  'success',
  'unknown',
] as const;
export type Stratum = (typeof STRATA)[number];

/** Someone or something reported that the trace went wrong. */
export const FAILING_STRATA: readonly Stratum[] = ['error', 'negative_feedback', 'escalated', 'failure'];
