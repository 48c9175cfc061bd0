import type { FilteredTrace, SampledTrace } from '../../lib/domain/flow.ts';
import type { Identity } from '../../lib/domain/identity.ts';
import { forward, type Outcome, reject } from '../../lib/domain/stage.ts';
import { filterSampled } from '../../lib/privacy/filter-sampled.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';

/** The filter fails closed. An error's message could quote the text, so only its name is kept. */
export function filterBatch(
  filter: PrivacyFilter,
  identity: Identity,
  batch: readonly SampledTrace[],
): Outcome<FilteredTrace>[] {
  return batch.map((sampled) => {
    try {
      return forward(filterSampled(filter, identity, sampled));
    } catch (error) {
      const name = error instanceof Error ? error.name : 'error';
      return reject('filter_failed', `the privacy filter could not finish (${name})`);
    }
  });
}
