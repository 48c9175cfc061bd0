// Runs the stages of the topology in this process, joined by function calls.
import { Mutex } from 'async-mutex';
import type { Config } from '../../lib/config/schema.ts';
import { groupBy } from '../../lib/domain/collections.ts';
import { type FlowValue, type Revisit, type SealedPart, traceKeyOf } from '../../lib/domain/flow.ts';
import type { ObservedBatch, Outcome, RejectedRecord, Stage } from '../../lib/domain/stage.ts';
import { attributesOf } from '../../lib/formats/spans/mapping.ts';
import { topicOf } from '../../lib/kafka/topics.ts';
import { RECENT_SPANS_BYTES } from '../../lib/store/archive/archive.ts';
import type { ReadSettings, Sealing } from '../../lib/store/archive/parts.ts';
import type { Store } from '../../lib/store/open.ts';
import { adoptPolicy, configForStore } from '../../lib/store/policy.ts';
import { type AnyTopic, type StageContext, TRACE_STAGES } from '../topology.ts';

/** A record, and where it came from (such as `file:line`) for whoever must report on it. */
interface Tracked<Value = FlowValue> {
  readonly origin: string;
  readonly value: Value;
}

type Inlet = (batch: readonly Tracked[]) => Promise<void>;

export interface BatchReport extends ObservedBatch {
  readonly inputs: readonly Tracked[];
  readonly outcomes: readonly Outcome<FlowValue>[];
}

interface PipelineOptions extends Pick<StageContext, 'live' | 'corpus'> {
  readonly config: Config;
  readonly store: Store;
  /** Called for each batch of each stage, once its rejections are in the archive. */
  observe(report: BatchReport): void | Promise<void>;
  /** Takes what the team should be told about its traces and its config. */
  readonly advise?: ((advice: string) => void) | undefined;
}

export interface Pipeline {
  /** How to read input for this store now. */
  readSettings(): Promise<ReadSettings & { sealing: Sealing }>;
  /** Resolves once each record is stored, dropped or rejected, and each span is in the archive. */
  send(inputs: readonly Tracked<SealedPart | Revisit>[]): Promise<void>;
  /** Passes on the traces whose spans are due, or with `closing` all of them, and resolves once they are stored. */
  tick(closing: boolean): Promise<void>;
}

export async function startPipeline(options: PipelineOptions): Promise<Pipeline> {
  const { config, store, observe, advise: say = () => {}, live } = options;
  const { archive, keys } = store;
  const policy = await adoptPolicy(store, config, say);
  const context: StageContext = {
    ...options,
    say,
    policy: async () => policy,
    configForStore: () => configForStore(store, config),
    // Traces close while their spans are still cached. Only `serve` takes over those that a dead process left open.
    spanBuffer: { adopts: live ? 'any' : 'none', maxOpenBytes: RECENT_SPANS_BYTES / 2 },
  };
  const inlets = new Map<AnyTopic | undefined, Inlet>();
  const ticks: Pipeline['tick'][] = [];

  /** The archive holds the trace by now, so a pointer will do. A record that clashes with that trace is kept whole. */
  function rejectedIn({ stage, inputs, outcomes }: BatchReport): RejectedRecord[] {
    return inputs.flatMap(({ value }, i): RejectedRecord | never[] => {
      const rejection = outcomes[i];
      if (rejection?.kind !== 'reject') return [];
      if (rejection.reason === 'id_clash' && 'sealed' in value)
        return { stage, rejection, payload: archive.open(value) };
      return { stage, rejection, trace_key: traceKeyOf(value), payload: new Uint8Array() };
    });
  }

  /** Batches pass a stage one at a time and in order, so several sent at once keep every stage busy. */
  function connect(stage: Stage<FlowValue, FlowValue>, next: Inlet | undefined): Inlet {
    const [turn, ticking] = [new Mutex(), new Mutex()];
    const emit = async (values: readonly FlowValue[]): Promise<void> =>
      next?.(
        values.map((value) => ({ origin: `${stage.tick ? 'spans of ' : ''}trace key ${traceKeyOf(value)}`, value })),
      );
    const tick = (closing: boolean): Promise<void> => ticking.runExclusive(() => stage.tick?.(emit, closing));
    if (stage.tick) ticks.push(tick);

    async function run(inputs: readonly Tracked[]): Promise<Tracked[]> {
      const started = performance.now();
      const outcomes = await stage.process(
        inputs.map((input) => input.value),
        emit,
      );
      if (outcomes.length !== inputs.length) throw new Error(`The ${stage.name} stage lost count of its records.`);
      const report = { stage: stage.name, inputs, outcomes, seconds: (performance.now() - started) / 1000 };
      await archive.keepRejected(rejectedIn(report));
      await observe(report);
      return inputs.flatMap(({ origin }, i) => {
        const outcome = outcomes[i];
        return outcome?.kind === 'forward' ? [{ origin, value: outcome.value }] : [];
      });
    }

    // Overload slows the sender.
    const makeRoom = (): Promise<void> | undefined => (stage.isCrowded ? tick(false) : undefined);
    // Not an async function, which would keep the batch in memory until the last stage is done.
    return (inputs) =>
      inputs.length === 0
        ? Promise.resolve()
        : turn
            .runExclusive(() => run(inputs))
            .then(next)
            .then(makeRoom);
  }

  for (const { reads, writes, create } of TRACE_STAGES.toReversed()) {
    const inlet = connect((await create(context)) as Stage<FlowValue, FlowValue>, inlets.get(writes));
    for (const topic of reads) inlets.set(topic, inlet);
  }

  return {
    async readSettings() {
      const { drop, mapping } = await policy();
      return { drop, sealing: { keys, mappedAttributes: attributesOf(mapping) } };
    },
    async send(inputs) {
      const byTopic = groupBy(inputs, ({ value }) => topicOf(value));
      await Promise.all([...byTopic].map(([topic, batch]) => inlets.get(topic)?.(batch)));
    },
    async tick(closing) {
      for (const tick of ticks) await tick(closing);
    },
  };
}
