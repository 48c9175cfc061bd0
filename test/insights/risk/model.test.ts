import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldsOf } from '../../../insights/risk/folds.ts';
import { score } from '../../../insights/risk/model.ts';
import { profileOf, readTrace } from '../../../insights/risk/profile.ts';
import { reasonsFor } from '../../../insights/risk/reasons.ts';
import { train } from '../../../insights/risk/train.ts';
import { calibrate, calibrated } from '../../../lib/statistics/calibration.ts';
import { auc } from '../../../lib/statistics/ranking.ts';
import { dot, solveRidge } from '../../../lib/statistics/ridge.ts';
import { runs as propertyRuns } from '../../support/runs.ts';
import { words } from '../../support/traces.ts';
import { coin, run, runs } from './support.ts';

const profile = (trace) => profileOf(readTrace(trace));
const example = (trace, failed, more = {}) => ({ profile: profile(trace), failed, weight: 1, ties: [], ...more });

test('nothing that gives the answer away reaches the model', () => {
  const told = {
    trace_id: 'failed-1',
    outcome: 'error',
    error: { message: 'crashed' },
    feedback: [{ rating: 'negative', comment: 'awful' }],
    topic: 'complaint',
    confidence: 0,
    metadata: { reward: 0 },
  };
  expect(profile(run('a', true, told))).toEqual(profile(run('a', true)));
});

test('a run that strays from its peers ranks high, on requests that have no label, and says so', () => {
  function attempt(task, trial, prefix) {
    const failed = trial === task % 4;
    const order = failed ? `${prefix}-${task}-${trial}` : `${prefix}-${task}`;
    const call = { id: 'c', function: { name: 'cancelOrder', arguments: JSON.stringify({ order }) } };
    const messages = [
      { role: 'user', content: `${words(prefix + task)} ${words(`${prefix} ${task} ${trial}`, 2)}` },
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c', content: 'ok' },
      { role: 'assistant', content: 'Cancelled.' },
    ];
    return { trace: { messages }, ...example({ messages }, failed, { ties: [prefix + task] }) };
  }
  const attempts = (prefix) => Array.from({ length: 40 }, (_, i) => attempt(i >> 2, i % 4, prefix));
  const others = attempts('new');
  const { model, quality } = train({ examples: attempts('old'), others });
  const scores = others.map((one) => score(model, one.profile));
  expect(quality).toMatchObject({ auc: 1, signals_auc: 0.5, folds: 10 });
  expect(
    auc(
      scores.map(({ risk }) => risk),
      others.map(({ failed }) => failed),
    ),
  ).toBe(1);
  expect(reasonsFor(model, readTrace(others[0].trace), scores[0])[0]).toBe(
    'Other runs on a similar request made different changes',
  );
});

test('repeats with random labels do not flatter the cross-validation', () => {
  const repeats = Array.from({ length: 120 }, (_, i) => i >> 2);
  const qualityWith = (tiesOf) =>
    train({ examples: repeats.map((n) => example(run(`r${n}`, false), coin(n), { ties: tiesOf(n) })), others: [] })
      .quality;
  expect(qualityWith(() => []).auc).toBeGreaterThan(0.95);
  const { auc: grouped, chance_auc } = qualityWith((n) => [`cluster ${n}`]);
  expect(grouped).toBeLessThan(chance_auc);
});

test('the risk is that of production, though successes were kept at 5%', () => {
  // A third of the failures look like successes. Among the candidates that look so, a quarter fail; in production, 1.6%.
  const examples = runs('t', 120).map((trace, i) => {
    const failed = i % 2 === 0;
    return example(i % 6 === 0 ? run(trace.trace_id, false) : trace, failed, { weight: failed ? 1 : 20 });
  });
  const { model } = train({ examples, others: [] });
  expect(score(model, profile(run('x', false))).risk).toBeLessThan(0.04);
  expect(score(model, profile(run('y', true))).risk).toBeGreaterThan(0.7);
});

test('each example is in one fold, and no tie crosses two', () => {
  const grouped = fc.record({ failed: fc.boolean(), ties: fc.array(fc.nat(40).map(String), { maxLength: 2 }) });
  const property = fc.property(fc.array(grouped, { size: 'medium' }), (examples) => {
    const folds = foldsOf(examples);
    expect(folds.flat().sort((a, b) => a - b)).toEqual([...examples.keys()]);
    const ties = folds.flatMap((fold) => [...new Set(fold.flatMap((i) => examples[i].ties))]);
    expect(new Set(ties).size).toBe(ties.length);
  });
  fc.assert(property, propertyRuns(50));
});

test('the AUC is the share of pairs in the right order', () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(5), fc.boolean())), (rows) => {
    const pairs = rows.flatMap(([a, bad]) => rows.flatMap(([b, alsoBad]) => (bad && !alsoBad ? Math.sign(a - b) : [])));
    const expected = pairs.reduce((sum, sign) => sum + (sign + 1) / 2, 0) / pairs.length;
    expect(
      auc(
        rows.map(([value]) => value),
        rows.map(([, bad]) => bad),
      ),
    ).toBe(expected);
  });
  fc.assert(property, propertyRuns(50));
});

test('the ridge solution satisfies its equations', () => {
  const point = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 3, maxLength: 3 });
  const property = fc.property(fc.array(fc.tuple(point, fc.nat(1)), { minLength: 2 }), (rows) => {
    const points = rows.map(([values]) => Float64Array.from(values));
    const kernel = points.map((a) => Float64Array.from(points, (b) => dot(a, b)));
    const targets = rows.map(([, target]) => target);
    const solution = solveRidge(kernel, targets, Array(rows.length).fill(0.5), [0]);
    expect(solution[0]).toBe(0);
    for (let i = 1; i < rows.length; i++)
      expect(dot(kernel[i], solution) + 0.5 * solution[i]).toBeCloseTo(targets[i], 2);
  });
  fc.assert(property, propertyRuns(50));
});

test('a calibration keeps the order of the scores, whatever it was fitted to', () => {
  const observation = fc.record({
    score: fc.integer({ min: -200, max: 200 }).map((n) => n / 100),
    failed: fc.boolean(),
    weight: fc.constantFrom(1, 20, 10_000),
  });
  const property = fc.property(fc.array(observation, { minLength: 2 }), (rows) => {
    fc.pre(new Set(rows.map(({ failed }) => failed)).size === 2);
    const curve = calibrate(rows);
    expect(calibrated(curve, 0.01)).toBeGreaterThan(calibrated(curve, -0.01));
  });
  fc.assert(property, propertyRuns(50));
});

test('guarantee 13: a plain failure of a new kind ranks high, until known successes show the same signals', () => {
  const call = { id: 'c', function: { name: 'book_table', arguments: '{}' } };
  const broken = (id) => ({
    messages: [
      ...run(id, false).messages,
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c', content: '{"error": "invalid date"}' },
      { role: 'assistant', content: 'Your table has been booked.' },
    ],
  });
  const known = Array.from({ length: 40 }, (_, i) => example(run(`r${i}`, i % 2 === 0), i % 2 === 0));
  const riskAfter = (examples) => score(train({ examples, others: [] }).model, profile(broken('new'))).risk;
  // Two kinds of plain failure give the signals a risk of at least three quarters.
  expect(riskAfter(known)).toBeGreaterThan(0.75);
  const harmless = Array.from({ length: 8 }, (_, i) => example(broken(`h${i}`), false));
  expect(riskAfter([...known, ...harmless])).toBeLessThan(0.2);
});
