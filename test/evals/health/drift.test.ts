import { expect, test } from 'vitest';
import { driftBetween } from '../../../evals/health/drift.ts';
import { seeded } from '../../../lib/statistics/permutation.ts';

/** One trace in ten fails, and failures lean to other topics, longer inputs and another tool. */
function traffic(random, size, topicShift = 0) {
  return Array.from({ length: size }, () => {
    const calm = random() < 0.9;
    return {
      calm,
      probability: calm ? 0.05 : 1,
      outcome: calm ? 'success' : random() < 0.8 ? 'failure' : 'error',
      topic: `topic ${Math.floor(random() ** 2 * 30) + (calm ? 0 : 3) + topicShift}`,
      input_length: String([50, 100, 200, 400][Math.floor(random() * 3) + (calm ? 0 : 1)]),
      tool_use: random() < (calm ? 0.2 : 0.7) ? 'refund' : '',
    };
  });
}

function mix(traces, weightOf) {
  const rows = new Map();
  for (const trace of traces) {
    for (const dimension of ['outcome', 'topic', 'input_length', 'tool_use']) {
      const key = `${dimension} ${trace[dimension]} ${trace.calm}`;
      const row = rows.get(key) ?? {
        dimension,
        name: trace[dimension],
        calm: trace.calm,
        weight: 0,
      };
      row.weight += weightOf(trace);
      rows.set(key, row);
    }
  }
  return [...rows.values()];
}

/** How often a dataset that was cut from earlier traffic is said to have drifted. */
function alarms({ cases, recent, takes = () => true, topicShift = 0, runs = 300 }) {
  const random = seeded(cases + recent);
  const counts = {};
  for (let run = 0; run < runs; run++) {
    const kept = traffic(random, cases * 20).filter((trace) => random() < trace.probability && takes(trace));
    const dataset = mix(kept.slice(0, cases), () => 1);
    const production = mix(traffic(random, recent, topicShift), (trace) => trace.probability);
    for (const { dimension, drifted } of driftBetween(dataset, production, 0.2)) {
      if (drifted) counts[dimension] = (counts[dimension] ?? 0) + 1;
    }
  }
  return counts;
}

test.for([
  { cases: 3, recent: 500 },
  { cases: 10, recent: 500 },
  { cases: 30, recent: 500 },
  { cases: 100, recent: 60 },
  { cases: 30, recent: 500, takes: (trace) => !trace.calm },
])('$cases cases from the same production as $recent recent traces raise an alarm under 1 time in 100', (setting) => {
  expect(Object.values(alarms(setting)).reduce((sum, count) => sum + count, 0)).toBeLessThan(3);
});

test('30 cases show that the topics have moved on, and nothing else', () => {
  const { topic, ...others } = alarms({ cases: 30, recent: 500, topicShift: 15, runs: 30 });
  expect(topic).toBeGreaterThan(27);
  expect(Object.values(others).every((count) => count < 2)).toBe(true);
});

test('a dataset of successes alone has drifted from a rule that keeps every failure', () => {
  expect(alarms({ cases: 30, recent: 500, takes: (trace) => trace.calm, runs: 30 }).outcome).toBeGreaterThan(27);
});
