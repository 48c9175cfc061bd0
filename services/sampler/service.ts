import { RAW } from '../../lib/kafka/topics/raw.ts';
import { REFUSED } from '../../lib/kafka/topics/refused.ts';
import { REVISITS } from '../../lib/kafka/topics/revisits.ts';
import { SAMPLED } from '../../lib/kafka/topics/sampled.ts';
import { watchOrphanFeedback } from '../../lib/observability/late-signals.ts';
import { filterOf } from '../../lib/privacy/store-filter.ts';
import { runStage } from '../../lib/runtime/kafka-runner.ts';
import type { Service } from '../../lib/runtime/service.ts';
import { keepHouse } from '../../lib/runtime/store-watch.ts';
import { withDropList } from '../../lib/runtime/with-drop-list.ts';
import { activateConfiguration } from '../../lib/store/configurations.ts';
import { revisionSettings } from './settings.ts';
import { createSampler } from './stage.ts';

export const service: Service = {
  async run(context) {
    const { config, outages } = context;
    const store = await context.store();
    // The sampler numbers each revision, so it is the one to record a change of filter too.
    const policy = await context.policy();
    const atStart = await outages.waitOut('clickhouse', policy);
    const filter = await outages.waitOut('clickhouse', filterOf(atStart.privacy, store));
    const settings = revisionSettings(atStart, config.successRate, filter.version);
    await outages.waitOut('clickhouse', () => activateConfiguration(store.database, settings));
    keepHouse(context, store.database);
    watchOrphanFeedback(context.metrics, store.database);
    const sampler = createSampler(config, store, policy, (advice) => context.logger.warn(advice));
    await runStage(context, withDropList(sampler, policy), { from: [RAW, REFUSED, REVISITS], to: SAMPLED });
  },
};
