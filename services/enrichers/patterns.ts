// Patterns as background work: grouping, titles, metrics and the webhook.
import { listPatterns, type Pattern, updatePatterns } from '../../insights/patterns/index.ts';
import { writeModelTitles } from '../../insights/patterns/titles.ts';
import { announcePatterns, webhookOf } from '../../insights/patterns/webhook.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { LiveProcess } from '../../lib/observability/live.ts';
import { changesOf } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { FAILURE_TABLES } from '../../lib/store/patterns/members.ts';
import { type Job, keepCurrent } from './runner.ts';

/** A pass reads all failures, however few are new. */
const REST_FACTOR = 9;

const STATUSES = ['new', 'rising', 'steady', 'falling', 'returned'] as const;

const statusOf = ({ returned, trend }: Pattern): string => (returned ? 'returned' : trend);

/** Each part is a job of its own, so that a model or a webhook that is down holds nothing else up. */
export function keepPatterns(live: LiveProcess, store: Store, config: Config): void {
  const { metrics } = live;
  const byStatus = metrics.gauge('patterns', 'Patterns that are open, or were resolved and have returned.', ['status']);
  const unguarded = metrics.gauge('patterns_without_case', 'Those of them that no case guards.');

  const whenChanged = (name: string, tables: readonly string[], run: (stop: AbortSignal) => Promise<number>): Job => ({
    name,
    restFactor: REST_FACTOR,
    prepare: async () => ({ stamp: (await changesOf(store.database, tables)).stamp, run }),
  });

  async function group(stop: AbortSignal): Promise<number> {
    const moved = await updatePatterns(store, config, stop);
    const { patterns } = await listPatterns(store);
    for (const status of STATUSES) byStatus.set({ status }, patterns.filter((one) => statusOf(one) === status).length);
    unguarded.set(patterns.filter(({ cases }) => cases.length === 0).length);
    return moved;
  }

  keepCurrent(live, whenChanged('patterns', [...FAILURE_TABLES, 'pattern_edits', 'case_revisions'], group));
  if (config.judge.base_url) {
    const title = (stop: AbortSignal): Promise<number> => writeModelTitles(store, config, stop).then(() => 0);
    keepCurrent(live, whenChanged('pattern_titles', ['pattern_members'], title));
  }
  if (webhookOf(config)) {
    const sent = metrics.counter('webhook_events_total', 'Events that the webhook has accepted.');
    async function announce(stop: AbortSignal): Promise<number> {
      sent.inc(await announcePatterns(store, config, stop));
      return 0;
    }
    keepCurrent(live, whenChanged('pattern_webhook', ['pattern_members', 'pattern_edits'], announce));
  }
}
