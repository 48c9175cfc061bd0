import { sumOf } from '../../lib/domain/collections.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import { homogeneityTest } from '../../lib/statistics/permutation.ts';
import { LENGTH_EDGES, type MixRow } from '../../lib/store/traces/health.ts';
import { DIMENSIONS, type Drift } from './report.ts';

/** The chance of any false alarm for one dataset. */
const FALSE_ALARMS = 0.01;
/** Rarer topics count as one, since a dataset is not expected to have each of them. */
const TOPICS_SHOWN = 12;
/** Topics are compared if at least this share of each side has one. */
const LEAST_WITH_A_TOPIC = 0.5;
/** Larger samples would slow the test, and these already show any difference that matters. */
const MOST_TESTED = { dataset: 200, expected: 2000 };

type Side = 'dataset' | 'expected';
type Sides = Record<Side, readonly MixRow[]>;
type Share = Drift['shares'][number];
/** The size of production is the number of candidates that it is expected to give. */
type Sizes = Record<Side, number>;

/** Every trace has exactly one outcome. */
export function totalOf(rows: readonly MixRow[]): number {
  return sumOf(rows, (row) => (row.dimension === 'outcome' ? row.weight : 0));
}

/** Most successes never become cases, so production's are scaled down to the dataset's share of them, and never up. */
function withSuccessShareOf(dataset: readonly MixRow[], production: readonly MixRow[]): readonly MixRow[] {
  const odds = (rows: readonly MixRow[]): number =>
    totalOf(rows.filter((row) => row.calm)) / totalOf(rows.filter((row) => !row.calm));
  const factor = odds(dataset) / odds(production);
  if (!(factor < 1) || odds(production) === Infinity) return production;
  return production.map((row) => (row.calm ? { ...row, weight: row.weight * factor } : row));
}

function sharesOf(dimension: string, rows: Sides, sizes: Sizes): Share[] {
  const shares = new Map<string, { name: string } & Record<Side, number>>();
  for (const side of ['expected', 'dataset'] as const) {
    for (const { name, weight } of rows[side].filter((row) => row.dimension === dimension && row.weight > 0)) {
      const share = shares.get(name) ?? { name: name || '(none)', dataset: 0, expected: 0 };
      share[side] += weight / sizes[side];
      shares.set(name, share);
    }
  }
  return [...shares.values()].sort((a, b) => b.dataset + b.expected - a.dataset - a.expected);
}

function lengthName(edge: string): string {
  const next = LENGTH_EDGES.find((one) => one > Number(edge));
  return next ? `${edge} to ${next - 1} characters` : `${edge} characters or more`;
}

function shown(dimension: Drift['dimension'], shares: readonly Share[]): readonly Share[] {
  if (dimension === 'input_length') {
    const inOrder = shares.toSorted((a, b) => Number(a.name) - Number(b.name));
    return inOrder.map((share) => ({ ...share, name: lengthName(share.name) }));
  }
  if (dimension !== 'topic' || shares.length <= TOPICS_SHOWN) return shares;
  const common = shares.slice(0, TOPICS_SHOWN);
  const rest = (side: Side): number => Math.max(0, 1 - sumOf(common, (share) => share[side]));
  return [...common, { name: '(other)', dataset: rest('dataset'), expected: rest('expected') }];
}

/** A sample of whole traces that has one side's shares, as indices into them. */
function sampleOf(shares: readonly Share[], side: Side, sizes: Sizes): number[] {
  const sample: number[] = [];
  let due = 0;
  for (const [index, share] of shares.entries()) {
    due += share[side] * Math.min(sizes[side], MOST_TESTED[side]);
    while (sample.length < Math.round(due)) sample.push(index);
  }
  return sample;
}

/**
 * Tests, for each tool, whether the dataset has its share of the traces that use it. The p-value has Bonferroni's
 * correction.
 */
function toolTest(shares: readonly Share[], sizes: Sizes): number {
  const each = shares.map((share) => {
    const [ours, theirs] = [Math.round(share.dataset * sizes.dataset), Math.round(share.expected * sizes.expected)];
    return binomialTest(ours, ours + theirs, sizes.dataset / (sizes.dataset + sizes.expected));
  });
  return Math.min(1, shares.length * Math.min(...each));
}

/** Drift is a difference that is both larger than `maxDistance` and more than chance explains. */
function driftIn(dimension: Drift['dimension'], rows: Sides, sizes: Sizes, maxDistance: number): Drift {
  const all = sharesOf(dimension, rows, sizes);
  const shares = shown(dimension, all);
  const gaps = shares.map((share) => Math.abs(share.dataset - share.expected));
  // A trace can use many tools, so their shares do not add up to one.
  const [distance, p_value] =
    dimension === 'tool_use'
      ? [Math.max(...gaps), toolTest(all, sizes)]
      : [
          sumOf(gaps, (gap) => gap / 2),
          homogeneityTest(sampleOf(all, 'dataset', sizes), sampleOf(all, 'expected', sizes)),
        ];
  const drifted = distance > maxDistance && p_value < FALSE_ALARMS / DIMENSIONS.length;
  return { dimension, distance, p_value, drifted, shares };
}

/** Traces that have no topic are not alike for that, so they take no part. */
function topicDrift(rows: Sides, sizes: Sizes, maxDistance: number): Drift {
  const named = (side: Side): MixRow[] => rows[side].filter((row) => row.dimension === 'topic' && row.name !== '');
  const sizeOf = (side: Side): number => sumOf(named(side), (row) => row.weight);
  const known = { dataset: sizeOf('dataset'), expected: sizeOf('expected') };
  if (known.dataset < sizes.dataset * LEAST_WITH_A_TOPIC || known.expected < sizes.expected * LEAST_WITH_A_TOPIC) {
    return { dimension: 'topic', distance: null, p_value: null, drifted: false, shares: [] };
  }
  return driftIn('topic', { dataset: named('dataset'), expected: named('expected') }, known, maxDistance);
}

export function driftBetween(dataset: readonly MixRow[], production: readonly MixRow[], maxDistance: number): Drift[] {
  if (totalOf(dataset) === 0 || totalOf(production) === 0) return [];
  const rows = { dataset, expected: withSuccessShareOf(dataset, production) };
  const sizes = { dataset: totalOf(dataset), expected: totalOf(rows.expected) };
  return DIMENSIONS.map((dimension) =>
    dimension === 'topic' ? topicDrift(rows, sizes, maxDistance) : driftIn(dimension, rows, sizes, maxDistance),
  );
}
