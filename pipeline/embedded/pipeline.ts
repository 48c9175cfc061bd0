import type { Config } from '../../lib/config/schema.ts';
import type { FilteredTrace, SampledTrace, SamplerInput } from '../../lib/domain/flow.ts';
import type { RejectedRecord } from '../../lib/domain/stage.ts';
import type { Corpus } from '../../lib/similarity/corpus.ts';
import type { Store } from '../../lib/store/open.ts';
import { adoptPolicy, type CurrentPolicy } from '../../lib/store/policy.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { activateConfiguration } from '../../lib/store/state.ts';
import { createContaminationChecker } from '../../services/contamination/stage.ts';
import { createDedup } from '../../services/dedup/stage.ts';
import { createPrivacyStage } from '../../services/privacy/stage.ts';
import { revisionSettings } from '../../services/sampler/settings.ts';
import { createSampler } from '../../services/sampler/stage.ts';
import { createSink } from '../../services/sink/stage.ts';
import { withDropList } from '../with-drop-list.ts';
import { type BatchReport, connect, type Inlet } from './connect.ts';

export type PipelineReport = BatchReport<SamplerInput | SampledTrace | FilteredTrace, SampledTrace | FilteredTrace>;

interface PipelineOptions {
  readonly config: Config;
  readonly store: Store;
  corpus(): Promise<Corpus | undefined>;
  /** Called for each batch of each stage, once its rejections are in the archive. */
  observe(report: PipelineReport): void | Promise<void>;
  /** Takes what the team should be told about its traces. */
  readonly advise?: (advice: string) => void;
}

export interface Pipeline {
  /** Records and spans must have passed `dropped`, the drop list that the store had at the start. */
  readonly toSampler: Inlet<SamplerInput>;
  readonly dropped: string[];
  readonly policy: CurrentPolicy;
}

/** Every stage from the sampler to the sink, in this process. */
export async function startPipeline({
  config,
  store,
  corpus,
  observe,
  advise = () => {},
}: PipelineOptions): Promise<Pipeline> {
  const { archive, database, identity } = store;
  const policy = await adoptPolicy(store, config, advise);
  const atStart = await policy();
  const filter = await filterOf(atStart.privacy, store)();
  const blind = (text: string): string => filter.blind(text);
  await activateConfiguration(database, revisionSettings(atStart, config.successRate, filter.version));

  function traceKeyOf(value: SamplerInput | SampledTrace | FilteredTrace): string {
    if ('decision' in value) return value.decision.trace_key;
    return value.kind === 'revisit' ? value.trace_key : identity.traceKey(value.trace_id);
  }

  // The sampler has archived the trace by now, so a pointer to it is all that a rejection needs.
  // A record that clashes with that trace is no part of it, and is kept whole.
  async function report(batch: PipelineReport): Promise<void> {
    const rejected = batch.inputs.flatMap(({ value }, i): RejectedRecord | never[] => {
      const rejection = batch.outcomes[i];
      if (rejection?.kind !== 'reject') return [];
      if (rejection.reason === 'id_clash' && 'payload' in value)
        return { stage: batch.stage, rejection, payload: value.payload };
      return { stage: batch.stage, rejection, trace_key: traceKeyOf(value), payload: new Uint8Array() };
    });
    await archive.keepRejected(rejected);
    await observe(batch);
  }

  const sink = connect(createSink(database), report);
  const contamination = connect(createContaminationChecker({ corpus }), report, sink);
  const dedup = connect(createDedup({ database, blind }), report, contamination);
  const privacy = connect(createPrivacyStage(policy, store), report, dedup);
  const sampler = withDropList(createSampler(config, store, policy, advise), policy, atStart.drop);
  return { toSampler: connect(sampler, report, privacy), dropped: atStart.drop, policy };
}
