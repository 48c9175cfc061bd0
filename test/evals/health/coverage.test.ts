// Simulates the whole path of a draw: the sampler, a biased review of the queue, covered candidates, both stages.
import { expect, test } from 'vitest';
import { decides, planDraw, rateFrom } from '../../../evals/review/draw.ts';
import { seeded } from '../../../lib/statistics/permutation.ts';

const RUNS = Number(process.env.COVERAGE_RUNS ?? 400);

/** A stratum is [traces, sampling rate, failure rate]. */
const SCENARIOS = {
  'one stratum, at the worst rate': { strata: [[3000, 1, 0.5]] },
  'a rate at which the first stage only just decides': { strata: [[3000, 1, 0.15]] },
  'rare failures hidden in the heavy stratum': {
    strata: [
      [10_000, 0.05, 0.01],
      [300, 1, 0.9],
      [20, 1, 1],
    ],
  },
  'few sampled successes': {
    strata: [
      [325, 0.05, 0.1],
      [218, 1, 0.8],
      [1, 1, 1],
    ],
  },
  'a threshold at the true rate': {
    strata: [
      [8000, 0.1, 0.25],
      [2000, 1, 0.5],
    ],
    threshold: 0.3,
  },
  'reviewers who label the failures in the queue first': {
    strata: [
      [6000, 0.2, 0.1],
      [600, 1, 0.6],
    ],
    picked: 0.4,
  },
  'covered traffic that fails more than the rest': {
    strata: [
      [5000, 0.5, 0.05],
      [2000, 1, 0.4],
    ],
    covered: 0.3,
  },
  'failures that get dismissed': { strata: [[3000, 1, 0.3]], dismissed: 0.2 },
};

/** Here a trace key is the trace's true verdict, and traces come in random order. */
function production(random, { strata, picked = 0, covered = 0 }) {
  const [rules, pools] = [[], []];
  let [failures, traces] = [0, 0];
  for (const [index, [seen, probability, rate]] of strata.entries()) {
    const stratum = `s${index}`;
    const own = {};
    for (let i = 0; i < seen; i++) {
      const isCovered = random() < covered;
      const failed = random() < (isCovered ? 0.7 : rate);
      failures += failed;
      if (random() >= probability) continue;
      const kind = isCovered ? 'covered' : failed && random() < picked ? 'labelled' : 'open';
      own[kind] ??= { stratum, probability, kind, candidates: 0, trace_keys: [] };
      own[kind].candidates++;
      if (!isCovered || random() < 1 / 50) own[kind].trace_keys.push(failed ? 'failure' : 'fine');
    }
    traces += seen;
    rules.push({ stratum, intended: probability, seen });
    pools.push(...Object.values(own));
  }
  return { rules, pools, truth: failures / traces };
}

function simulate(random, scenario) {
  const { rules, pools, truth } = production(random, scenario);
  const { plan, items } = planDraw(rules, pools, { margin: 0.05, threshold: scenario.threshold ?? null });
  const answers = items.map(({ trace_key, stage, cell }) => {
    const failed = trace_key === 'failure';
    const failures = Number(failed && random() >= (scenario.dismissed ?? 0));
    return { stage, cell, drawn: 1, failures, fine: Number(!failed) };
  });
  const first = rateFrom(
    plan,
    answers.filter(({ stage }) => stage < 2),
  );
  const second = !decides(plan, first);
  return { ...(second ? rateFrom(plan, answers) : first), truth, second, plan };
}

test.for(Object.entries(SCENARIOS))('the interval covers the true rate 95 times in 100: %s', ([name, scenario]) => {
  const random = seeded(20_270_102);
  const runs = Array.from({ length: RUNS }, () => simulate(random, scenario));
  const mean = (value) => runs.reduce((sum, run) => sum + value(run), 0) / RUNS;
  const coverage = mean(({ low, high, truth }) => low <= truth && truth <= high);
  const margin = mean(({ low, high }) => (high - low) / 2);
  const bias = mean(({ estimate, truth }) => estimate - truth);
  if (process.env.COVERAGE_RUNS) console.log(name, { coverage, margin, bias, second: mean((run) => run.second) });

  expect(coverage).toBeGreaterThanOrEqual(0.95);
  if (scenario.dismissed) return;
  // Stopping early on a low rate pulls the estimate down a little.
  expect(Math.abs(bias)).toBeLessThan(0.01);
  // An interval could also cover by being useless.
  expect(margin).toBeLessThanOrEqual(mean(({ plan }) => Math.max(plan.margin, plan.reachable_margin)));
});

test('a draw for 5 points takes half its sample first, and a rate that is low or far from the limit ends it', () => {
  const pool = { stratum: 's', probability: 1, kind: 'open', candidates: 1e6, trace_keys: Array(1000).fill('') };
  const draw = (threshold) => planDraw([{ stratum: 's', intended: 1, seen: 1e6 }], [pool], { margin: 0.05, threshold });
  const { plan, items } = draw(null);
  expect([1, 2].map((stage) => items.filter((item) => item.stage === stage).length)).toEqual([238, 237]);
  const after = (failures) => rateFrom(plan, [{ cell: 0, drawn: 238, failures, fine: 238 - failures }]);
  expect([decides(plan, after(10)), decides(plan, after(100))]).toEqual([true, false]);
  expect([decides(draw(0.2).plan, after(100)), decides(draw(0.4).plan, after(100))]).toEqual([true, false]);
});
