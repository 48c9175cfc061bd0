import { workerData } from 'piscina';
import type { PrivacyConfig } from '../../lib/config/privacy.ts';
import { createIdentity } from '../../lib/keys/identity.ts';
import type { KeyName } from '../../lib/keys/keys.ts';
import type { FilteredTrace, SampledTrace } from '../../lib/model/flow.ts';
import { type Flags, filterUnder } from '../../lib/privacy/store-filter.ts';
import type { Outcome } from '../../lib/runtime/stage.ts';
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
