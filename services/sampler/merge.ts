import { canonicalJson, compareText } from '../../lib/domain/json.ts';
import { type Feedback, OUTCOMES, type TraceRecord } from '../../lib/domain/trace.ts';

export type Piece =
  { readonly kind: 'trace'; readonly trace: TraceRecord } | { readonly kind: 'feedback'; readonly feedback: Feedback };

/** The longest conversation first. Content breaks a tie, so that order of arrival never does. */
function fullestFirst(traces: readonly TraceRecord[]): TraceRecord[] {
  if (traces.length < 2) return [...traces];
  return traces
    .map((trace) => ({ trace, text: canonicalJson(trace) }))
    .sort(
      (a, b) =>
        b.trace.messages.length - a.trace.messages.length ||
        b.text.length - a.text.length ||
        compareText(a.text, b.text),
    )
    .map(({ trace }) => trace);
}

function withFeedback(own: readonly Feedback[], others: readonly Feedback[]): Feedback[] {
  const added = new Map(others.map((feedback) => [canonicalJson(feedback), feedback]));
  for (const feedback of own) added.delete(canonicalJson(feedback));
  return [...own, ...[...added].sort(([a], [b]) => compareText(a, b)).map(([, feedback]) => feedback)];
}

/**
 * One trace from all its parts, in any order and with any repeats; nothing until the trace itself has come.
 * The fullest record gives the content. Every record can add a field that it lacks, and the worst signal holds.
 */
export function mergeParts(parts: readonly Piece[]): TraceRecord | undefined {
  const traces = fullestFirst(parts.flatMap((part) => (part.kind === 'trace' ? [part.trace] : [])));
  const [fullest] = traces;
  if (!fullest || parts.length === 1) return fullest;

  const merged: TraceRecord = { ...fullest };
  for (const trace of traces) {
    const lacking = Object.entries(trace).filter(([name]) => merged[name as keyof TraceRecord] === undefined);
    Object.assign(merged, Object.fromEntries(lacking));
    if (trace.metadata) merged.metadata = { ...merged.metadata, ...trace.metadata, ...merged.metadata };
    if (trace.confidence !== undefined) merged.confidence = Math.min(merged.confidence ?? 1, trace.confidence);
  }
  const outcome = OUTCOMES.find((name) => traces.some((trace) => trace.outcome === name));
  if (outcome) merged.outcome = outcome;
  const feedback = withFeedback(
    fullest.feedback ?? [],
    parts.flatMap((part) => (part.kind === 'feedback' ? [part.feedback] : (part.trace.feedback ?? []))),
  );
  if (feedback.length > 0) merged.feedback = feedback;
  return merged;
}
