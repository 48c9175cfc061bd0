// The arithmetic of a draw in two stages. Both sizes are fixed beforehand, which is what keeps its interval honest.

import { zScore } from '../../lib/statistics/intervals.ts';
import { type RateEstimate, stratifiedRate } from '../../lib/statistics/stratified.ts';
import { sumOf } from '../../lib/statistics/sum.ts';
import type { DrawItem, Pool, Tally } from '../../lib/store/review/draws.ts';
import type { RuleCounts } from '../../lib/store/traces/health.ts';

export const CONFIDENCE = 0.95;
/** Pocock's level for two looks of equal size: that either interval misses has a chance of 5%. */
const CONFIDENCE_OF_A_LOOK = 0.9706;

/** Where one small pool puts the margin out of reach, hundreds more reviews from the others would barely narrow it. */
const NEAR_ENOUGH = 1.05;

export interface Plan {
  readonly margin: number;
  readonly threshold: number | null;
  readonly reachable_margin: number;
  /** The traces of each stratum and rate. */
  readonly groups: readonly number[];
  readonly cells: readonly { readonly group: number; readonly kept: number }[];
}

type Layout = Pick<Plan, 'groups' | 'cells'>;
type Answers = Pick<Tally, 'cell' | 'drawn' | 'failures' | 'fine'>;

export function rateFrom({ groups, cells }: Layout, answers: readonly Answers[]): RateEstimate {
  const tallied = cells.map(({ group, kept }, index) => {
    const own = answers.filter(({ cell }) => cell === index);
    const [drawn, positive] = [sumOf(own, (one) => one.drawn), sumOf(own, (one) => one.failures)];
    return { group, kept, drawn, positive, unknown: drawn - positive - sumOf(own, (one) => one.fine) };
  });
  const filled = groups.map((population, i) => ({ population, cells: tallied.filter(({ group }) => group === i) }));
  return stratifiedRate(filled, CONFIDENCE_OF_A_LOOK);
}

const marginOf = ({ low, high }: RateEstimate): number => (high - low) / 2;

/** The margin is reached, or the whole interval lies on one side of the threshold. */
export function decides({ margin, threshold }: Plan, rate: RateEstimate): boolean {
  return marginOf(rate) <= margin || (threshold !== null && (rate.high < threshold || rate.low > threshold));
}

function layoutOf(rules: readonly Omit<RuleCounts, 'rule' | 'kept'>[], pools: readonly Pool[]): Layout {
  const populations = new Map<string, number>();
  for (const { stratum, intended, seen } of rules) {
    populations.set(`${stratum} ${intended}`, seen + (populations.get(`${stratum} ${intended}`) ?? 0));
  }
  const names = [...populations.keys()];
  const cells = pools.map((pool) => ({
    group: names.indexOf(`${pool.stratum} ${pool.probability}`),
    kept: pool.candidates,
  }));
  return { groups: [...populations.values()], cells };
}

/** Each cell's part of `size` reviews follows the share of production that it stands for, as far as its pool goes. */
function allot({ groups, cells }: Layout, pools: readonly Pool[], size: number): number[] {
  const total = sumOf(groups, (traces) => traces);
  return cells.map(({ group, kept }, i) => {
    const { kind, trace_keys } = pools[i] as Pool;
    const keptOfGroup = sumOf(cells, (cell) => (cell.group === group ? cell.kept : 0));
    const share = ((groups[group] ?? 0) / total) * (kept / keptOfGroup);
    return Math.min(trace_keys.length, kind === 'labelled' ? Infinity : Math.ceil(size * share));
  });
}

/** Both stages together reach the margin even at a rate of 50%, if the candidates allow it. The first takes half. */
export function planDraw(
  rules: readonly Omit<RuleCounts, 'rule' | 'kept'>[],
  pools: readonly Pool[],
  { margin, threshold }: Pick<Plan, 'margin' | 'threshold'>,
): { plan: Plan; items: DrawItem[] } {
  const layout = layoutOf(rules, pools);
  function worstMargin(size: number): number {
    const halves = allot(layout, pools, size).map((n, cell) => ({ cell, drawn: n, failures: n / 2, fine: n / 2 }));
    return marginOf(rateFrom(layout, halves));
  }
  const textbook = Math.ceil((zScore(CONFIDENCE_OF_A_LOOK) / (2 * margin)) ** 2);
  const sizes = Array.from({ length: 100 }, (_, step) => Math.ceil((textbook * (step + 1)) / 50));
  const best = worstMargin(2 * textbook);
  const aim = best <= margin ? margin : best * NEAR_ENOUGH;
  const size = sizes.find((one) => worstMargin(one) <= aim) ?? textbook;

  const items = allot(layout, pools, size).flatMap((count, cell) => {
    const { kind, trace_keys } = pools[cell] as Pool;
    const stageOf = (place: number): number => (kind === 'labelled' ? 0 : place < count / 2 ? 1 : 2);
    return trace_keys.slice(0, count).map((trace_key, place) => ({ trace_key, cell, stage: stageOf(place) }));
  });
  return { plan: { ...layout, margin, threshold, reachable_margin: worstMargin(size) }, items };
}
