import { FILTERED, SAMPLED } from '../../../lib/kafka/topics.ts';
import { createPrivacyStage } from '../../../services/privacy/stage.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const store = await context.store();
    const stage = createPrivacyStage(await context.policy(), store);
    await runStage(context, stage, { from: [SAMPLED], to: FILTERED });
  },
};
