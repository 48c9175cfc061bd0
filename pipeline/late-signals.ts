import { setTimeout as sleep } from 'node:timers/promises';
import type { Metrics } from '../lib/observability/metrics.ts';
import { countOrphanFeedback } from '../lib/store/archive/arrivals.ts';
import type { Database } from '../lib/store/connection/database.ts';

export function watchOpenTraces(metrics: Metrics, count: () => number): void {
  metrics.gauge('open_traces', 'Traces whose spans are archived and not yet passed on.', [], (gauge) =>
    gauge.set(count()),
  );
}

/** A scrape waits this long for a new count, and then gives the last. */
const PATIENCE_MS = 1000;

/** The count is of the whole store, so every replica gives the same. */
export function watchOrphanFeedback(metrics: Metrics, database: Database): void {
  let counting: Promise<void> | undefined;
  metrics.gauge('orphan_feedback', 'Feedback in the archive whose trace has not come.', [], async (gauge) => {
    // An outage has a metric of its own.
    counting ??= countOrphanFeedback(database)
      .then((count) => gauge.set(count))
      .catch(() => {})
      .finally(() => {
        counting = undefined;
      });
    await Promise.race([counting, sleep(PATIENCE_MS, undefined, { ref: false })]);
  });
}
