// From a trace's parts, and what the store holds of it already, to its next revision.

import type { SampledTrace, StoredTrace } from '../../lib/domain/flow.ts';
import type { Identity } from '../../lib/domain/identity.ts';
import { ABSORB, forward, type Outcome } from '../../lib/domain/stage.ts';
import { markCut, type TraceRecord } from '../../lib/domain/trace.ts';
import type { Mapping } from '../../lib/formats/spans/mapping.ts';
import { withoutUndefined } from '../../lib/formats/spans/values.ts';
import type { StoredDecision } from '../../lib/store/archive/arrivals.ts';
import type { Advisor } from './advice.ts';
import { clashes, type TracePart } from './clash.ts';
import { type Composed, compose } from './compose.ts';
import { factsOf } from './facts.ts';
import { fitToLimit } from './fit.ts';
import type { Gathered, Parts } from './gather.ts';
import type { SamplingRules } from './rules.ts';

export interface Rules {
  readonly judge: SamplingRules;
  readonly mapping: Mapping;
  readonly advisor: Advisor;
  readonly identity: Identity;
  readonly configuration: number;
}

export interface History {
  /** The trace's row, if it has one. */
  readonly earlier: StoredDecision | undefined;
  /** The whole of that row, where it has to stand in for parts that have left the archive. */
  readonly stored: StoredTrace | undefined;
  /** Whether the rate may fall below the one that the row has. */
  readonly mayDemote: boolean;
}

/** Parts leave the archive when they expire, and a restored store has none. */
export function hasLostParts(earlier: StoredDecision | undefined, { archived }: Pick<Gathered, 'archived'>): boolean {
  return (
    !!earlier && (earlier.parts > archived.length || archived.every((part) => earlier.arrived_at < part.arrived_at))
  );
}

function toRecord(stored: StoredTrace): Omit<TraceRecord, 'trace_id'> {
  if (stored.trace !== '') return JSON.parse(stored.trace);
  return withoutUndefined({
    timestamp: stored.timestamp,
    agent: stored.agent || undefined,
    topic: stored.topic || undefined,
    model: stored.model || undefined,
    prompt_version: stored.prompt_version || undefined,
    outcome: stored.outcome,
    confidence: stored.confidence ?? undefined,
    messages: [],
  });
}

/** An archive can hold another trace's record under this key. The longest conversation decides whose trace it is. */
function ownParts({ records, spans }: Parts): Parts {
  const traces = records.filter((part) => part.kind === 'trace');
  const length = (part: TracePart): number => part.outline.conversation.message_count;
  const [fullest] = traces.length > 1 ? traces.sort((a, b) => length(b) - length(a)) : [];
  return { spans, records: records.filter((part) => !fullest || part.kind !== 'trace' || !clashes(fullest, part)) };
}

function wholeWithinLimit(composed: Composed, { records, spans, partsCut }: Gathered): TraceRecord {
  // One record is within the limit as it came.
  if (records.length === 1 && spans.length === 0 && !composed.isStored) return composed.whole();
  const trace = fitToLimit(composed.whole());
  return partsCut > 0 ? markCut(trace, { parts_left_out: partsCut }) : trace;
}

export function decide(
  gathered: Gathered,
  { judge, mapping, advisor, identity, configuration }: Rules,
  { earlier, stored, mayDemote }: History,
): Outcome<SampledTrace> {
  const { trace_key, archived } = gathered;
  const composed = compose(ownParts(gathered), mapping, advisor, stored && toRecord(stored));
  if (composed.kind !== 'trace') return composed;
  const { header, conversation } = composed.outline;
  advisor.saw(header);

  const incomplete = hasLostParts(earlier, gathered) ? earlier : undefined;
  // Without its raw conversation a trace cannot be drawn again, so it stays in or out at the rate that it was drawn at.
  const isSettled = incomplete && (composed.isStored || conversation.message_count === 0);
  if (isSettled && incomplete.expired) return ABSORB;
  const verdict = judge(header, incomplete?.stratum);
  const keepsRate =
    earlier && (isSettled || (!mayDemote && earlier.inclusion_probability > verdict.inclusion_probability));
  const { sampling_rule, inclusion_probability, sampled } = keepsRate ? earlier : verdict;

  const firstArchived = archived[0]?.arrived_at ?? 0;
  // A new candidate's retention counts from the arrival of its text.
  const isNewCandidate = sampled && (!incomplete?.sampled || incomplete.expired);
  const arrived_at = incomplete && !isNewCandidate ? Math.min(incomplete.arrived_at, firstArchived) : firstArchived;
  const [content_hash = ''] = archived.map((part) => part.content_hash).sort();
  const revision = { configuration, parts: (incomplete?.parts ?? 0) + archived.length, content_hash };
  const keepsCounts = stored && (composed.isStored || stored.message_count > conversation.message_count);
  return forward({
    decision: {
      trace_key,
      user_key: incomplete?.user_key || identity.userKey(header.user_id),
      revision,
      arrived_at,
      stratum: verdict.stratum,
      sampling_rule,
      inclusion_probability,
    },
    facts: factsOf({ header, conversation: keepsCounts ? stored : conversation }, arrived_at),
    user_id: header.user_id ?? '',
    trace: sampled ? wholeWithinLimit(composed, gathered) : null,
    earlier: stored
      ? { identity_keys: stored.identity_keys, hits: composed.isStored ? stored.privacy_hits : [] }
      : null,
  });
}
