import { Semaphore } from 'async-mutex';
import { pMapIterable } from 'p-map';
import { MEGABYTE } from '../lib/domain/limits.ts';
import type { Rejection } from '../lib/domain/stage.ts';
import { type InputBatch, readBatches } from '../lib/formats/files/batches.ts';
import { createDropList } from '../lib/formats/files/drop-list.ts';
import type { Source } from '../lib/formats/files/sources.ts';
import { sumOf } from '../lib/statistics/sum.ts';
import { showProgress } from './progress.ts';
import { count, printable } from './text.ts';

/** Enough to keep the reader, the sampler and the later stages busy at once. It also bounds memory. */
const BATCHES_IN_FLIGHT = 3;
/** Each stage takes many times the size of the record that it works on, so a batch with a larger one goes alone. */
const LARGE_RECORD_BYTES = 8 * MEGABYTE;
const REJECTIONS_SHOWN = 1000;

/** Reads files with a progress bar, and reports each record that is rejected. */
export interface Reading {
  /** For a record that was read, and rejected later. */
  noteRejection(origin: string, rejection: Rejection): void;
  note(text: string): void;
  /** `drop` names the fields to remove from each record. */
  run(
    drop: readonly string[],
    process: (batch: InputBatch) => Promise<unknown>,
  ): Promise<{ read: number; rejected: number }>;
}

const IDS_REMEMBERED = 100_000;

/** The spans of one trace count as one record, however many lines they fill, unless those lie very far apart. */
function countingTraces(): (batch: InputBatch) => number {
  let recent = new Set<string>();
  let older = recent;
  return ({ spans }) => {
    if (recent.size > IDS_REMEMBERED) [older, recent] = [recent, new Set()];
    const ids = new Set(spans.map(({ value }) => value.trace_id));
    const unseen = [...ids].filter((id) => !recent.has(id) && !older.has(id));
    for (const id of ids) recent.add(id);
    return unseen.length;
  };
}

export function startReading(sources: readonly Source[]): Reading {
  const newTraces = countingTraces();
  const counts = { read: 0, rejected: 0 };
  const progress = showProgress(sumOf(sources, (source) => source.size));

  function noteRejection(origin: string, { detail }: Rejection): void {
    if (++counts.rejected <= REJECTIONS_SHOWN) progress.note(printable(`${origin}: ${detail}`));
    else if (counts.rejected === REJECTIONS_SHOWN + 1)
      progress.note('Further rejected records are counted, not listed.');
  }

  return {
    noteRejection,
    note: (text) => progress.note(text),
    async run(drop, process) {
      const room = new Semaphore(BATCHES_IN_FLIGHT);
      function countAndProcess(batch: InputBatch): Promise<unknown> {
        counts.read += batch.records.length + newTraces(batch) + batch.rejected.length;
        for (const { origin, rejection } of batch.rejected) noteRejection(origin, rejection);
        const goesAlone = batch.records.some(({ value }) => value.payload.length > LARGE_RECORD_BYTES);
        return room.runExclusive(() => process(batch), goesAlone ? BATCHES_IN_FLIGHT : 1);
      }
      let bytesRead = 0;
      try {
        const batches = readBatches(sources, createDropList(drop), (bytes) => {
          bytesRead += bytes;
        });
        for await (const _ of pMapIterable(batches, countAndProcess, { concurrency: BATCHES_IN_FLIGHT })) {
          progress.update(bytesRead, `${count(counts.read, 'record')} read`);
        }
      } finally {
        progress.stop();
      }
      return counts;
    },
  };
}
