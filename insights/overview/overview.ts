import type { ReviewContext } from '../../evals/review/context.ts';
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { type Interval, zScore } from '../../lib/statistics/intervals.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type Changes, changesOf, type Derived, derived } from '../../lib/store/derived.ts';
import { readEdits } from '../../lib/store/patterns/edits.ts';
import { indexChanges } from '../../lib/store/review/queue.ts';
import { recentPeriod } from '../../lib/store/traces/health.ts';
import {
  type FailureCounts,
  failuresByBucket,
  failuresByMode,
  failuresByTopic,
  type ModeCounts,
  type TopicCounts,
  trafficOf,
  versionUses,
} from '../../lib/store/traces/overview.ts';
import { bucketsFor, type VersionChange, versionChanges } from './timeline.ts';

export interface TimelineBucket extends FailureCounts {
  /** Epoch milliseconds. */
  readonly start: number;
}

export interface FailureMode {
  readonly mode: string;
  readonly candidates: number;
  readonly estimated_traces: number;
  /** Candidates whose own label names it. The rest have it from their pattern. */
  readonly labelled: number;
  /** Its share of all traces in each bucket, or null where there were none. */
  readonly shares: readonly (number | null)[];
}

export interface Topic extends Omit<TopicCounts, 'sample_weight'> {
  /** The 95% interval of its share of failures. Null where every trace was counted. */
  readonly interval: Interval | null;
}

export interface Overview {
  readonly from: string;
  readonly to: string;
  readonly totals: FailureCounts;
  readonly step_ms: number;
  readonly timeline: readonly TimelineBucket[];
  readonly changes: readonly VersionChange[];
  readonly topics: readonly Topic[];
  readonly failure_modes: readonly FailureMode[];
  readonly has_looked_for_patterns: boolean;
}

const MOST_TOPICS = 200;
const MOST_MODES = 50;

/**
 * A topic of which only failures were kept may still have many successes. The sampled traces are taken as a Poisson
 * count, whose score interval has a width even at zero.
 */
export function withInterval({ sample_weight, ...topic }: TopicCounts): Topic {
  if (sample_weight <= 1) return { ...topic, interval: null };
  const { traces, counted, failures } = topic;
  const [z, unseenEach] = [zScore(), sample_weight - 1];
  const sampled = (traces - counted) / unseenEach;
  const [centre, reach] = [sampled + z ** 2 / 2, z * Math.sqrt(sampled + z ** 2 / 4)];
  const shareWith = (drawn: number): number => Math.min(1, failures / (counted + drawn * unseenEach));
  return { ...topic, interval: { low: shareWith(centre + reach), high: shareWith(centre - reach) } };
}

function failureModesOf(counts: readonly ModeCounts[], timeline: readonly TimelineBucket[]): FailureMode[] {
  const modes = [...groupBy(counts, ({ mode }) => mode)].map(([mode, own]) => {
    const byBucket = new Map(own.map((one) => [one.bucket, one.estimated_traces]));
    return {
      mode,
      candidates: sumOf(own, (one) => one.candidates),
      estimated_traces: sumOf(own, (one) => one.estimated_traces),
      labelled: sumOf(own, (one) => one.labelled),
      shares: timeline.map(({ traces }, bucket) =>
        traces > 0 ? Math.min(1, (byBucket.get(bucket) ?? 0) / traces) : null,
      ),
    };
  });
  return modes.sort((a, b) => b.estimated_traces - a.estimated_traces).slice(0, MOST_MODES);
}

/** The failure modes that people gave to patterns, by pattern id. */
async function patternModes(database: Database): Promise<Map<string, string>> {
  const edits = [...(await readEdits(database)).values()].filter((edit) => edit.failure_mode !== '');
  return new Map(edits.map((edit) => [edit.pattern_id, edit.failure_mode]));
}

/** As many weeks as the timeline has buckets for. */
const LONGEST_DAYS = 98 * 7;

/** Ends at the newest trace. Null for an empty store. One query at a time, which leaves a core for ingest. */
export async function overviewOf({ database, config, index }: ReviewContext): Promise<Overview | null> {
  await index.exact();
  const longest = await recentPeriod(database, LONGEST_DAYS);
  if (!longest) return null;
  const { first, traces } = await trafficOf(database, longest);
  const period = { ...longest, from: first, suspect_risk: config.sampling.suspect_risk };
  const { count, ...buckets } = bucketsFor(Date.parse(period.from), Date.parse(period.to), traces);
  const counted = new Map((await failuresByBucket(database, period, buckets)).map((row) => [row.bucket, row]));
  const timeline = Array.from({ length: count }, (_, bucket) => {
    const { traces = 0, failures = 0, suspects = 0 } = counted.get(bucket) ?? {};
    return { start: buckets.start + bucket * buckets.step_ms, traces, failures, suspects };
  });
  const modes = await failuresByMode(database, period, buckets, await patternModes(database));
  return {
    from: period.from,
    to: period.to,
    totals: {
      traces: sumOf(timeline, (one) => one.traces),
      failures: sumOf(timeline, (one) => one.failures),
      suspects: sumOf(timeline, (one) => one.suspects),
    },
    step_ms: buckets.step_ms,
    timeline,
    changes: versionChanges(await versionUses(database, period, buckets)),
    topics: (await failuresByTopic(database, period, MOST_TOPICS)).map(withInterval),
    failure_modes: failureModesOf(modes, timeline),
    has_looked_for_patterns: (await changesOf(database, ['failure_causes'])).rows > 0,
  };
}

/** For a server. It is computed again on request after a change. */
export function createOverview(review: ReviewContext): Derived<Overview | null> {
  async function changes(): Promise<Changes> {
    const [indexed, judged] = await Promise.all([
      indexChanges(review.database),
      changesOf(review.database, ['label_revisions', 'judge_verdicts', 'failure_causes']),
    ]);
    return { stamp: `${indexed.stamp} ${judged.stamp}`, rows: indexed.rows };
  }
  return derived(changes, () => overviewOf(review));
}
