import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { DAY_MS, HOUR_MS } from '../../lib/domain/time.ts';
import type { Buckets, VersionUse } from '../../lib/store/traces/overview.ts';

const MINUTE_MS = 60_000;
const STEPS_MS = [MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, HOUR_MS, 6 * HOUR_MS, DAY_MS, 7 * DAY_MS];
const MOST_BUCKETS = 100;
/** With fewer in a bucket, its rate is mostly noise. */
const WANTED_TRACES = 20;
const FEWEST_BUCKETS = 7;

/** The finest step that gives few enough buckets, and coarser ones while traffic is too thin to fill them. */
export function bucketsFor(first: number, last: number, traces: number): Buckets & { count: number } {
  const options = STEPS_MS.map((step_ms) => {
    const start = first - (first % Math.min(step_ms, DAY_MS));
    return { start, step_ms, count: Math.floor((last - start) / step_ms) + 1 };
  });
  const fitting = options.find(({ count }, index) => {
    const isLastUseful = (options[index + 1]?.count ?? 0) < FEWEST_BUCKETS;
    return count <= MOST_BUCKETS && (traces / count >= WANTED_TRACES || isLastUseful);
  });
  return fitting ?? (options.at(-1) as (typeof options)[number]);
}

export interface VersionChange extends Omit<VersionUse, 'traces'> {
  /** The commonest value in the bucket before. */
  readonly previous: string;
  /** In the whole period. */
  readonly traces: number;
}

/** A version that is missing from this many traces was out of use, and not just unlucky. */
const OUT_OF_USE_TRACES = 10;

const tracesOf = (uses: readonly VersionUse[]): number => sumOf(uses, (use) => use.traces);
const leaderOf = (uses: readonly VersionUse[] = []): string | undefined =>
  uses.toSorted((a, b) => b.traces - a.traces)[0]?.value;

/** `uses` are of one agent and one field. */
function changesOfOne(uses: readonly VersionUse[]): VersionChange[] {
  const buckets = [...groupBy(uses, (use) => use.bucket).values()];
  const byValue = groupBy(uses, (use) => use.value);
  const lastSeen = new Map<string, number>();
  const changes: VersionChange[] = [];
  buckets.forEach((bucket, index) => {
    const previous = leaderOf(buckets[index - 1]);
    for (const use of bucket) {
      const seen = lastSeen.get(use.value);
      lastSeen.set(use.value, index);
      if (previous === undefined) continue;
      const isBack =
        seen !== undefined &&
        tracesOf(buckets.slice(seen + 1, index).flat()) >= OUT_OF_USE_TRACES &&
        [leaderOf(bucket), leaderOf(buckets[index + 1])].includes(use.value);
      if (seen === undefined || isBack)
        changes.push({ ...use, previous, traces: tracesOf(byValue.get(use.value) ?? []) });
    }
  });
  return changes;
}

const MOST_CHANGES = 12;

/**
 * Where an agent first used a prompt version or a model, or went back to an earlier one. Versions that ran side by side
 * from the start are no change. `uses` are oldest first, and so is the result.
 */
export function versionChanges(uses: readonly VersionUse[]): VersionChange[] {
  const all = [...groupBy(uses, ({ agent, field }) => `${field} ${agent}`).values()].flatMap(changesOfOne);
  const largest = all.sort((a, b) => b.traces - a.traces).slice(0, MOST_CHANGES);
  return largest.sort((a, b) => Date.parse(a.first) - Date.parse(b.first));
}
