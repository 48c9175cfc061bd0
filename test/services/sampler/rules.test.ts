import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplingConfig } from '../../../lib/config/pipeline.ts';
import { createSamplingRules, withSuccessRate } from '../../../services/sampler/rules.ts';
import { trace, traces } from '../../support/traces.ts';

const judge = (config = {}) => createSamplingRules(samplingConfig.parse(config));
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
  const overridden = createSamplingRules(withSuccessRate(samplingConfig.parse({ rules }), 1));
  expect(overridden(refund)).toMatchObject({ sampling_rule: 'success-rate', inclusion_probability: 1 });
});

test('rates of 1 and 0 keep everything and nothing', () => {
  const kept = (rate) => traces(200).filter((t) => judge({ rules: [{ name: 'all', rate }] })(t).sampled).length;
  expect([kept(1), kept(0)]).toEqual([200, 0]);
});
