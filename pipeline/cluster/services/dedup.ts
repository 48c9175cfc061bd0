import { DEDUPED, FILTERED } from '../../../lib/kafka/topics.ts';
import { createPrivacyFilter } from '../../../lib/privacy/filter.ts';
import { createDedup } from '../../../services/dedup/stage.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const { database, keys } = await context.store();
    const filter = createPrivacyFilter((await context.configForStore()).privacy, keys.pseudonym);
    const stage = createDedup({ database, blind: (text) => filter.blind(text) });
    await runStage(context, stage, { from: [FILTERED], to: DEDUPED });
  },
};
