import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SCENARIOS, simulate } from '../../../bench/failure-rate/simulate.ts';
import { divideByVerdict } from '../../../evals/review/judged-pools.ts';
import { runs } from '../../support/runs.ts';

const poolOf = (verdicts, kind = 'open') => ({
  kind,
  candidates: verdicts.length,
  trace_keys: verdicts.map((_, place) => place),
  verdicts,
});

test('the parts of a pool hold each candidate once, in its random order, and none is too small to measure', () => {
  const verdicts = fc.array(fc.constantFrom('pass', 'pass', 'fail', ''), { minLength: 1, size: 'large' });
  fc.assert(
    fc.property(verdicts, fc.double({ min: 0, max: 1, noNaN: true }), (given, share) => {
      const parts = divideByVerdict(poolOf(given), share * given.length);
      const inOrder = (places) => places.toSorted((a, b) => a - b);
      expect(inOrder(parts.flatMap((part) => part.trace_keys))).toEqual([...given.keys()]);
      for (const { trace_keys, candidates } of parts) {
        expect([trace_keys, candidates]).toEqual([inOrder(trace_keys), trace_keys.length]);
        if (parts.length > 1) expect(share * candidates).toBeGreaterThan(11.9);
      }
    }),
    runs(100),
  );
});

test('a constant judge changes nothing, and labelled or covered candidates are never divided', () => {
  const mixed = Array.from({ length: 200 }, (_, i) => (i % 2 ? 'pass' : 'fail'));
  for (const pool of [poolOf(Array(200).fill('fail')), poolOf(mixed, 'labelled'), poolOf(mixed, 'covered')]) {
    expect(divideByVerdict(pool, 100)).toEqual([{ ...pool, judged: 0 }]);
  }
});

// `npm run bench -- failure-rate` runs every scenario, and many more times.
test.for([
  ['a good judge', 0.6],
  ['a judge that guesses', 1.02],
  ['a judge that fails everything, and reads the riskiest fifth', 1],
  ['the same, half read, and some failures labelled first', 1.02],
  ['a good judge, and a small draw', 0.8],
])('with a simulated judge, the interval covers the true rate 95 times in 100: %s', ([name, narrowing]) => {
  const { coverage, bias, margin } = simulate(SCENARIOS[name], 200, 20_270_104);
  expect(coverage).toBeGreaterThanOrEqual(0.95);
  expect(Math.abs(bias)).toBeLessThan(margin / 7);
  expect(margin / simulate({ ...SCENARIOS[name], reach: 0 }, 20, 1).margin).toBeLessThan(narrowing);
});
