import { CHECKED, DEDUPED } from '../../../lib/kafka/topics.ts';
import { createContaminationChecker } from '../../../services/contamination/stage.ts';
import { watchCorpus } from '../../../services/contamination/watch.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const { config, logger } = context;
    const paths = config.contamination.corpus;
    if (paths.length === 0) logger.warn('No corpus is set, so no candidate will be checked for contamination.');
    const { corpus, close } = await watchCorpus(paths, { database: (await context.store()).database, log: logger });
    await runStage(context, createContaminationChecker({ corpus }), { from: [DEDUPED], to: CHECKED }).finally(close);
  },
};
