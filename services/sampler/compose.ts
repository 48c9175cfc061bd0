import { type Outline, outlineOf, type SignalFacts } from '../../lib/domain/conversation.ts';
import type { RecordPart } from '../../lib/domain/flow.ts';
import { canonicalJson, compareText } from '../../lib/domain/json.ts';
import { ABSORB, drop, type Outcome } from '../../lib/domain/stage.ts';
import { type Feedback, OUTCOMES, type TraceRecord } from '../../lib/domain/trace.ts';
import { assemble } from '../../lib/formats/assembly/assemble.ts';
import { wholeTrace } from '../../lib/formats/files/record.ts';
import type { Mapping } from '../../lib/formats/spans/mapping.ts';
import { readSpans } from '../../lib/formats/spans/payload.ts';
import { assess } from '../../lib/signals/signals.ts';
import { idClash } from './id-clash.ts';

type Piece =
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
function mergeParts(parts: readonly Piece[]): TraceRecord | undefined {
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

/** What the archive holds of one trace, in order of arrival. */
export interface Parts {
  readonly records: readonly RecordPart[];
  /** Encoded, since one part's texts may be stored in another. */
  readonly spans: readonly Uint8Array[];
  readonly sessionFeedback?: readonly Feedback[];
}

export interface Composed {
  readonly kind: 'trace';
  readonly outline: Outline & { readonly assessment: SignalFacts };
  /** The conversation is the one that was stored earlier, and so is filtered text. */
  readonly isStored: boolean;
  /** Only a candidate needs this. */
  whole(): TraceRecord;
}

export function mapped(given: Outline, mapping: Mapping, read: () => TraceRecord, isStored = false): Composed {
  let trace: TraceRecord | undefined;
  const whole = (): TraceRecord => (trace ??= read());
  const outline = { ...mapping.apply(given), assessment: given.assessment ?? assess(whole()) };
  return { kind: 'trace', outline, isStored, whole: () => ({ ...whole(), ...outline.header }) };
}

/** A record past the limit on a trace's bytes has no payload, and gives its header alone. */
function toPiece(part: RecordPart): Piece {
  if (part.kind !== 'trace') return { kind: 'feedback', feedback: part.feedback };
  const trace = part.payload.length > 0 ? wholeTrace(part.payload) : { ...part.outline.header, messages: [] };
  return { kind: 'trace', trace };
}

const lengthOf = (piece: Piece): number => (piece.kind === 'trace' ? piece.trace.messages.length : -1);

/**
 * One trace from its records, spans and feedback, under today's mapping; or else why there is none.
 * `stored` is what the store holds of a trace that has lost parts from the archive, and stands in for those.
 */
export function compose(
  { records, spans: payloads, sessionFeedback = [] }: Parts,
  mapping: Mapping,
  onNoContent: (setting: string) => void = () => {},
  stored?: Omit<TraceRecord, 'trace_id'>,
): Composed | Outcome<never> {
  const [first] = records;
  if (first?.kind === 'trace' && records.length + payloads.length + sessionFeedback.length === 1 && !stored) {
    const assessment = first.outline.assessment ?? (first.parsed && assess(first.parsed));
    return mapped({ ...first.outline, assessment }, mapping, () => wholeTrace(first.payload));
  }
  const { spans, trace_id: idOfSpans } = readSpans(payloads);
  const assembly = spans.length > 0 ? assemble(idOfSpans, spans, mapping.attributes) : undefined;

  if (assembly?.clash) return idClash('this trace id', 'the root span of another user or agent');
  if (assembly && !stored && !records.some((part) => part.kind === 'trace')) {
    // Scores and log events are not spans, and may come before them.
    if (!assembly.ofModel) return spans.some((span) => span.start > 0 || span.name) ? drop('no_model_spans') : ABSORB;
    if (assembly.contentSetting) onNoContent(assembly.contentSetting);
    if (assembly.contentSetting && !assembly.trace.error) return drop('no_content');
  }
  const pieces = records.map(toPiece);
  for (const feedback of sessionFeedback) pieces.push({ kind: 'feedback', feedback });
  if (assembly) pieces.push({ kind: 'trace', trace: assembly.trace });
  // Raw text is preferred, because today's filter can read all of it.
  const isStored = !!stored && pieces.every((piece) => lengthOf(piece) < stored.messages.length);
  if (stored) {
    const trace_id = first?.trace_id ?? idOfSpans;
    pieces.push({ kind: 'trace', trace: { ...stored, trace_id, messages: isStored ? stored.messages : [] } });
  }
  const merged = mergeParts(pieces);
  if (!merged) return ABSORB;
  return mapped(outlineOf(merged), mapping, () => ({ ...merged, ...assembly?.details(), ...merged }), isStored);
}
