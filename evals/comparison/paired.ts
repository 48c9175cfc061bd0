import type { CaseVerdict } from '../../lib/domain/run.ts';
import type { Interval } from '../../lib/statistics/intervals.ts';
import { exactPairedTest, type PairedCounts, pairedDifferenceInterval } from '../../lib/statistics/paired.ts';

const SIGNIFICANCE = 0.05;

export interface Pair<Case extends CaseVerdict = CaseVerdict> {
  readonly before: Case;
  readonly after: Case;
}

export interface PairedChange {
  /** Fixed less regressed cases, as a share of all pairs, errored ones included. */
  readonly difference: number;
  readonly interval: Interval;
  readonly p_value: number;
  readonly verdict: 'better' | 'worse' | 'inconclusive';
}

/** Counts the pairs with each error taken as a pass or a failure: the way that is worst for the change, or best. */
function countsAssuming(pairs: readonly Pair[], outlook: 'worst' | 'best'): PairedCounts {
  const counts = { both: 0, onlyFirst: 0, onlySecond: 0, neither: 0 };
  for (const { before, after } of pairs) {
    const first = before.status === 'errored' ? outlook === 'worst' : before.status === 'passed';
    const second = after.status === 'errored' ? outlook === 'best' : after.status === 'passed';
    counts[first ? (second ? 'both' : 'onlyFirst') : second ? 'onlySecond' : 'neither']++;
  }
  return counts;
}

/** An errored case could have gone either way, so a verdict must hold both ways and the interval covers both. */
export function pairedChange(pairs: readonly Pair[]): PairedChange {
  const [worst, best] = [countsAssuming(pairs, 'worst'), countsAssuming(pairs, 'best')];
  const gains = worst.onlySecond > worst.onlyFirst;
  const loses = best.onlyFirst > best.onlySecond;
  const p_value = gains ? exactPairedTest(worst) : loses ? exactPairedTest(best) : 1;
  return {
    difference: (worst.onlySecond - best.onlyFirst) / pairs.length,
    interval: { low: pairedDifferenceInterval(worst).low, high: pairedDifferenceInterval(best).high },
    p_value,
    verdict: p_value >= SIGNIFICANCE ? 'inconclusive' : gains ? 'better' : 'worse',
  };
}
