// One conversation, as each tool exports or logs it.
const json = JSON.stringify;
const CALL = { id: 'c1', type: 'function', function: { name: 'weather', arguments: '{"city":"Oslo"}' } };
const REQUEST = {
  model: 'm',
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Rain in Oslo?' },
    { role: 'assistant', content: null, tool_calls: [CALL] },
    { role: 'tool', tool_call_id: 'c1', content: 'wet' },
  ],
};
const RESPONSE = { choices: [{ message: { role: 'assistant', content: 'Yes.' } }] };
export const START = '2026-12-01T09:30:00.000Z';

export const GENERATION = {
  id: 'o',
  traceId: 'id',
  type: 'GENERATION',
  startTime: START,
  input: json(REQUEST),
  output: json(RESPONSE),
};
const SCORE = { id: 's', traceId: 'id', name: 'user_feedback', dataType: 'BOOLEAN', value: 0, comment: 'Wrong.' };
const RUN = { id: 'id', trace_id: 'id', dotted_order: '20261201T093000000000Zid' };
const POST = { ...RUN, run_type: 'llm', start_time: START, inputs: REQUEST, outputs: {} };
const PATCH = { ...RUN, end_time: START, outputs: RESPONSE };
const MLFLOW = {
  'mlflow.spanType': '"CHAT_MODEL"',
  'mlflow.spanInputs': json(REQUEST),
  'mlflow.spanOutputs': json(RESPONSE),
};
const ASSESSMENTS = [
  { assessment_name: 'user_feedback', feedback: { value: false } },
  { assessment_name: 'expected', expectation: { value: 'No.' } },
];

export const EXPORTS = {
  'a Langfuse download': [{ trace: { id: 'id', timestamp: START, scores: [SCORE] }, observations: [GENERATION] }],
  "pages of Langfuse's API": [{ data: [SCORE] }, { data: [GENERATION] }],
  "rows of Langfuse's bulk export": [
    { ...GENERATION, traceId: undefined, startTime: undefined, trace_id: 'id', start_time: '2026-12-01 09:30:00.000' },
    { id: 's', trace_id: 'id', name: 'thumbs', data_type: 'CATEGORICAL', value: 1, string_value: 'thumbs_down' },
  ],
  'LangSmith halves, the later first': [PATCH, { run_id: 'id', key: 'user_score', score: 0 }, POST],
  'a whole LangSmith run': [{ ...POST, ...PATCH, feedback_stats: { user_feedback: { n: 1, avg: 0 } } }],
  'MLflow 3': [
    {
      info: { trace_id: 'id', assessments: ASSESSMENTS },
      data: { spans: [{ span_id: 'OtwlrFO32vs=', start_time_unix_nano: Date.parse(START) * 1e6, attributes: MLFLOW }] },
    },
  ],
  'MLflow 2': [
    {
      info: { request_id: 'id', assessments: ASSESSMENTS },
      data: { spans: [{ context: { span_id: '0x1f' }, start_time: Date.parse(START) * 1e6, attributes: MLFLOW }] },
    },
  ],
};

export const ITEMS = [
  { role: 'user', content: [{ type: 'input_text', text: 'Rain in Oslo?' }] },
  { type: 'reasoning', summary: [] },
  { type: 'function_call', id: 'item', call_id: 'c1', ...CALL.function },
  { type: 'function_call_output', call_id: 'c1', output: 'wet' },
];
const BLOCKS = [
  { role: 'user', content: 'Rain in Oslo?' },
  { role: 'assistant', content: [{ type: 'tool_use', id: 'c1', name: 'weather', input: { city: 'Oslo' } }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: [{ type: 'text', text: 'wet' }] }] },
];
const ANSWER = { type: 'message', role: 'assistant', content: [{ type: 'text', text: 'Yes.' }] };

export const chunk = (delta) => ({ choices: [{ index: 0, delta }] });

export const LOGS = {
  'OpenAI chat, side by side': { request: REQUEST, response: RESPONSE },
  'OpenAI chat, in one object': { ...REQUEST, ...RESPONSE },
  'OpenAI chat, from a batch': { body: REQUEST, response: { status_code: 200, body: RESPONSE } },
  'OpenAI chat, from a proxy': { request_body: json(REQUEST), response_body: json(RESPONSE) },
  'OpenAI chat, as input and output': { input: REQUEST, output: RESPONSE },
  'OpenAI chat, with its completion': { ...REQUEST, completion: RESPONSE },
  'OpenAI chat, with only the text of the answer': { request: REQUEST, response: 'Yes.' },
  'OpenAI chat, streamed': { request: REQUEST, response: [chunk({ content: 'Ye' }), chunk({ content: 's.' })] },
  'OpenAI Responses': {
    request: { model: 'm', instructions: 'Be brief.', input: ITEMS },
    response: { output: [ANSWER], text: { format: { type: 'text' } }, usage: {} },
  },
  Anthropic: {
    request: { model: 'm', system: [{ type: 'text', text: 'Be brief.' }], messages: BLOCKS },
    response: ANSWER,
  },
  'Anthropic, as one conversation': { model: 'm', system: 'Be brief.', messages: [...BLOCKS, ANSWER], output: 'Yes.' },
};
