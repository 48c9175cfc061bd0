import { FILTERED } from '../../lib/kafka/topics/filtered.ts';
import { SAMPLED } from '../../lib/kafka/topics/sampled.ts';
import { runStage } from '../../lib/runtime/kafka-runner.ts';
import type { Service } from '../../lib/runtime/service.ts';
import { createPrivacyStage } from './stage.ts';

export const service: Service = {
  async run(context) {
    const store = await context.store();
    const stage = createPrivacyStage(await context.policy(), store);
    await runStage(context, stage, { from: [SAMPLED], to: FILTERED });
  },
};
