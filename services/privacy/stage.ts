import type { FilteredTrace, SampledTrace } from '../../lib/domain/flow.ts';
import type { Stage } from '../../lib/domain/stage.ts';
import type { Store } from '../../lib/store/open.ts';
import type { CurrentPolicy } from '../../lib/store/policy.ts';
import { filterUnder, flagsOf } from '../../lib/store/privacy/filter.ts';
import { filterBatch } from './filter-batch.ts';
import { createFilterThreads, THREADS } from './threads.ts';

// A thread takes a few tenths of a second to start and warm up, which a small job never earns back.
const LARGE_BATCH = 600;
const SLOW_BATCH_MS = 50;

export function createPrivacyStage(policy: CurrentPolicy, store: Store): Stage<SampledTrace, FilteredTrace> {
  const { identity, pseudonym } = store.keys;
  const currentFlags = flagsOf(store);
  const filterFor = filterUnder(pseudonym);
  const onThreads = createFilterThreads({ keys: { identity, pseudonym } });
  let lastBatchMs = 0;
  return {
    name: 'privacy',
    async process(batch) {
      const [{ privacy: config }, flags] = await Promise.all([policy(), currentFlags()]);
      const isBusy = THREADS > 0 && (batch.length >= LARGE_BATCH || lastBatchMs > SLOW_BATCH_MS);
      const started = performance.now();
      const outcomes = isBusy
        ? await onThreads({ config, flags, batch })
        : filterBatch(filterFor(config, flags), store.identity, batch);
      lastBatchMs = performance.now() - started;
      return outcomes;
    },
  };
}
