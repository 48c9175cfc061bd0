import { expect, test } from 'vitest';
import { requestMessages, responseMessages } from '../../../../lib/formats/messages/exchange.ts';

const text = 'It is';

test.each([
  ['OpenAI', { choices: [{ message: { role: 'assistant', content: text }, finish_reason: 'length' }] }],
  ['Anthropic', { role: 'assistant', content: [{ type: 'text', text }], stop_reason: 'max_tokens' }],
  ['Gemini', { candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'MAX_TOKENS' }] }],
  [
    'Responses',
    { output: [{ role: 'assistant', content: text }], incomplete_details: { reason: 'max_output_tokens' } },
  ],
])('an answer of %s that ran out of tokens says so', (_, response) => {
  expect(responseMessages(response)).toEqual([{ role: 'assistant', content: text, finish_reason: 'length' }]);
});

test('an answer that ended by itself gains no field', () => {
  const message = { role: 'assistant', content: text };
  expect(responseMessages({ choices: [{ message, finish_reason: 'stop' }] })).toEqual([message]);
});

test.each([
  ['Anthropic', { role: 'user', content: [{ type: 'tool_result', content: 'busy', is_error: true }] }],
  ['LangChain', { type: 'tool', content: 'busy', status: 'error' }],
  ['Vercel', { role: 'tool', content: [{ type: 'tool-result', output: { type: 'error-text', value: 'busy' } }] }],
])('a result that %s marks as an error keeps the mark', (_, message) => {
  expect(requestMessages({ messages: [message] })).toEqual([{ role: 'tool', content: 'busy', is_error: true }]);
});
