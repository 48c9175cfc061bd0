import { Mutex } from 'async-mutex';
import type { AssemblerConfig } from '../../lib/config/pipeline.ts';
import type { Revisit, SpansPart } from '../../lib/domain/flow.ts';
import { RECENT_SPANS_BYTES } from '../../lib/store/archive/recent-spans.ts';
import type { Store } from '../../lib/store/open.ts';
import { type AssemblerOptions, createAssembler } from '../../services/assembler/stage.ts';
import { withDropList } from '../with-drop-list.ts';
import { type BatchReport, connect, type Inlet } from './connect.ts';
import type { Pipeline } from './pipeline.ts';

/** The assembler in this process, in front of the other stages. */
interface Assembling {
  /** Resolves once the spans are in the archive. */
  readonly push: Inlet<SpansPart>;
  /** Passes on the traces that are due, or with `closing` all of them, and resolves once they are stored. */
  tick(closing: boolean): Promise<void>;
  openTraces(): number;
}

interface Options extends Pick<AssemblerOptions, 'adopts'> {
  readonly config: AssemblerConfig;
  readonly store: Store;
  readonly pipeline: Pipeline;
  observe(report: BatchReport<SpansPart, Revisit>): void;
}

export function startAssembling({ config, store, pipeline, observe, adopts }: Options): Assembling {
  const { toSampler, policy, dropped } = pipeline;
  // Traces close before their spans would fall out of memory and have to be read from disk.
  const assembler = createAssembler(config, store, { adopts, maxOpenBytes: RECENT_SPANS_BYTES / 2 });
  const archive = connect(withDropList(assembler, policy, dropped), async (report) => observe(report));
  const ticking = new Mutex();
  const emit = (revisits: readonly Revisit[]): Promise<void> =>
    toSampler(revisits.map((value) => ({ origin: `spans of trace key ${value.trace_key}`, value })));
  const tick = (closing: boolean): Promise<void> => ticking.runExclusive(() => assembler.tick(emit, closing));
  return {
    tick,
    openTraces: () => assembler.openTraces,
    async push(parts) {
      await archive(parts);
      // Overload slows the sender.
      if (assembler.isCrowded) await tick(false);
    },
  };
}
