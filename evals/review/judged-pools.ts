// Prediction-powered inference, in its stratified form. The production judge's verdicts only divide a pool into parts,
// and people's labels measure the failure rate of each part. A good judge makes the parts uniform, which narrows the
// interval. A bad or partial one cannot bias the estimate, since every part is sampled at random and weighted by its size.
//
// The parts are fixed before anything is drawn. Later verdicts must not be used: the judge follows the learned risk,
// which the draw's own labels change, so drawn failures would be judged more often than the rest.

import { groupBy } from '../../lib/domain/collections.ts';
import type { Pool } from '../../lib/store/review/draws.ts';

/** For both stages together. With fewer labels, a part's own interval costs more than the division gains. */
const FEWEST_DRAWN = 12;

export interface Part extends Pool {
  /** Its candidates that the judge passed or failed, or 0 where the pool stays whole. */
  readonly judged: number;
}

/** Divides a pool of which `drawn` candidates will be labelled. The parts keep the pool's random order. */
export function divideByVerdict(pool: Pool, drawn: number): Part[] {
  const { kind, trace_keys, verdicts = [] } = pool;
  const places = groupBy(trace_keys.keys(), (place) => verdicts[place] ?? '');
  const parts = kind === 'open' ? [...places.values()] : [];
  const smallestFirst = (): number[][] => parts.sort((a, b) => a.length - b.length);
  while (parts.length > 1 && drawn * ((smallestFirst()[0]?.length ?? 0) / trace_keys.length) < FEWEST_DRAWN) {
    const joined = parts.splice(0, 2).flat();
    parts.push(joined.sort((a, b) => a - b));
  }
  if (parts.length < 2) return [{ ...pool, judged: 0 }];
  return parts.map((part) => ({
    ...pool,
    candidates: part.length,
    trace_keys: part.map((place) => trace_keys[place] as string),
    verdicts: part.map((place) => verdicts[place] ?? ''),
    judged: part.filter((place) => verdicts[place]).length,
  }));
}
