import type { Config } from '../lib/config/schema.ts';
import type { DropReason } from '../lib/domain/stage.ts';
import type { Source } from '../lib/formats/files/sources.ts';
import type { Corpus } from '../lib/similarity/corpus.ts';
import type { Store } from '../lib/store/open.ts';
import { createIngestTally, type IngestSummary } from '../lib/store/traces/ingest-summary.ts';
import { startAssembling } from '../pipeline/embedded/assembling.ts';
import { type PipelineReport, startPipeline } from '../pipeline/embedded/pipeline.ts';
import { startReading } from './reading.ts';

export interface IngestResult extends IngestSummary {
  readonly read: number;
  readonly rejected: number;
  readonly dropped: ReadonlyMap<DropReason, number>;
  /** Records that joined another record's trace, or wait in the archive for theirs. */
  readonly absorbed: number;
  /** Traces that were sampled, then rejected or dropped by a later stage. */
  readonly sampledNotStored: number;
}

export async function ingest(
  sources: readonly Source[],
  { config, store, corpus }: { config: Config; store: Store; corpus: Corpus | undefined },
): Promise<IngestResult> {
  const counts = { absorbed: 0, sampledNotStored: 0, dropped: new Map<DropReason, number>() };
  const tally = createIngestTally(store.database);
  const reading = startReading(sources);

  function noteDrop(reason: DropReason): void {
    counts.dropped.set(reason, (counts.dropped.get(reason) ?? 0) + 1);
  }

  async function observe({ stage, inputs, outcomes }: PipelineReport): Promise<void> {
    const written: string[] = [];
    inputs.forEach(({ origin, value }, i) => {
      const outcome = outcomes[i];
      if (outcome?.kind === 'forward') {
        if (stage === 'sink') written.push(outcome.value.decision.trace_key);
        return;
      }
      if (outcome?.kind === 'absorb') counts.absorbed++;
      if (outcome?.kind === 'reject') reading.noteRejection(origin, outcome);
      if (outcome?.kind === 'drop') noteDrop(outcome.reason);
      if ('decision' in value && ('candidate' in value ? value.candidate : value.trace)) counts.sampledNotStored++;
    });
    await tally.add(written);
  }

  const pipeline = await startPipeline({ config, store, corpus: async () => corpus, observe, advise: reading.note });
  const assembling = startAssembling({
    config: config.assembler,
    store,
    pipeline,
    adopts: 'none',
    observe({ outcomes }) {
      for (const outcome of outcomes) if (outcome.kind === 'drop') noteDrop(outcome.reason);
    },
  });
  // The traces of a file close at its end. A pipe may have no end.
  const isPipe = sources.some((source) => source.size === 0);
  const totals = await reading.run(pipeline.dropped, async ({ records, spans, rejected }) => {
    const unread = rejected.map((record) => ({ ...record, stage: 'input' }));
    await Promise.all([pipeline.toSampler(records), assembling.push(spans), store.archive.keepRejected(unread)]);
    if (isPipe) await assembling.tick(false);
  });
  await assembling.tick(true);
  return { ...totals, ...counts, ...(await tally.finish()) };
}
