import { REVISITS } from '../../lib/kafka/topics/revisits.ts';
import { SPANS } from '../../lib/kafka/topics/spans.ts';
import { watchOpenTraces } from '../../lib/observability/late-signals.ts';
import { runStage } from '../../lib/runtime/kafka-runner.ts';
import type { Service } from '../../lib/runtime/service.ts';
import { withDropList } from '../../lib/runtime/with-drop-list.ts';
import { createAssembler } from './stage.ts';

export const service: Service = {
  async run(context) {
    const assembler = createAssembler(context.config.assembler, await context.store());
    watchOpenTraces(context.metrics, () => assembler.openTraces);
    await runStage(context, withDropList(assembler, await context.policy()), { from: [SPANS], to: REVISITS });
  },
};
