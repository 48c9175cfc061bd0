import type { RecordPart, SpansPart } from '../../domain/flow.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import type { RejectedRecord } from '../../domain/stage.ts';
import type { DropList } from './drop-list.ts';
import { readFrames } from './framer.ts';
import { toParts } from './parts.ts';
import type { Source } from './sources.ts';

/** Large enough that the fixed cost of an insert vanishes, and small enough to hold several in flight. */
const BATCH_RECORDS = 6000;
const BATCH_BYTES = 32 * MEGABYTE;

/** A slow producer on a pipe still sees its records stored. */
const BATCH_WAIT_MS = 1000;

export interface InputBatch {
  /** `origin` is `file:line`. */
  readonly records: { readonly origin: string; readonly value: RecordPart }[];
  readonly spans: { readonly origin: string; readonly value: SpansPart }[];
  readonly rejected: (Omit<RejectedRecord, 'stage'> & { readonly origin: string })[];
  bytes: number;
}

const emptyBatch = (): InputBatch => ({ records: [], spans: [], rejected: [], bytes: 0 });
const countOf = (batch: InputBatch): number => batch.records.length + batch.spans.length + batch.rejected.length;

async function* counted(source: Source, onBytes: (count: number) => void): AsyncGenerator<Buffer> {
  for await (const chunk of source.open() as AsyncIterable<Buffer>) {
    onBytes(chunk.length);
    yield chunk;
  }
}

async function isStalled(next: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const waited = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, BATCH_WAIT_MS, true);
  });
  return Promise.race([next.then(() => false), waited]).finally(() => clearTimeout(timer));
}

export async function* readBatches(
  sources: readonly Source[],
  dropList: DropList,
  onBytes: (count: number) => void,
): AsyncGenerator<InputBatch> {
  let batch = emptyBatch();
  const take = (): InputBatch => {
    const full = batch;
    batch = emptyBatch();
    return full;
  };
  for (const source of sources) {
    const chunks = readFrames(counted(source, onBytes));
    while (true) {
      const next = chunks.next();
      if (countOf(batch) > 0 && (await isStalled(next))) yield take();
      const chunk = await next;
      if (chunk.done) break;
      for (const { line, bytes, digest, result } of chunk.value) {
        // Two records near the limit would make a batch of twice the size.
        if (countOf(batch) > 0 && batch.bytes + bytes.length > BATCH_BYTES) yield take();
        const origin = `${source.name}:${line}`;
        let size = 0;
        for (const value of result.kind === 'json' ? toParts(result.value, bytes, dropList) : [result]) {
          if (value.kind === 'reject')
            batch.rejected.push({
              origin,
              payload: dropList.fromPayload(bytes),
              original: digest ?? bytes,
              rejection: value,
            });
          else if (value.kind === 'spans') batch.spans.push({ origin, value });
          else batch.records.push({ origin, value });
          if (value.kind !== 'reject') size += value.payload.length;
        }
        // Each trace gets a copy of the resource that it shared with others, so the parts can outgrow their line.
        batch.bytes += Math.max(size, bytes.length);
        if (countOf(batch) >= BATCH_RECORDS) yield take();
      }
    }
  }
  if (countOf(batch) > 0) yield batch;
}
