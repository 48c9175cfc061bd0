import { type Outline, outlineOf } from '../../lib/domain/conversation.ts';
import type { RecordPart } from '../../lib/domain/flow.ts';
import { ABSORB, drop, type Outcome } from '../../lib/domain/stage.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { assemble } from '../../lib/formats/assembly/assemble.ts';
import { wholeTrace } from '../../lib/formats/files/record.ts';
import type { Mapping } from '../../lib/formats/spans/mapping.ts';
import { readSpans } from '../../lib/formats/spans/payload.ts';
import type { Advisor } from './advice.ts';
import type { Parts } from './gather.ts';
import { mergeParts, type Piece } from './merge.ts';

export interface Composed {
  readonly kind: 'trace';
  readonly outline: Outline;
  /** The conversation is the one that was stored earlier, and so is filtered text. */
  readonly isStored: boolean;
  /** Only a candidate needs this. */
  whole(): TraceRecord;
}

function mapped(given: Outline, mapping: Mapping, whole: () => TraceRecord, isStored = false): Composed {
  const outline = mapping.apply(given);
  return { kind: 'trace', outline, isStored, whole: () => ({ ...whole(), ...outline.header }) };
}

/** A record past the limit on a trace's bytes has no payload, and gives its header alone. */
function toPiece(part: RecordPart): Piece {
  if (part.kind === 'feedback') return part;
  const trace = part.payload.length > 0 ? wholeTrace(part.payload) : { ...part.outline.header, messages: [] };
  return { kind: 'trace', trace };
}

const lengthOf = (piece: Piece): number => (piece.kind === 'trace' ? piece.trace.messages.length : -1);

/**
 * One trace from its records, spans and feedback, under today's mapping; or else why there is none.
 * `stored` is what the store holds of a trace that has lost parts from the archive, and stands in for those.
 */
export function compose(
  { records, spans: payloads }: Parts,
  mapping: Mapping,
  advisor: Advisor,
  stored?: Omit<TraceRecord, 'trace_id'>,
): Composed | Outcome<never> {
  const [first] = records;
  if (first?.kind === 'trace' && records.length + payloads.length === 1 && !stored) {
    return mapped(first.outline, mapping, () => wholeTrace(first.payload));
  }
  const { spans, trace_id: idOfSpans } = readSpans(payloads);
  const assembly = spans.length > 0 ? assemble(idOfSpans, spans, mapping.attributes) : undefined;

  if (assembly && !stored && !records.some((part) => part.kind === 'trace')) {
    // Scores and log events are not spans, and may come before them.
    if (!assembly.ofModel) return spans.some((span) => span.start > 0 || span.name) ? drop('no_model_spans') : ABSORB;
    if (assembly.contentSetting) advisor.noContent(assembly.contentSetting);
    if (assembly.contentSetting && !assembly.trace.error) return drop('no_content');
  }
  const pieces = records.map(toPiece);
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
