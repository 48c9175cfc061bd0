import { usesKafka } from '../lib/config/environment.ts';
import type { Part, Revisit } from '../lib/domain/flow.ts';
import { type Bus, openBus } from '../lib/kafka/bus.ts';
import { RAW, REVISITS, SPANS } from '../lib/kafka/topics.ts';
import { loadCorpus } from '../lib/similarity/corpus.ts';
import { startAssembling } from '../pipeline/embedded/assembling.ts';
import { startPipeline } from '../pipeline/embedded/pipeline.ts';
import type { Context } from './context.ts';

/** The way to the sampler for a command that works both embedded and in a cluster. */
export interface SamplerInlet {
  /** Resolves once the records are stored, or in a cluster, durable in Kafka. */
  submit(inputs: readonly (Part | Revisit)[]): Promise<void>;
  /** How many a stage has rejected so far. In a cluster that is not known here, and it stays zero. */
  rejected(): number;
  /** Set in a cluster. */
  readonly bus?: Bus;
}

function throughKafka(bus: Bus): SamplerInlet {
  return {
    bus,
    rejected: () => 0,
    async submit(inputs) {
      await bus.publish(
        RAW,
        inputs.filter((input) => input.kind === 'trace' || input.kind === 'feedback'),
      );
      await bus.publish(
        SPANS,
        inputs.filter((input) => input.kind === 'spans'),
      );
      await bus.publish(
        REVISITS,
        inputs.filter((input) => input.kind === 'revisit'),
      );
    },
  };
}

function inProcess(context: Context): SamplerInlet {
  let rejected = 0;
  let pipeline: ReturnType<typeof startPipeline> | undefined;

  // Starting the stages records today's configuration, which a command with nothing to send should not do.
  async function start(): ReturnType<typeof startPipeline> {
    const config = await context.config();
    const paths = config.contamination.corpus;
    const corpus = paths.length > 0 ? await loadCorpus(paths) : undefined;
    return startPipeline({
      config,
      store: await context.store(),
      corpus: async () => corpus,
      advise: context.note,
      observe({ outcomes }) {
        rejected += outcomes.filter(({ kind }) => kind === 'reject').length;
      },
    });
  }

  return {
    rejected: () => rejected,
    async submit(inputs) {
      pipeline ??= start();
      const started = await pipeline;
      const origin = 'archive';
      await started.toSampler(inputs.flatMap((value) => (value.kind === 'spans' ? [] : { origin, value })));
      const spans = inputs.flatMap((value) => (value.kind === 'spans' ? { origin, value } : []));
      if (spans.length === 0) return;
      const [{ assembler: config }, store] = await Promise.all([context.config(), context.store()]);
      const assembling = startAssembling({ config, store, pipeline: started, adopts: 'none', observe() {} });
      await assembling.push(spans);
      await assembling.tick(true);
    },
  };
}

export async function withSampler<Result>(
  context: Context,
  work: (inlet: SamplerInlet) => Promise<Result>,
): Promise<Result> {
  if (!usesKafka()) return work(inProcess(context));
  const bus = openBus();
  return work(throughKafka(bus)).finally(() => bus.close());
}
