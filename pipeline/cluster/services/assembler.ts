import { REVISITS, SPANS } from '../../../lib/kafka/topics.ts';
import { createAssembler } from '../../../services/assembler/stage.ts';
import { watchOpenTraces } from '../../late-signals.ts';
import { withDropList } from '../../with-drop-list.ts';
import { runStage } from '../kafka-runner.ts';
import type { Service } from '../service.ts';

export const service: Service = {
  async run(context) {
    const assembler = createAssembler(context.config.assembler, await context.store());
    watchOpenTraces(context.metrics, () => assembler.openTraces);
    await runStage(context, withDropList(assembler, await context.policy()), { from: [SPANS], to: REVISITS });
  },
};
