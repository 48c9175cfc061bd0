import { expect, test } from 'vitest';
import { configSchema } from '../../../../lib/config/schema.ts';
import { agentRun } from '../../../support/otlp.ts';
import { trace } from '../../../support/traces.ts';
import { assembled, traceOf } from './support.ts';

const mapping = {
  outcome: 'app.result',
  confidence: ['gen_ai.certainty', 'groundedness'],
  topic: 'app.intent',
  rules: [
    { attribute: 'app.result', is: ['Gave_Up'], outcome: 'failure' },
    { attribute: 'app.handed_over', outcome: 'escalated' },
    { tool: 'transfer', outcome: 'escalated', topic: 'complaints' },
    { score: 'Toxicity', above: 0.5, feedback: 'negative' },
    { score: 'solved', is: false, outcome: 'failure' },
    { score: 'thumbs', below: 0, feedback: 'negative' },
  ],
};
const scored = (score, settings = { mapping }) =>
  traceOf([trace('t'), { kind: 'feedback', trace_id: 't', ...score }], settings);

test.each([
  [
    { 'app.result': 'failed', 'gen_ai.certainty': 0.2, 'app.intent': 'refunds' },
    { outcome: 'failure', confidence: 0.2, topic: 'refunds' },
  ],
  [{ 'app.result': 'gave_up' }, { outcome: 'failure' }],
  [{ 'app.result': 'ok', 'app.handed_over': false }, { outcome: 'success' }],
  [{ 'goldpan.outcome': 'success', 'app.handed_over': true }, { outcome: 'escalated' }],
])('span attributes %o', (attributes, expected) => {
  expect(assembled(agentRun('t', attributes), { mapping })).toMatchObject(expected);
});

test("a record's metadata and tool calls are mapped too", () => {
  expect(traceOf([trace('t', { metadata: { app: { result: 'gave_up' } } })], { mapping }).outcome).toBe('failure');
  const messages = [{ role: 'assistant', tool_calls: [{ function: { name: 'transfer' } }] }];
  expect(traceOf([trace('t', { messages })], { mapping })).toMatchObject({ outcome: 'escalated', topic: 'complaints' });
});

test('a score is negative where a rule says so, or where it can mean nothing else', () => {
  const ratingOf = (...args) => scored(...args).feedback[0].rating;
  expect([0.8, 0.5].map((value) => ratingOf({ name: 'toxicity', value }))).toEqual(['negative', undefined]);
  expect([0.8, 0].map((value) => ratingOf({ name: 'toxicity', value }, {}))).toEqual([undefined, undefined]);
  expect([ratingOf({ name: 'thumbs', value: 0 }, {}), ratingOf({ name: 'thumbs', value: 0 })]).toEqual([
    'negative',
    undefined,
  ]);
  expect(scored({ name: 'solved', value: 0 }).outcome).toBe('failure');
  expect(scored({ name: 'groundedness', value: 0.3 }).confidence).toBe(0.3);
});

test.each([{ outcome: 'failure' }, { tool: 'a' }, { tool: 'a', score: 'b', topic: 'c' }])(
  'the rule %o is refused',
  (rule) => {
    expect(configSchema.safeParse({ mapping: { rules: [rule] } }).success).toBe(false);
  },
);
