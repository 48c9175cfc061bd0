// Whether a pattern's share of the traffic changed, and when.
import { sumOf } from '../../lib/domain/collections.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import type { Trend } from './types.ts';

/** A pattern and the traffic in some part of the store, such as one period. `PatternCell` explains the fields. */
export interface Tally {
  readonly exposure: number;
  readonly estimated: number;
  readonly senders: number;
  readonly variance: number;
}

export function total(tallies: readonly Tally[]): Tally {
  return {
    exposure: sumOf(tallies, (one) => one.exposure),
    estimated: sumOf(tallies, (one) => one.estimated),
    senders: sumOf(tallies, (one) => one.senders),
    variance: sumOf(tallies, (one) => one.variance),
  };
}

/** How many traces in production one independent observation stands for. */
export const weightOf = ({ senders, variance }: Tally): number => (senders > 0 ? variance / senders : 1);

/** Fewer senders than this can show nothing, so they use up none of the allowance for chance. */
export const isTestable = (all: Tally): boolean => all.senders / weightOf(all) >= 4.5;

/** A smaller change is called steady, however sure it is. */
const SMALLEST_RATIO = 1.5;
/** A pattern that was this many times rarer before was, for all purposes, not there. */
const NEW_RATIO = 25;
/** Tests at neighbouring cuts nearly repeat each other, so this many count as one. */
const CUTS_A_TEST = 3;

/** For each two neighbouring periods, Pearson's statistic of their difference. Undefined where both are empty. */
function neighbourDifferences(periods: readonly Tally[]): (number | undefined)[] {
  return periods.map((later, i) => {
    const earlier = periods[i - 1];
    if (!earlier || earlier.senders + later.senders === 0) return undefined;
    const gap = earlier.senders * later.exposure - later.senders * earlier.exposure;
    return gap ** 2 / (earlier.exposure * later.exposure * (earlier.variance + later.variance));
  });
}

/**
 * How many times more the share varies from period to period than chance makes it, as with bad days or weekends.
 * The step at `cut` is what is being tested, and is left out.
 */
function dispersion(differences: readonly (number | undefined)[], cut: number): number {
  const others = differences.filter((value, i): value is number => i !== cut && value !== undefined);
  const mean = sumOf(others, (value) => value) / Math.max(1, others.length);
  // Chance alone puts the mean this far above 1 fairly often, and that must not hide a change.
  const noise = Math.sqrt(2 / Math.max(1, others.length));
  return Math.max(1, mean - noise);
}

interface Cut {
  /** The index of the first period after it. */
  readonly at: number;
  readonly pValue: number;
  readonly dispersion: number;
  readonly rises: boolean;
}

/** The place where the share differs most surely between before and after. Its p-value allows for the search. */
function clearestCut(periods: readonly Tally[]): Cut | undefined {
  const differences = neighbourDifferences(periods);
  let best: Cut | undefined;
  for (let at = 1; at < periods.length; at++) {
    const [before, after] = [total(periods.slice(0, at)), total(periods.slice(at))];
    const rises = after.senders / after.exposure > before.senders / before.exposure;
    const [low, high] = rises ? [before, after] : [after, before];
    if (high.senders === 0 || high.estimated / high.exposure < (SMALLEST_RATIO * low.estimated) / low.exposure)
      continue;
    const spread = dispersion(differences, at);
    const scale = spread * Math.max(weightOf(before), weightOf(after));
    const share = after.exposure / (before.exposure + after.exposure);
    const chance = binomialTest(after.senders / scale, (before.senders + after.senders) / scale, share);
    const pValue = chance * Math.max(1, (periods.length - 1) / CUTS_A_TEST);
    if (!best || pValue < best.pValue) best = { at, pValue, dispersion: spread, rises };
  }
  return best;
}

export interface TrendFinding {
  readonly trend: Trend;
  /** The index of the first period after the change, and of the first one that it is compared with. */
  readonly change?: { readonly at: number; readonly from: number };
  readonly dispersion: number;
}

/** A pattern that builds up over some periods is new from its first trace on, if none before that is telling. */
function startOf(periods: readonly Tally[], cut: number, level: number): number | undefined {
  const [before, after] = [total(periods.slice(0, cut)), total(periods.slice(cut))];
  const first = periods.findIndex(({ senders }) => senders > 0);
  if (first >= cut) return first;
  if ((before.senders / before.exposure) * NEW_RATIO <= after.senders / after.exposure) return cut;
  const [quiet, all] = [total(periods.slice(0, first)), total(periods)];
  const isTelling = (1 - quiet.exposure / all.exposure) ** (all.senders / weightOf(all)) < level;
  return isTelling && first >= cut / 2 ? first : undefined;
}

/** Takes the periods in order, each with some exposure. Of several changes that pass `level`, the latest counts. */
export function trendOf(periods: readonly Tally[], level: number): TrendFinding {
  let finding: TrendFinding = { trend: 'steady', dispersion: dispersion(neighbourDifferences(periods), -1) };
  for (let from = 0; ; ) {
    const cut = clearestCut(periods.slice(from));
    if (!cut || cut.pValue >= level) return finding;
    const at = from + cut.at;
    const start = from === 0 && cut.rises ? startOf(periods, at, level) : undefined;
    if (start !== undefined) finding = { trend: 'new', change: { at: start, from }, dispersion: cut.dispersion };
    else if (!(cut.rises && finding.trend === 'new')) {
      finding = { trend: cut.rises ? 'rising' : 'falling', change: { at, from }, dispersion: cut.dispersion };
    }
    from = at;
  }
}
