import { createHealth } from '../../evals/health/health.ts';
import { addHealthMetrics } from '../../evals/health/metrics.ts';
import type { HealthReport } from '../../evals/health/report.ts';
import { createDesk, type Desk } from '../../evals/review/desk.ts';
import { type Coverage, privacyCoverage } from '../../governance/audit/coverage.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import { changesOf } from '../../lib/store/changes.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type Derived, derived } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';

/** What a process keeps between requests. */
export interface Workroom {
  readonly store: Store;
  readonly database: Database;
  readonly config: Config;
  readonly desk: Desk;
  readonly health: Derived<HealthReport>;
  readonly coverage: Derived<Coverage>;
}

export function openWorkroom(store: Store, config: Config, metrics: Metrics): Workroom {
  const { database } = store;
  const desk = createDesk(store, config);
  const health = createHealth(desk);
  addHealthMetrics(metrics, health);
  async function changes(): ReturnType<typeof changesOf> {
    const { stamp, rows } = await changesOf(database, ['traces']);
    // Which fields count as new depends on the day.
    return { stamp: `${stamp} ${new Date().getUTCDate()}`, rows };
  }
  return { store, database, config, desk, health, coverage: derived(changes, () => privacyCoverage(database)) };
}

/** Computes ahead of the first visitor what a large store makes slow. If it fails, that visitor meets the error. */
export async function warmUp({ health, coverage }: Workroom): Promise<void> {
  await health
    .recent()
    .then(coverage.recent)
    .catch(() => {});
}
