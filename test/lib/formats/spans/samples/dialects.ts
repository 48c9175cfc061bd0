// One conversation, as each family of SDKs records it.
import { said } from '../../../../support/otlp.ts';

const json = JSON.stringify;
const ARGS = { city: 'Oslo' };
const CALL = { id: 'c1', type: 'function', function: { name: 'weather', arguments: json(ARGS) } };
export const TOOL = { name: 'weather', description: 'The forecast.', parameters: { type: 'object' } };
const prefixed = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [prefix + name, value]));

const GENAI_INPUT = [
  said('user', 'Rain in Oslo?'),
  { role: 'assistant', parts: [{ type: 'tool_call', id: 'c1', name: 'weather', arguments: ARGS }] },
  { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'wet' }] },
];
const GENAI = {
  'gen_ai.system_instructions': [{ type: 'text', content: 'Be brief.' }],
  'gen_ai.input.messages': GENAI_INPUT,
  'gen_ai.output.messages': [said('assistant', 'Yes.')],
  'gen_ai.tool.definitions': [{ type: 'function', ...TOOL }],
};
const EVENTS = [
  ['gen_ai.system.message', { content: 'Be brief.' }],
  ['gen_ai.user.message', { content: 'Rain in Oslo?' }],
  ['gen_ai.assistant.message', { tool_calls: [CALL] }],
  ['gen_ai.tool.message', { id: 'c1', content: 'wet' }],
  ['gen_ai.choice', { index: 0, message: { content: 'Yes.' } }],
];
const TOOLS = { 'gen_ai.tool.definitions': json([TOOL]) };

export const SPANS = {
  'GenAI attributes': { attributes: GENAI },
  'a GenAI details event': { events: [['gen_ai.client.inference.operation.details', GENAI]] },
  'GenAI message events': { attributes: TOOLS, events: EVENTS },
  'GenAI message events with Bedrock blocks': {
    attributes: TOOLS,
    events: [
      EVENTS[0],
      ['gen_ai.user.message', { content: json([{ text: 'Rain in Oslo?' }]) }],
      ['gen_ai.assistant.message', { content: json([{ toolUse: { toolUseId: 'c1', name: 'weather', input: ARGS } }]) }],
      ['gen_ai.tool.message', { content: json([{ toolResult: { toolUseId: 'c1', content: [{ text: 'wet' }] } }]) }],
      ['gen_ai.choice', { finish_reason: 'end_turn', message: json([{ text: 'Yes.' }]) }],
    ],
  },
  OpenInference: {
    attributes: {
      'openinference.span.kind': 'LLM',
      'llm.tools.0.tool.json_schema': json({ type: 'function', function: TOOL }),
      'llm.output_messages.0.message.content': 'Yes.',
      ...prefixed('llm.input_messages.', {
        '0.message.role': 'system',
        '0.message.content': 'Be brief.',
        '1.message.contents.0.message_content.text': 'Rain in Oslo?',
        '2.message.tool_calls.0.tool_call.function.name': 'weather',
        '2.message.tool_calls.0.tool_call.function.arguments': json(ARGS),
        '10.message.tool_call_id': 'c1',
        '10.message.content': 'wet',
      }),
    },
  },
  OpenLLMetry: {
    attributes: {
      'llm.request.type': 'chat',
      'gen_ai.completion.0.content': 'Yes.',
      ...prefixed('llm.request.functions.0.', { ...TOOL, parameters: json(TOOL.parameters) }),
      ...prefixed('gen_ai.prompt.', {
        '0.role': 'system',
        '0.content': 'Be brief.',
        '1.content': 'Rain in Oslo?',
        '2.tool_calls.0.name': 'weather',
        '2.tool_calls.0.arguments': json(ARGS),
        '3.role': 'tool',
        '3.content': 'wet',
      }),
    },
  },
  'the Vercel AI SDK': {
    attributes: {
      'ai.operationId': 'ai.streamText.doStream',
      'ai.response.text': 'Yes.',
      'ai.prompt.tools': [json({ ...TOOL, parameters: undefined, inputSchema: TOOL.parameters })],
      'ai.prompt.messages': json([
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: [{ type: 'text', text: 'Rain in Oslo?' }] },
        { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: ARGS }] },
        { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c1', output: { type: 'text', value: 'wet' } }] },
      ]),
    },
  },
  'Pydantic AI': {
    attributes: {
      model_request_parameters: json({ function_tools: [TOOL] }),
      events: json(EVENTS.map(([name, fields]) => ({ 'event.name': name, ...fields }))),
    },
  },
  'Google ADK': {
    attributes: prefixed('gcp.vertex.agent.', {
      llm_response: json({ content: { role: 'model', parts: [{ text: 'Hmm.', thought: true }, { text: 'Yes.' }] } }),
      llm_request: json({
        config: { system_instruction: 'Be brief.', tools: [{ function_declarations: [TOOL] }] },
        contents: [
          { role: 'user', parts: [{ text: 'Rain in Oslo?' }] },
          { role: 'model', parts: [{ function_call: { name: 'weather', args: ARGS } }] },
          { role: 'user', parts: [{ function_response: { name: 'weather', response: 'wet' } }] },
        ],
      }),
    }),
  },
};
