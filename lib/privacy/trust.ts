import type { FilteredTrace } from '../domain/flow.ts';

export type Unbranded = Pick<FilteredTrace, Extract<keyof FilteredTrace, string>>;

/**
 * For records read from a topic after the filter, and for nothing else. Only Goldpan's own services write to those
 * topics, and they write only what the filter made.
 */
export function trustFilteredTopic(record: Unbranded): FilteredTrace {
  return record as FilteredTrace;
}
