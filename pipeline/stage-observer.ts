import type { Outcome, StageObserver } from '../lib/domain/stage.ts';
import { DROP_REASONS, REJECT_REASONS, type RejectReason } from '../lib/domain/stage.ts';
import type { Metrics } from '../lib/observability/metrics.ts';
import {
  type Watcher,
  watchContamination,
  watchDedup,
  watchPrivacy,
  watchSampler,
  watchSink,
} from './trace-metrics.ts';

/** Each takes what the stage of its name forwards. */
const WATCHERS: Readonly<Record<string, (metrics: Metrics) => Watcher<never>>> = {
  sampler: watchSampler,
  privacy: watchPrivacy,
  dedup: watchDedup,
  contamination: watchContamination,
  sink: watchSink,
};

const OUTCOMES = ['forward', 'absorb', 'drop', 'reject'] as const satisfies Outcome<unknown>['kind'][];

/**
 * Turns outcomes into metrics, for either runner. Make one a process.
 * The counters of `stages` start at zero, because Prometheus cannot see the increase that brings a series into being.
 */
export function createStageObserver(metrics: Metrics, stages: readonly string[]): StageObserver {
  const records = metrics.counter('records_total', 'Records that a stage finished with.', ['stage', 'outcome']);
  const rejected = metrics.counter('rejected_total', 'Records that a stage rejected.', ['stage', 'reason']);
  const dropped = metrics.counter('dropped_total', 'Sound records that went no further.', ['stage', 'reason']);
  const batches = metrics.seconds('batch_seconds', 'Time that a stage took over one batch.', ['stage']);
  const watchers = new Map(stages.map((stage) => [stage, WATCHERS[stage]?.(metrics) as Watcher<unknown> | undefined]));

  const countRejected = (stage: string, reason: RejectReason, count: number) => rejected.inc({ stage, reason }, count);
  for (const stage of stages) {
    for (const outcome of OUTCOMES) records.inc({ stage, outcome }, 0);
    for (const reason of REJECT_REASONS) countRejected(stage, reason, 0);
    for (const reason of DROP_REASONS) dropped.inc({ stage, reason }, 0);
  }

  return ({ stage, outcomes, seconds }) => {
    batches.observe({ stage }, seconds);
    const watch = watchers.get(stage);
    const counts = { forward: 0, absorb: 0, drop: 0, reject: 0 };
    for (const outcome of outcomes) {
      counts[outcome.kind]++;
      if (outcome.kind === 'forward') watch?.(outcome.value);
      if (outcome.kind === 'reject') countRejected(stage, outcome.reason, 1);
      if (outcome.kind === 'drop') dropped.inc({ stage, reason: outcome.reason });
    }
    for (const outcome of OUTCOMES) records.inc({ stage, outcome }, counts[outcome]);
  };
}
