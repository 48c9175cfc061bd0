// Turns counts into each pattern's series, trend and links, with one allowance for chance across all patterns.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import type { Counts, PatternCell, TrafficCell, Variant } from '../../lib/store/patterns/counts.ts';
import { linksOf, possibleLinks } from './links.ts';
import { isTestable, type Tally, total, trendOf } from './trend.ts';
import type { Pattern } from './types.ts';

/** The chance that any pattern gets a trend when nothing changed. Links have the same again. */
const FALSE_ALARMS = 0.01;

export type Movement = Pick<Pattern, 'trend' | 'change' | 'linked_to' | 'series'>;

const variantOf = ({ agent, model, prompt_version }: Variant): string => JSON.stringify([agent, model, prompt_version]);
const tallyOf = (cells: readonly PatternCell[] = [], exposure = 0): Tally => ({
  ...total(cells.map((cell) => ({ ...cell, exposure: 0 }))),
  exposure,
});

function sumBy<Key>(traffic: readonly TrafficCell[], keyOf: (cell: TrafficCell) => Key): TrafficCell[] {
  return [...groupBy(traffic, keyOf).values()].map((cells) => ({
    ...(cells[0] as TrafficCell),
    traces: sumOf(cells, (cell) => cell.traces),
    exposure: sumOf(cells, (cell) => cell.exposure),
    judged: sumOf(cells, (cell) => cell.judged),
  }));
}

/**
 * Gives a function from a pattern's id to its movement. A pattern that rests on verdicts is compared with the traces
 * that have one, or it would seem new wherever the reviewers or the judge began their work.
 */
export function movements({ traffic, cells }: Counts): (id: string, restsOnVerdicts: boolean) => Movement {
  const periods = sumBy(traffic, (cell) => cell.period).sort((a, b) => a.period - b.period);
  const starts = periods.map(({ period }) => new Date(period).toISOString());
  const variants = sumBy(traffic, variantOf);
  const byPattern = groupBy(cells, (cell) => cell.pattern_id);
  const tested = [...byPattern.values()].filter((own) => isTestable(tallyOf(own))).length;
  const trendLevel = FALSE_ALARMS / tested;
  const linkLevel = trendLevel / Math.max(1, possibleLinks(variants) / 2);

  return (id, restsOnVerdicts) => {
    const own = byPattern.get(id) ?? [];
    const [byPeriod, byVariant] = [groupBy(own, (cell) => cell.period), groupBy(own, variantOf)];
    const estimatedIn = ({ period }: TrafficCell): number =>
      sumOf(byPeriod.get(period) ?? [], (cell) => cell.estimated);
    const shareIn = (some: TrafficCell[]): number =>
      Math.min(1, sumOf(some, estimatedIn) / sumOf(some, (one) => one.traces));
    const series = periods.map((one, i) => ({
      start: starts[i] as string,
      estimated_traces: Math.round(estimatedIn(one)),
      share: shareIn([one]),
    }));
    if (!isTestable(tallyOf(own))) return { trend: 'steady', change: null, linked_to: [], series };

    const base = restsOnVerdicts ? 'judged' : 'exposure';
    const seen = periods.filter((one) => one[base] > 0);
    const { trend, change, dispersion } = trendOf(
      seen.map((one) => tallyOf(byPeriod.get(one.period), one[base])),
      trendLevel,
    );
    const tallies = variants
      .filter((one) => one[base] > 0)
      .map((one) => ({ ...one, ...tallyOf(byVariant.get(variantOf(one)), one[base]) }));
    return {
      trend,
      change: change
        ? {
            at: new Date(seen[change.at]?.period ?? 0).toISOString(),
            share_before: shareIn(seen.slice(change.from, change.at)),
            share_after: shareIn(seen.slice(change.at)),
          }
        : null,
      linked_to: linksOf(tallies, linkLevel, dispersion),
      series,
    };
  };
}
