import { boundedGroups, groupBy } from '../../lib/domain/collections.ts';
import type { RecordPart } from '../../lib/domain/flow.ts';
import { MAX_RECORD_BYTES } from '../../lib/domain/limits.ts';
import { readRecord } from '../../lib/formats/files/record.ts';
import { LONG_TEXT_BYTES, longTextsOf } from '../../lib/formats/spans/long-texts.ts';
import { readSpans, toSpansParts } from '../../lib/formats/spans/payload.ts';
import { scoresOf } from '../../lib/formats/spans/scores.ts';
import type { Attributes, Span } from '../../lib/formats/spans/span.ts';
import { sumOf } from '../../lib/statistics/sum.ts';
import { type Archive, partId } from '../../lib/store/archive/archive.ts';
import type { ArchivedPart } from '../../lib/store/archive/rows.ts';

/** What the archive holds of one trace, in order of arrival. */
export interface Parts {
  readonly records: readonly RecordPart[];
  /** Encoded, since one part's texts may stand in another. */
  readonly spans: readonly Uint8Array[];
}

export interface Gathered extends Parts {
  readonly trace_key: string;
  readonly archived: ArchivedPart[];
  /** How many of those were past the limit, and read without their content. */
  readonly partsCut: number;
}

/** Of a trace's parts, this much is read whole. Of the rest, only what decides its stratum. */
const MAX_BYTES_OF_TRACE = 4 * MAX_RECORD_BYTES;

const IN_MEMORY = { bytes: MAX_RECORD_BYTES, items: Number.POSITIVE_INFINITY };
const NO_BYTES = new Uint8Array();

const sizeOf = (parts: readonly ArchivedPart[]): number => sumOf(parts, (part) => part.size);

const holdsSpans = ({ kind }: ArchivedPart): boolean => kind === 'spans' || kind === 'scores';

export function readArchivedRecord(payload: Uint8Array): RecordPart {
  const record = readRecord(payload);
  if (record.kind === 'reject') throw new Error(`An archived record no longer reads: ${record.detail}`);
  return record;
}

/** The largest record is the fullest, and a span's text may stand in an earlier part, so those are read first. */
function pastTheLimit(archived: readonly ArchivedPart[]): ArchivedPart[] {
  const records = archived.filter((part) => !holdsSpans(part)).sort((a, b) => b.size - a.size);
  let bytes = 0;
  return [...records.slice(0, 1), ...archived.filter(holdsSpans), ...records.slice(1)].filter((part) => {
    bytes += part.size;
    return bytes > MAX_BYTES_OF_TRACE;
  });
}

function shortAttributes(attributes: Attributes): Attributes {
  const names = Object.keys(attributes).filter(
    (name) => !longTextsOf(attributes)?.has(name) && String(attributes[name]).length < LONG_TEXT_BYTES,
  );
  return Object.fromEntries(names.map((name) => [name, attributes[name] ?? '']));
}

const bearsOnStratum = (span: Span): boolean =>
  span.root || span.failed || scoresOf(span).length > 0 || Object.keys(span.attributes).join().includes('goldpan.');

function spansWithoutContent(payload: Uint8Array): Uint8Array[] {
  const spans = readSpans([payload]).spans.filter(bearsOnStratum);
  const short = spans.map((span) => ({ ...span, attributes: shortAttributes(span.attributes) }));
  return Array.from(toSpansParts(short), (part) => part.payload);
}

/** Everything that the archive holds under these keys, a bounded amount at a time. Parts `inHand` are not read back. */
export async function* gather(
  archive: Archive,
  traceKeys: readonly string[],
  inHand: ReadonlyMap<string, RecordPart>,
): AsyncGenerator<Gathered[]> {
  const listed = (await archive.partsOf(traceKeys)).sort((a, b) => a.arrived_at - b.arrived_at);
  const traces = groupBy(listed, (part) => part.trace_key);

  for (const group of boundedGroups(traces, ([, archived]) => sizeOf(archived), IN_MEMORY)) {
    const parts = group.flatMap(([, archived]) => archived);
    const isLarge = sizeOf(parts) > MAX_BYTES_OF_TRACE;
    const cut = new Set(isLarge ? group.flatMap(([, archived]) => pastTheLimit(archived)) : []);
    const records = new Map<ArchivedPart, RecordPart>();
    const spans = new Map<ArchivedPart, Uint8Array[]>();
    for await (const { part, payload } of archive.load(parts.filter((part) => !inHand.has(partId(part))))) {
      if (holdsSpans(part)) spans.set(part, cut.has(part) ? spansWithoutContent(payload) : [payload]);
      else records.set(part, { ...readArchivedRecord(payload), ...(cut.has(part) && { payload: NO_BYTES }) });
    }
    yield group.map(([trace_key, archived]) => ({
      trace_key,
      archived,
      partsCut: archived.filter((part) => cut.has(part)).length,
      records: archived.flatMap((part) => records.get(part) ?? inHand.get(partId(part)) ?? []),
      spans: archived.flatMap((part) => spans.get(part) ?? []),
    }));
  }
}
