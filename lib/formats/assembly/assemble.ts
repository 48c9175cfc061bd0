import { MAX_ID_LENGTH } from '../../domain/limits.ts';
import { parseTime } from '../../domain/time.ts';
import { markCut, OUTCOMES, type TraceRecord, traceShape } from '../../domain/trace.ts';
import type { Field } from '../dialects/dialect.ts';
import { fieldOf } from '../dialects/index.ts';
import { scoresOf } from '../spans/scores.ts';
import type { Span } from '../spans/span.ts';
import { asLabel, decoded, withoutUndefined } from '../spans/values.ts';
import { conversationOf } from './conversation.ts';
import { errorOf } from './errors.ts';
import { offeredIn } from './exchanges.ts';
import { metadataOf } from './metadata.ts';
import { withoutRepeatedCalls } from './repeated-calls.ts';
import { retrievalsOf } from './retrievals.ts';
import { describeSteps, milliseconds } from './steps.ts';
import { toSteps } from './tree.ts';

export interface Assembly {
  /** What the spans say of the trace. Spans that have nothing to do with a model can still add an error or a score. */
  readonly trace: TraceRecord;
  /** Whether any span has to do with a model. */
  readonly ofModel: boolean;
  /** Set where such spans hold no prompt or answer: the setting that makes their SDK record them. */
  readonly contentSetting: string | undefined;
  /** Tool definitions, retrievals and timings, which only a trace that is kept needs. */
  details(): Partial<TraceRecord>;
}

const toLabel = (value: unknown): string | undefined => asLabel(decoded(value))?.slice(0, MAX_ID_LENGTH);

function firstField(spans: readonly Span[], field: Field): string | undefined {
  for (const span of spans) {
    const value = toLabel(fieldOf(span, field));
    if (value) return value;
  }
  return undefined;
}

export function userOf(spans: readonly Span[]): string | undefined {
  return firstField(spans, 'user') ?? toLabel(fieldOf({ attributes: spans[0]?.resource ?? {} }, 'user'));
}

function serviceOf(spans: readonly Span[]): string | undefined {
  const names = spans.map((span) => toLabel(span.resource['service.name']));
  return names.find((name) => name && !name.startsWith('unknown_service'));
}

/** `goldpan.*` attributes. Of several, the worst outcome and the lowest confidence hold. */
function declared(spans: readonly Span[]): Partial<TraceRecord> {
  const holders = [...spans.map((span) => span.attributes), ...new Set(spans.map((span) => span.resource))];
  const values = (name: string): unknown[] => holders.filter((holder) => name in holder).map((holder) => holder[name]);
  const outcomes = values('goldpan.outcome').map((value) => traceShape.outcome.safeParse(value).data);
  const confidences = values('goldpan.confidence').flatMap(
    (value) => traceShape.confidence.safeParse(value).data ?? [],
  );
  return withoutUndefined({
    outcome: OUTCOMES.find((outcome) => outcomes.includes(outcome)),
    confidence: confidences.sort((a, b) => a - b)[0],
    topic: toLabel(values('goldpan.topic')[0]),
    agent: toLabel(values('goldpan.agent')[0]),
    prompt_version: toLabel(values('goldpan.prompt_version')[0]),
  });
}

const unlessEmpty = <List extends readonly unknown[]>(list: List): List | undefined =>
  list.length > 0 ? list : undefined;

/** One trace from its spans, in any order and with any repeats. `wanted` names attributes to keep as metadata. */
export function assemble(traceId: string, fragments: readonly Span[], wanted: ReadonlySet<string>): Assembly {
  const steps = toSteps(fragments);
  const spans = steps.map((step) => step.span);
  const working = steps.filter(({ kind }) => kind !== undefined && kind !== 'support');
  const calls = working.filter(({ kind }) => kind === 'model');
  const leading = steps.flatMap(({ kind, delegated, span }) => (kind === 'tool' || delegated ? [] : [span]));
  const { distinct, unread } = withoutRepeatedCalls(steps);
  const messages = working.length > 0 ? conversationOf(distinct) : [];
  const start = spans.find((span) => span.start > 0)?.start ?? 0;
  const end = spans.reduce((last, span) => Math.max(last, span.end), 0);
  const time = parseTime(Math.floor(start / 1000));
  // An error passes up through the spans around it, so the first to end is nearest its cause.
  const failures = spans.filter((span) => span.failed).sort((a, b) => a.end - b.end);
  const metadata = metadataOf(spans, wanted);

  const trace = withoutUndefined({
    trace_id: traceId,
    timestamp: time === undefined ? undefined : new Date(time).toISOString(),
    agent:
      toLabel(metadata.agent) ??
      firstField(leading, 'agent') ??
      serviceOf([...working.map((step) => step.span), ...spans]),
    session_id: firstField(spans, 'session') ?? toLabel(metadata.session_id ?? metadata.thread_id),
    user_id: userOf(spans) ?? toLabel(metadata.user_id),
    model: firstField(
      [...calls, ...working].map((step) => step.span),
      'model',
    ),
    prompt_version: firstField(spans, 'promptVersion') ?? toLabel(metadata.prompt_version),
    ...declared(spans),
    error: failures.map(errorOf).find(Boolean) as TraceRecord['error'],
    messages,
    feedback: unlessEmpty(spans.flatMap(scoresOf)),
    duration_ms: start > 0 && end >= start ? milliseconds(end - start) : undefined,
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
  });
  const hasWords = messages.some(({ role, content }) => role !== 'tool' && content);
  return {
    trace: unread > 0 ? markCut(trace, { calls_left_out: unread }) : trace,
    ofModel: working.length > 0,
    contentSetting: hasWords ? undefined : (calls[0] ?? working[0])?.dialect?.contentSetting,
    details: () =>
      withoutUndefined({
        tools: unlessEmpty(offeredIn(distinct)),
        retrievals: unlessEmpty(retrievalsOf(steps, messages)),
        steps: unlessEmpty(describeSteps(steps, messages, start)),
      }),
  };
}
