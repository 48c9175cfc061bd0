import { trace } from '../../../support/traces.ts';
import { SECRET } from './mutate.ts';

const CALL = { id: 'c1', type: 'function', function: { name: 'find', arguments: JSON.stringify({ by: SECRET }) } };

export const FULL_RECORD = trace('t', {
  topic: 'refunds',
  session_id: 's',
  user_id: SECRET,
  model: 'm',
  prompt_version: 7,
  confidence: '40%',
  duration_ms: 12,
  error: { message: SECRET },
  messages: [
    { role: 'user', content: [{ type: 'text', text: `I am ${SECRET}.` }] },
    { role: 'assistant', content: null, tool_calls: [CALL] },
    { role: 'tool', tool_call_id: 'c1', content: '{"ssn":"219-09-9999"}' },
  ],
  tools: [{ type: 'function', function: { name: 'find', parameters: { type: 'object' } } }],
  retrievals: [{ query: 'q', documents: [{ id: 'd', text: SECRET, score: 0.8, selected: true }] }],
  feedback: [{ rating: 'negative', comment: SECRET }],
  metadata: { a: 1 },
});

/** One of each kind that needs no judge and no module. */
export const ASSERTIONS = [
  { kind: 'tool_called', tool: 'find', arguments: { by: [1] }, match: 'exact' },
  { kind: 'no_tool_called', tools: ['refund'] },
  { kind: 'tool_arguments', tool: 'find', arguments: { by: 1 } },
  { kind: 'tool_sequence', order: 'any', tools: ['find', { tool: 'find', arguments: {} }] },
  { kind: 'tool_count', min: 1, max: 2 },
  { kind: 'contains_all', values: ['Yes'] },
  { kind: 'contains_none', values: ['No'], case_sensitive: true },
  { kind: 'pattern', pattern: '^Y', flags: 'i' },
  { kind: 'json_schema', schema: { type: 'object', properties: { a: { type: 'string', format: 'date' } } } },
  { kind: 'citation_present' },
  { kind: 'refusal', expected: false },
  { kind: 'retrieved_documents', ids: ['d'], top: 1 },
  { kind: 'tokens', max: 10 },
];
