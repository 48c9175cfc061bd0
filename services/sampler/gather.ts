// Finds all that the archive holds of each trace. The parts stay sealed until a worker decides on them.
import { boundedGroups, groupBy, sumOf } from '../../lib/domain/collections.ts';
import { holdsSpans, type PartKind, type RecordPart, type SealedPart } from '../../lib/domain/flow.ts';
import { MAX_RECORD_BYTES } from '../../lib/domain/limits.ts';
import type { Attributes, Span } from '../../lib/domain/span.ts';
import { readRecord } from '../../lib/formats/files/record.ts';
import { LONG_TEXT_BYTES, longTextsOf } from '../../lib/formats/spans/long-texts.ts';
import { readSpans, toSpansParts } from '../../lib/formats/spans/payload.ts';
import { scoresOf } from '../../lib/formats/spans/scores.ts';
import { type Archive, partId } from '../../lib/store/archive/archive.ts';
import type { ArchivedPart } from '../../lib/store/archive/rows.ts';
import { createSealer, unseal } from '../../lib/store/archive/seal.ts';
import { defineTask } from '../../lib/workers/pool.ts';

export interface HeldPart {
  readonly kind: PartKind;
  /** Empty where only the outline is left, past the limit on a trace's bytes. */
  readonly sealed: Uint8Array;
  /** As in `SealedPart`. Empty for a part that was read back from the archive. */
  readonly outline: string;
  /** It came in the batch at hand. */
  readonly isNew: boolean;
}

export interface Gathered {
  readonly trace_key: string;
  /** In order of arrival, as are the parts. */
  readonly archived: ArchivedPart[];
  readonly parts: HeldPart[];
  /** How many parts were past the limit, and so lack their content. */
  readonly partsCut: number;
}

/** Of a trace's parts, this much is read whole. Of the rest, only what decides its stratum. */
const MAX_BYTES_OF_TRACE = 4 * MAX_RECORD_BYTES;

const IN_MEMORY = { bytes: MAX_RECORD_BYTES, items: Number.POSITIVE_INFINITY };
const NO_BYTES = new Uint8Array();

export const sizeOf = (parts: readonly ArchivedPart[]): number => sumOf(parts, (part) => part.size);

/** A record with an outline is unsealed only if its payload is read. */
export function openRecord(key: Buffer, traceKey: string, part: Pick<HeldPart, 'sealed' | 'outline'>): RecordPart {
  const open = (): Uint8Array => (part.sealed.length > 0 ? unseal(key, traceKey, part.sealed) : NO_BYTES);
  if (part.outline === '') {
    const record = readRecord(open());
    if (record.kind === 'reject') throw new Error(`An archived record no longer reads: ${record.detail}`);
    return record;
  }
  const outline = JSON.parse(part.outline);
  let payload: Uint8Array | undefined;
  return {
    kind: 'trace',
    trace_id: outline.header.trace_id,
    outline,
    get payload() {
      payload ??= open();
      return payload;
    },
  };
}

/** The largest record is the fullest, and a span's text may be stored in an earlier part, so those are read first. */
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

function withoutContent({ key, traceKey, part }: { key: Buffer; traceKey: string; part: HeldPart }): HeldPart[] {
  if (!holdsSpans(part)) {
    const record = openRecord(key, traceKey, part);
    return [record.kind === 'trace' ? { ...part, sealed: NO_BYTES, outline: JSON.stringify(record.outline) } : part];
  }
  const spans = readSpans([unseal(key, traceKey, part.sealed)]).spans.filter(bearsOnStratum);
  const short = spans.map((span) => ({ ...span, attributes: shortAttributes(span.attributes) }));
  const seal = createSealer(key);
  return Array.from(toSpansParts(short), ({ payload }) => ({ ...part, sealed: seal(traceKey, payload), outline: '' }));
}

const cutOnWorker = defineTask(import.meta.url, withoutContent);

/** A bounded amount at a time. Parts `inHand` are not read back. */
export async function* gather(
  { archive, key }: { archive: Archive; key: Buffer },
  traceKeys: readonly string[],
  inHand: ReadonlyMap<string, SealedPart>,
): AsyncGenerator<Gathered[]> {
  const listed = (await archive.partsOf(traceKeys)).sort((a, b) => a.arrived_at - b.arrived_at);
  const traces = groupBy(listed, (part) => part.trace_key);

  for (const group of boundedGroups(traces, ([, archived]) => sizeOf(archived), IN_MEMORY)) {
    const all = group.flatMap(([, archived]) => archived);
    const cut = new Set(
      sizeOf(all) > MAX_BYTES_OF_TRACE ? group.flatMap(([, archived]) => pastTheLimit(archived)) : [],
    );
    const loaded = new Map<ArchivedPart, HeldPart[]>();
    for await (const { part, sealed, outline } of archive.loadSealed(all.filter((one) => !inHand.has(partId(one))))) {
      const held = { kind: part.kind, sealed, outline, isNew: false };
      loaded.set(
        part,
        cut.has(part) ? await cutOnWorker({ key, traceKey: part.trace_key, part: held }, part.size) : [held],
      );
    }
    function held(part: ArchivedPart): HeldPart[] {
      const own = inHand.get(partId(part));
      return own
        ? [{ kind: own.kind, sealed: own.sealed, outline: own.outline, isNew: true }]
        : (loaded.get(part) ?? []);
    }
    yield group.map(([trace_key, archived]) => ({
      trace_key,
      archived,
      parts: archived.flatMap(held),
      partsCut: archived.filter((part) => cut.has(part)).length,
    }));
  }
}
