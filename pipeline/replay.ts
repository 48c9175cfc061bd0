import { pMapIterable } from 'p-map';
import { groupBy } from '../lib/domain/collections.ts';
import type { Revisit } from '../lib/domain/flow.ts';
import {
  type ArrivalRange,
  type Current,
  findDecisions,
  type StoredDecision,
  scanTraceKeys,
} from '../lib/store/archive/arrivals.ts';
import type { Store } from '../lib/store/open.ts';
import { hasLostParts } from '../services/sampler/decide.ts';

export type Verdicts = ReadonlyMap<string, Pick<StoredDecision, 'stratum' | 'sampled'>>;

export interface ReplayCounts {
  /** Trace keys found in the archive. */
  read: number;
  /** Traces that are candidates afterwards. */
  stored: number;
  /** Became candidates. */
  promoted: number;
  /** Stopped being candidates. */
  demoted: number;
  /** Changed their stratum. */
  relabelled: number;
  /** Kept their stratum and their text, because some of their parts have expired. */
  incomplete: number;
}

const BATCHES_IN_FLIGHT = 2;

export interface ReplayScope {
  readonly range: ArrivalRange;
  /** Also takes the traces from before the range whose rows have another configuration or filter than this. */
  readonly outdatedBy?: Current | undefined;
}

/** Has `decide` look again at every trace in scope, and counts how its verdicts differ from the store's. */
export async function replay(
  { archive, database }: Store,
  { range, outdatedBy }: ReplayScope,
  decide: (revisits: Revisit[]) => Promise<Verdicts>,
): Promise<ReplayCounts> {
  const counts = { read: 0, stored: 0, promoted: 0, demoted: 0, relabelled: 0, incomplete: 0 };
  const isOutdated = (row: StoredDecision | undefined): boolean =>
    !!row && (row.configuration !== outdatedBy?.configuration || row.filter_version !== outdatedBy.filter_version);

  async function replayBatch(found: string[]): Promise<void> {
    const before = await findDecisions(database, found);
    const parts = groupBy(await archive.partsOf(found), (part) => part.trace_key);
    const traceKeys = found.filter(
      (key) =>
        !outdatedBy || isOutdated(before.get(key)) || parts.get(key)?.some((part) => part.arrived_at >= range.from),
    );
    const after = await decide(traceKeys.map((trace_key) => ({ kind: 'revisit', trace_key, replay: true })));
    counts.read += traceKeys.length;
    counts.incomplete += traceKeys.filter((key) =>
      hasLostParts(before.get(key), { archived: parts.get(key) ?? [] }),
    ).length;
    for (const [key, { sampled, stratum }] of after) {
      const earlier = before.get(key);
      if (sampled) counts.stored++;
      if (sampled && !earlier?.sampled) counts.promoted++;
      if (!sampled && earlier?.sampled) counts.demoted++;
      if (earlier && earlier.stratum !== stratum) counts.relabelled++;
    }
  }

  const scanned = outdatedBy ? { ...range, from: 0 } : range;
  const batches = scanTraceKeys(database, scanned, ['trace', 'feedback', 'spans', 'scores']);
  for await (const _ of pMapIterable(batches, replayBatch, { concurrency: BATCHES_IN_FLIGHT }));
  return counts;
}
