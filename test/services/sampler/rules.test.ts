import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplingConfig, withSuccessRate } from '../../../lib/config/pipeline.ts';
import { createSamplingRules } from '../../../services/sampler/rules.ts';
import { trace, traces } from '../../support/traces.ts';

const deciding =
  (rules) =>
  (trace, evidence = {}) =>
    rules(trace, { signals: [], risk: 0, messages: () => trace.messages, ...evidence });
const judge = (config = {}) => deciding(createSamplingRules(samplingConfig.parse(config)));
const down = [{ rating: 'negative' }];

test.each([
  [{ error: { message: 'x' }, feedback: down }, 'error'],
  [{ outcome: 'error' }, 'error'],
  [{ outcome: 'escalated', feedback: down }, 'negative_feedback'],
  [{ outcome: 'escalated', confidence: 0 }, 'escalated'],
  [{ outcome: 'failure', confidence: 0 }, 'failure'],
  [{ confidence: 0 }, 'low_confidence'],
  [{ confidence: 0.5, feedback: [{ rating: 'positive' }] }, 'success'],
  [{ outcome: undefined }, 'unknown'],
])('%j is in the stratum %s', (fields, stratum) => {
  const rate = ['success', 'unknown'].includes(stratum) ? 0.05 : 1;
  expect(judge()(trace('a', fields))).toMatchObject({ stratum, inclusion_probability: rate });
});

test.each([
  [{ outcome: undefined }, {}, 'suspect'],
  [{ outcome: 'unknown' }, {}, 'suspect'],
  [{ outcome: undefined }, { risk: 0.69 }, 'unknown'],
  [{ outcome: undefined, confidence: 0.1 }, {}, 'low_confidence'],
  [{ outcome: 'success' }, {}, 'success'],
  [{ outcome: 'success' }, { earlier: 'suspect' }, 'success'],
  [{ outcome: undefined }, { earlier: 'failure' }, 'failure'],
])('at a high risk, %j with %j is in the stratum %s', (fields, evidence, stratum) => {
  const rate = ['success', 'unknown'].includes(stratum) ? 0.05 : 1;
  const verdict = judge({ suspect_risk: 0.7 })(trace('a', fields), { risk: 0.7, ...evidence });
  expect(verdict).toMatchObject({ stratum, inclusion_probability: rate });
});

test.each([
  [{ signal: 'tool_error' }, true],
  [{ signal: ['empty_answer'] }, false],
  [{ min_risk: 0.3 }, true],
  [{ min_risk: 0.31 }, false],
  [{ text: ['lawyer', 'QUOTA (daily)'] }, true],
  [{ text: 'quota', role: 'user' }, false],
  [{ text: 'refund', role: 'user' }, true],
  [{ text: 'polite' }, false],
  [{ text: 'polite', role: 'system' }, true],
  [{ text: '.*' }, false],
  [{ text: 'refund', agent: 'bank' }, false],
])('the rule %j matches a success: %s', (rule, isMatch) => {
  const messages = [
    { role: 'developer', content: 'Be polite.' },
    { role: 'user', content: [{ type: 'text', text: 'A Refund, please' }] },
    { role: 'tool', content: 'Error: quota (daily) used up' },
  ];
  const decide = judge({ rules: [{ name: 'mine', rate: 1, ...rule }] });
  const verdict = decide(trace('a', { messages }), { signals: ['tool_error'], risk: 0.3 });
  expect(verdict).toMatchObject({ stratum: 'success', sampling_rule: isMatch ? 'mine' : 'success-rate' });
});

test('guarantee 5: raising a rate keeps a superset', () => {
  const rate = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.string(), rate, rate, (id, a, b) => {
      const kept = (success_rate) => judge({ success_rate })(trace(id)).sampled;
      expect(kept(Math.min(a, b)) && !kept(Math.max(a, b))).toBe(false);
    }),
    { seed: 5 },
  );
});

test('ids in sequence are kept at the intended rate', () => {
  const decide = judge();
  const kept = Array.from({ length: 40_000 }, (_, i) => decide({ trace_id: String(i) })).filter((v) => v.sampled);
  expect(kept.length / 40_000).toBeCloseTo(0.05, 2);
});

test('the first rule that fits decides, and --success-rate outranks the rules', () => {
  const rules = [
    { name: 'refunds', topic: 'Refunds', stratum: 'Success', rate: 0.5 },
    { name: 'uniform', rate: 0.1 },
  ];
  const refund = trace('a', { topic: 'refunds' });
  expect(judge({ rules })(refund)).toMatchObject({ sampling_rule: 'refunds', inclusion_probability: 0.5 });
  expect(judge({ rules })({ ...refund, outcome: 'failure' }).sampling_rule).toBe('uniform');
  const overridden = deciding(createSamplingRules(withSuccessRate(samplingConfig.parse({ rules }), 1)));
  expect(overridden(refund)).toMatchObject({ sampling_rule: 'success-rate', inclusion_probability: 1 });
});

test('rates of 1 and 0 keep everything and nothing', () => {
  const kept = (rate) => traces(200).filter((t) => judge({ rules: [{ name: 'all', rate }] })(t).sampled).length;
  expect([kept(1), kept(0)]).toEqual([200, 0]);
});
