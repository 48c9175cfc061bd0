import { createHealth } from '../../evals/health/health.ts';
import { addHealthMetrics } from '../../evals/health/metrics.ts';
import type { HealthReport } from '../../evals/health/report.ts';
import { createReviewContext, type ReviewContext } from '../../evals/review/context.ts';
import { type Coverage, privacyCoverage } from '../../governance/audit/coverage.ts';
import { createOverview, type Overview } from '../../insights/overview/overview.ts';
import { listPatterns } from '../../insights/patterns/index.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { changesOf, type Derived, derived } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';

/** What a process keeps between requests. */
export interface WorkbenchState {
  readonly store: Store;
  readonly database: Database;
  readonly config: Config;
  readonly review: ReviewContext;
  readonly overview: Derived<Overview | null>;
  readonly health: Derived<HealthReport>;
  readonly coverage: Derived<Coverage>;
}

export function createWorkbenchState(store: Store, config: Config, metrics: Metrics): WorkbenchState {
  const { database } = store;
  const review = createReviewContext(store, config);
  const health = createHealth(review);
  addHealthMetrics(metrics, health);
  async function changes(): ReturnType<typeof changesOf> {
    const { stamp, rows } = await changesOf(database, ['traces']);
    // Which fields count as new depends on the day.
    return { stamp: `${stamp} ${new Date().getUTCDate()}`, rows };
  }
  const coverage = derived(changes, () => privacyCoverage(database));
  return { store, database, config, review, overview: createOverview(review), health, coverage };
}

/**
 * Fills the caches that are slow on a large store. An error is ignored here, since the first request will report it.
 */
export async function warmUp({ store, overview, health, coverage }: WorkbenchState): Promise<void> {
  await overview
    .recent()
    .then(() => listPatterns(store, { recent: true, limit: 0 }))
    .then(health.recent)
    .then(coverage.recent)
    .catch(() => {});
}
