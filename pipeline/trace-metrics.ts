// What each stage did, read from the traces that it forwarded. Stages themselves know nothing of metrics.

import type { FilteredTrace, SampledTrace } from '../lib/domain/flow.ts';
import { STRATA } from '../lib/domain/trace.ts';
import type { Metrics } from '../lib/observability/metrics.ts';
import { fieldLabel } from '../lib/privacy/fields.ts';

export type Watcher<Trace> = (trace: Trace) => void;

export function watchSampler(metrics: Metrics): Watcher<SampledTrace> {
  const byStratum = (name: string, help: string) => {
    const counter = metrics.counter(`sampler_${name}_total`, help, ['stratum']);
    for (const stratum of STRATA) counter.inc({ stratum }, 0);
    return counter;
  };
  const seen = byStratum('seen', 'Traces that the sampler decided on.');
  const kept = byStratum('kept', 'Traces that the sampler kept.');
  const intended = byStratum('intended', 'Traces that the rules should keep: the sum of inclusion probabilities.');
  return ({ decision: { stratum, inclusion_probability }, trace }) => {
    seen.inc({ stratum });
    intended.inc({ stratum }, inclusion_probability);
    if (trace) kept.inc({ stratum });
  };
}

export function watchPrivacy(metrics: Metrics): Watcher<FilteredTrace> {
  const hits = metrics.counter('privacy_hits_total', 'Values that the filter replaced.', ['field', 'category']);
  const scanned = metrics.counter('privacy_scanned_total', 'Values that the filter scanned.', ['field']);
  return ({ candidate }) => {
    if (!candidate) return;
    for (const { field, category, count } of candidate.hits) hits.inc({ field: fieldLabel(field), category }, count);
    for (const [field, count] of Object.entries(candidate.scanned)) scanned.inc({ field: fieldLabel(field) }, count);
  };
}

const CLUSTERS_REMEMBERED = 50_000;

/** Dedup names a cluster and leaves the counting to the view, so this counts among the clusters that it saw lately. */
export function watchDedup(metrics: Metrics): Watcher<FilteredTrace> {
  const checked = metrics.counter('dedup_checked_total', 'Candidates that dedup gave a cluster.');
  const duplicates = metrics.counter('dedup_duplicates_total', 'Candidates whose cluster and stratum had another.');
  let recent = new Map<string, string>();
  let older = recent;
  return ({ cluster_id, decision: { stratum, trace_key } }) => {
    if (cluster_id === '') return;
    const group = cluster_id + stratum;
    const first = recent.get(group) ?? older.get(group) ?? trace_key;
    if (recent.size >= CLUSTERS_REMEMBERED) [older, recent] = [recent, new Map()];
    recent.set(group, first);
    checked.inc();
    if (first !== trace_key) duplicates.inc();
  };
}

export function watchContamination(metrics: Metrics): Watcher<FilteredTrace> {
  const checked = metrics.counter('contamination_checked_total', 'Candidates checked against the corpus.');
  const marked = metrics.counter('contamination_marked_total', 'Candidates found in the corpus.');
  return ({ contamination }) => {
    if (contamination) checked.inc();
    if (contamination?.sources.length) marked.inc();
  };
}

export function watchSink(metrics: Metrics): Watcher<FilteredTrace> {
  const stored = metrics.counter('sink_stored_total', 'Revisions stored, as a candidate or as facts alone.', ['as']);
  const latency = metrics.seconds('latency_seconds', 'Time from the archive to the store, for traces of one part.');
  return ({ candidate, decision }) => {
    stored.inc({ as: candidate ? 'candidate' : 'facts' });
    // A trace with several parts has waited for its feedback, which says nothing of the pipeline.
    if (decision.revision.parts === 1) latency.observe(Math.max(0, Date.now() / 1e3 - decision.arrived_at / 1e6));
  };
}
