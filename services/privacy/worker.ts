import { workerData } from 'piscina';
import type { FilteredTrace, SampledTrace } from '../../lib/domain/flow.ts';
import { createIdentity } from '../../lib/domain/identity.ts';
import type { Outcome } from '../../lib/domain/stage.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import type { KeyName } from '../../lib/store/keys.ts';
import { type Flags, filterUnder } from '../../lib/store/privacy/filter.ts';
import { filterBatch } from './filter-batch.ts';

export interface WorkerSetup {
  readonly keys: Record<Exclude<KeyName, 'archive'>, Uint8Array>;
}

export interface Task {
  readonly config: PrivacyConfig;
  readonly flags: Flags;
  readonly batch: readonly SampledTrace[];
}

const { keys } = workerData as WorkerSetup;
const identity = createIdentity(Buffer.from(keys.identity));
const filterFor = filterUnder(Buffer.from(keys.pseudonym));

export default function run({ config, flags, batch }: Task): Outcome<FilteredTrace>[] {
  return filterBatch(filterFor(config, flags), identity, batch);
}
