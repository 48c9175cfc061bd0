// Google's Agent Development Kit. It writes `{}` for whatever a span does not have or may not record.
import { requestMessages, responseMessages } from '../messages/exchange.ts';
import { offeredTools } from '../messages/tools.ts';
import type { Dialect } from './dialect.ts';

const ADK = 'gcp.vertex.agent.';
const REQUEST = `${ADK}llm_request`;
const RESPONSE = `${ADK}llm_response`;
const ARGUMENTS = `${ADK}tool_call_args`;

export const googleAdk: Dialect = {
  namespaces: [ADK],
  contentSetting: 'ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true',
  fields: {
    session: [`${ADK}session_id`],
    input: [ARGUMENTS],
    output: [`${ADK}tool_response`],
  },

  kind({ attributes }) {
    // Parallel calls each have a span, and one more sums them up.
    if (attributes['gen_ai.tool.name'] === '(merged tools)') return 'support';
    if (ARGUMENTS in attributes) return 'tool';
    return REQUEST in attributes ? 'model' : undefined;
  },

  prompt: ({ attributes }) => requestMessages(attributes[REQUEST]),
  completion: ({ attributes }) => responseMessages(attributes[RESPONSE]),
  tools: ({ attributes }) => offeredTools(attributes[REQUEST]),
};
