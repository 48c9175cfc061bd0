// Traceloop's OpenLLMetry. Its newer releases write the GenAI message attributes instead of numbered ones.

import type { Attributes } from '../../domain/span.ts';
import type { Message } from '../../domain/trace.ts';
import { toMessages } from '../messages/exchange.ts';
import { toToolDefinitions } from '../messages/tools.ts';
import { indexed } from '../spans/values.ts';
import { type Dialect, kindBy } from './dialect.ts';

function numbered(attributes: Attributes, prefix: string, role: string): Message[] {
  const messages = indexed(attributes, prefix).map((fields) => {
    const calls = indexed(fields, 'tool_calls').map((call) => ({
      id: call.id,
      name: call.name ?? call['function.name'],
      arguments: call.arguments ?? call['function.arguments'],
    }));
    const name = fields['function_call.name'];
    return {
      role: fields.role ?? role,
      content: fields.content ?? fields.user,
      tool_call_id: fields.tool_call_id,
      tool_calls: calls,
      function_call: name && { name, arguments: fields['function_call.arguments'] },
    };
  });
  return toMessages(messages, role);
}

const ASSOCIATION = 'traceloop.association.properties.';

export const openllmetry: Dialect = {
  namespaces: ['traceloop.'],
  metadataPrefixes: [ASSOCIATION],
  contentSetting: 'TRACELOOP_TRACE_CONTENT=true',
  fields: {
    agent: ['traceloop.workflow.name'],
    session: [`${ASSOCIATION}session_id`, `${ASSOCIATION}thread_id`, `${ASSOCIATION}chat_id`],
    user: [`${ASSOCIATION}user_id`],
    promptVersion: ['traceloop.prompt.version'],
    toolName: ['traceloop.entity.name'],
    input: ['traceloop.entity.input'],
    output: ['traceloop.entity.output'],
  },
  kind: kindBy(['llm.request.type', 'traceloop.span.kind'], {
    model: ['chat', 'completion'],
    tool: ['tool'],
    agent: ['workflow', 'task', 'agent'],
    support: ['embedding', 'rerank'],
  }),
  prompt: ({ attributes }) => numbered(attributes, 'gen_ai.prompt', 'user'),
  completion: ({ attributes }) => numbered(attributes, 'gen_ai.completion', 'assistant'),
  tools: ({ attributes }) => toToolDefinitions(indexed(attributes, 'llm.request.functions')),
};
