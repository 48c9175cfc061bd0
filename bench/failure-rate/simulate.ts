// Simulates the whole path of a draw with a production judge: the sampler, the judge's budget, and both stages.
import { decides, marginOf, planDraw, rateFrom } from '../../evals/review/draw.ts';
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { STRATA, type Stratum } from '../../lib/domain/trace.ts';
import { seeded } from '../../lib/statistics/permutation.ts';
import type { Pool } from '../../lib/store/review/draws.ts';

export interface Scenario {
  readonly strata: readonly (readonly [traces: number, samplingRate: number, failureRate: number])[];
  /** The judge's chance of saying `fail` of a failure, and of a sound trace. */
  readonly judge: readonly [ofFailure: number, ofSound: number];
  /** The share of the candidates that the budget reaches, riskiest first. */
  readonly reach?: number;
  /** The share of the failures that reviewers labelled in the queue, before the draw. */
  readonly picked?: number;
  readonly margin?: number;
}

const ONE_STRATUM = [[3000, 1, 0.3]] as const;
const SAMPLED = [
  [10_000, 0.05, 0.1],
  [1500, 1, 0.6],
] as const;
const GOOD = [0.9, 0.05] as const;

export const SCENARIOS: Readonly<Record<string, Scenario>> = {
  'a good judge': { strata: ONE_STRATUM, judge: GOOD },
  'a perfect judge': { strata: ONE_STRATUM, judge: [1, 0] },
  'a harsh judge': { strata: ONE_STRATUM, judge: [0.95, 0.4] },
  'a judge that guesses': { strata: ONE_STRATUM, judge: [0.5, 0.5] },
  'a judge that is usually wrong': { strata: ONE_STRATUM, judge: [0.2, 0.8] },
  'a judge that fails everything, and reads the riskiest fifth': { strata: ONE_STRATUM, judge: [1, 1], reach: 0.2 },
  'a good judge that reads the riskiest fifth': { strata: ONE_STRATUM, judge: GOOD, reach: 0.2 },
  'a good judge, and most traffic sampled at 5%': { strata: SAMPLED, judge: GOOD },
  'the same, half read, and some failures labelled first': { strata: SAMPLED, judge: GOOD, reach: 0.5, picked: 0.2 },
  'rare failures, of which the judge misses half': { strata: [[3000, 1, 0.04]], judge: [0.5, 0.04] },
  'a good judge, and a small draw': { strata: [[400, 1, 0.3]], judge: GOOD, margin: 0.15 },
};

/** How far the risk of failures lies above that of sound traces. It gives an AUC of 0.8. */
const RISK_GAP = 0.37;

/** Candidates come in random order, and a trace key is the trace's true verdict. */
function production(random: () => number, { strata, judge, reach = 1, picked = 0 }: Scenario) {
  const candidates = [];
  let failures = 0;
  for (const [index, [traces, probability, rate]] of strata.entries()) {
    for (let i = 0; i < traces; i++) {
      const failed = random() < rate;
      failures += Number(failed);
      if (random() >= probability) continue;
      const kind = failed && random() < picked ? ('labelled' as const) : ('open' as const);
      const verdict = random() < judge[failed ? 0 : 1] ? 'fail' : 'pass';
      const risk = random() + (failed ? RISK_GAP : 0);
      candidates.push({ stratum: STRATA[index] as Stratum, probability, kind, failed, verdict, risk });
    }
  }
  const risks = Float64Array.from(candidates, ({ risk }) => risk).sort();
  const lowestRead = risks[Math.floor(risks.length * (1 - reach))] ?? Infinity;
  const pools = [...groupBy(candidates, ({ stratum, kind }) => stratum + kind).values()].map((members): Pool => {
    const { stratum, probability, kind } = members[0] as (typeof members)[number];
    const trace_keys = members.map(({ failed }) => (failed ? 'failure' : 'fine'));
    const verdicts = members.map(({ risk, verdict }) => (risk >= lowestRead ? verdict : ''));
    return { stratum, probability, kind, candidates: members.length, trace_keys, verdicts };
  });
  const rules = strata.map(([seen, intended], index) => ({ stratum: STRATA[index] as Stratum, intended, seen }));
  return { rules, pools, truth: failures / sumOf(rules, ({ seen }) => seen) };
}

function draw({ rules, pools, truth }: ReturnType<typeof production>, margin: number) {
  const { plan, items } = planDraw(rules, pools, { margin, threshold: null });
  const answers = items.map(({ trace_key, stage, cell }) => {
    const failures = Number(trace_key === 'failure');
    return { stage, cell, drawn: 1, failures, fine: 1 - failures };
  });
  const firstStage = answers.filter(({ stage }) => stage < 2);
  const [first, both] = [rateFrom(plan, firstStage), rateFrom(plan, answers)];
  const [{ low, high, estimate }, used] = decides(plan, first) ? [first, firstStage] : [both, answers];
  return {
    coverage: Number(low <= truth && truth <= high),
    bias: estimate - truth,
    /** After both stages, so at about the same number of labels with and without the judge. */
    margin: marginOf(both),
    labels: used.filter(({ stage }) => stage > 0).length,
  };
}

type Figures = ReturnType<typeof draw>;

function meansOf(runs: readonly Figures[]): Figures {
  const mean = (name: keyof Figures): number => sumOf(runs, (run) => run[name]) / runs.length;
  return { coverage: mean('coverage'), bias: mean('bias'), margin: mean('margin'), labels: mean('labels') };
}

/** Means over `runs` populations. With `reach: 0`, the judge reads nothing. */
export function simulate(scenario: Scenario, runs: number, seed: number): Figures {
  const random = seeded(seed);
  return meansOf(Array.from({ length: runs }, () => draw(production(random, scenario), scenario.margin ?? 0.05)));
}
