import { CHECKED } from '../../../lib/kafka/topics.ts';
import { createSink } from '../../../services/sink/stage.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const { database } = await context.store();
    await runStage(context, createSink(database), { from: [CHECKED] });
  },
};
