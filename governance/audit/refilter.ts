// Filters what is stored again, for traces that the archive no longer holds or when a replay would take too long.

import type { Config } from '../../lib/config/schema.ts';
import type { Revision, StoredTrace } from '../../lib/domain/flow.ts';
import { filterStored } from '../../lib/privacy/filter-sampled.ts';
import { findErased } from '../../lib/store/erasure/tombstones.ts';
import { dropModel } from '../../lib/store/insights/risk-model.ts';
import type { Store } from '../../lib/store/open.ts';
import { revisionSettings } from '../../lib/store/policy.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { activateConfiguration, currentConfiguration } from '../../lib/store/state.ts';
import { forgetEnrichments } from '../../lib/store/traces/enrichment.ts';
import { dropOldRevisions, insertTraces, storedTracePages } from '../../lib/store/traces/traces.ts';

export interface RefilterResult {
  readonly filter_version: string;
  /** Traces that were filtered again, sampled or not. */
  readonly filtered: number;
  /** Candidates from which something more was removed. */
  readonly changed: number;
}

const LOWEST_HASH = '0'.repeat(16);

/**
 * A revision that replaces the stored row, but that a replay of the raw trace under the same configuration replaces in
 * turn.
 */
function nextRevision({ configuration, parts, content_hash }: StoredTrace, newest: number): Revision {
  return newest > configuration
    ? { configuration: newest, parts, content_hash: LOWEST_HASH }
    : { configuration, parts, content_hash };
}

/**
 * Brings every stored trace to the current filter version, or filters those that `only` picks whatever their version.
 * It can only remove more: what has gone does not return.
 */
export async function refilter(
  store: Store,
  config: Config,
  only?: (stored: StoredTrace) => boolean,
): Promise<RefilterResult> {
  const { database, identity } = store;
  const filter = await filterOf(config.privacy, store)();
  await activateConfiguration(database, revisionSettings(identity, config, undefined, filter.version));
  const newest = await currentConfiguration(database);
  const result = { filter_version: filter.version, filtered: 0, changed: 0 };
  for await (const page of storedTracePages(database, { exceptVersion: only ? undefined : filter.version })) {
    const wanted = only ? page.filter(only) : page;
    const erased = await findErased(
      database,
      wanted.map((stored) => stored.trace_key),
    );
    const rows = wanted.filter((stored) => !erased.has(stored.trace_key));
    const again = rows.map((stored) => filterStored(filter, identity, stored, nextRevision(stored, newest)));
    const changed = again.filter(
      ({ candidate }, index) => candidate && candidate.trace.toString() !== rows[index]?.trace,
    );
    await forgetEnrichments(
      database,
      changed.map(({ decision }) => decision.trace_key),
    );
    await insertTraces(database, again);
    result.filtered += again.length;
    result.changed += changed.length;
  }
  if (result.filtered > 0) await dropOldRevisions(database);
  if (result.changed > 0) await dropModel(database);
  return result;
}
