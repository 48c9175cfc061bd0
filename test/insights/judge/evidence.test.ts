import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evidenceOf } from '../../../insights/judge/evidence.ts';
import { runs } from '../../support/runs.ts';

const says = (role, content) => ({ role, content });

test('a trace that fits goes whole, without its outcome or metadata', () => {
  const call = { id: 'c', function: { name: 'refund', arguments: '{"order":7}' } };
  const messages = [
    says('system', 'Ask first.'),
    says('user', 'Refund 7'),
    { ...says('assistant', null), tool_calls: [call] },
  ];
  const trace = { trace_id: 't', outcome: 'failure', metadata: { reward: 0 }, messages, error: { message: 'crashed' } };
  expect(JSON.parse(evidenceOf(trace, 4000))).toEqual({
    system_prompt: 'Ask first.',
    conversation: [
      { role: 'user', text: 'Refund 7' },
      { role: 'assistant', tool_calls: [call.function] },
    ],
    error: 'crashed',
  });
});

test('a long tool result gives way before the prompt does, and a long conversation keeps both ends', () => {
  const prompt = 'Follow the rule. '.repeat(300);
  const bulky = [
    says('system', prompt),
    says('user', 'first'),
    says('tool', 'x'.repeat(2e6)),
    says('assistant', 'last'),
  ];
  expect(JSON.parse(evidenceOf({ messages: bulky }, 10_000))).toMatchObject({
    system_prompt: prompt,
    conversation: [{ text: 'first' }, { text: expect.stringContaining('characters left out') }, { text: 'last' }],
  });
  const many = Array.from({ length: 5000 }, (_, i) => says('user', `turn ${i}`));
  const { conversation } = JSON.parse(evidenceOf({ messages: many }, 4000));
  expect([conversation[0].text, conversation.at(-1).text]).toEqual(['turn 0', 'turn 4999']);
  expect(conversation).toContainEqual(expect.stringMatching(/^\[\d+ left out]$/));
});

test('evidence is always JSON within the limit', () => {
  const text = fc
    .tuple(fc.string({ unit: fc.constantFrom('"', '\\', '\u0001', '😀', 'a') }), fc.nat(600))
    .map(([unit, times]) => unit.repeat(times));
  const calls = fc.array(fc.record({ function: fc.record({ name: text, arguments: text }) }));
  const message = fc.record({ role: fc.constantFrom('system', 'user', 'tool'), content: text, tool_calls: calls });
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const evidence = evidenceOf({ messages }, 4000);
      expect(evidence.length).toBeLessThanOrEqual(4000);
      expect(() => JSON.parse(evidence)).not.toThrow();
    }),
    runs(40),
  );
});
