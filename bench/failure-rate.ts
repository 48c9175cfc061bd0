// The production failure rate with a judge's verdicts, by simulation.
import { SCENARIOS, simulate } from './failure-rate/simulate.ts';
import type { Benchmark } from './support/benchmark.ts';
import { printTable } from './support/report.ts';

const points = (share: number): string => (100 * share).toFixed(1);

export const benchmark: Benchmark = async ({ seed, sized, report }) => {
  const runs = sized(4000);
  const results = Object.entries(SCENARIOS).map(([name, scenario]) => ({
    name,
    judged: simulate(scenario, runs, seed),
    plain: simulate({ ...scenario, reach: 0 }, runs, seed),
  }));
  printTable(
    ['Scenario', 'Coverage, %', 'Bias, points', 'Margin', 'Without the judge', 'Labels', 'Without the judge'],
    results.map(({ name, judged, plain }) => [
      name,
      ...[judged.coverage, judged.bias, judged.margin, plain.margin].map(points),
      judged.labels,
      plain.labels,
    ]),
  );
  report({
    work: "Coverage of the failure rate's interval, with a judge",
    goldpan: 'the lowest of all scenarios',
    value: 100 * Math.min(...results.map(({ judged }) => judged.coverage)),
    unit: '%',
    target: { atLeast: 95 },
    method: `${runs} simulated populations and two-stage draws for each scenario. The judge is simulated too.`,
  });
};
