// Every field of the trace schema, and what the filter does with it. A field that is not here is filtered as free text.
import type { traceShape } from '../domain/trace.ts';

export type Declaration =
  /** `label` is for names of software, which are searched like all else but never guessed to be a person's. */
  | { readonly treatment: 'text' | 'label' }
  | { readonly treatment: 'harmless'; readonly reason: string; readonly reviewed: string };

const text = { treatment: 'text' } as const;
const label = { treatment: 'label' } as const;
const harmless = (reason: string, reviewed: string): Declaration => ({ treatment: 'harmless', reason, reviewed });

const TOP_LEVEL: Record<keyof typeof traceShape, Declaration> = {
  trace_id: label,
  timestamp: harmless('Parsed into an ISO time before it reaches the filter.', '2027-01-02'),
  agent: label,
  topic: text,
  session_id: label,
  user_id: text,
  model: label,
  prompt_version: label,
  outcome: harmless('One of five fixed words.', '2027-01-02'),
  confidence: harmless('A number from 0 to 1.', '2027-01-02'),
  error: text,
  messages: text,
  tools: text,
  retrievals: text,
  feedback: text,
  duration_ms: harmless('A duration.', '2027-01-02'),
  steps: text,
  metadata: text,
};

export const TRACE_FIELDS: Readonly<Record<string, Declaration>> = {
  ...TOP_LEVEL,
  'error.message': text,
  'messages.role': label,
  'messages.content': text,
  'messages.name': text,
  'messages.reasoning': text,
  'messages.tool_call_id': label,
  'messages.tool_calls': text,
  'messages.tool_calls.id': label,
  'messages.tool_calls.type': label,
  'messages.tool_calls.function': text,
  'messages.tool_calls.function.name': label,
  'messages.tool_calls.function.arguments': text,
  'retrievals.query': text,
  'retrievals.documents': text,
  'retrievals.documents.id': text,
  'retrievals.documents.text': text,
  'retrievals.documents.score': harmless('A relevance score.', '2027-01-02'),
  'retrievals.documents.selected': harmless('True or false.', '2027-01-02'),
  'feedback.rating': harmless('One of three fixed words.', '2027-01-02'),
  'feedback.comment': text,
};
