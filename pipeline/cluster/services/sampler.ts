import { RAW, REFUSED, REVISITS, SAMPLED } from '../../../lib/kafka/topics.ts';
import { filterOf } from '../../../lib/store/privacy/filter.ts';
import { activateConfiguration } from '../../../lib/store/state.ts';
import { revisionSettings } from '../../../services/sampler/settings.ts';
import { createSampler } from '../../../services/sampler/stage.ts';
import { watchOrphanFeedback } from '../../late-signals.ts';
import { keepHouse } from '../../store-watch.ts';
import { withDropList } from '../../with-drop-list.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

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
