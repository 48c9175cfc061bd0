import { RESULTS } from '../../../lib/kafka/topics.ts';
import { createResultsStage } from '../../../services/results/stage.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const { database } = await context.store();
    await runStage(context, createResultsStage(database), { from: [RESULTS] });
  },
};
