// From what one fetch brought to committed offsets.
import { pMapIterable } from 'p-map';
import { MEGABYTE } from '../domain/limits.ts';
import { batchesOf, type EachBatchPayload } from './client.ts';
import { type KafkaRecord, recordsIn } from './record-batch.ts';

export interface IncomingMessage extends Omit<KafkaRecord, 'offset'> {
  readonly topic: string;
  readonly partition: number;
  readonly offset: string;
  /** When the broker took it, in epoch milliseconds. */
  readonly timestamp: number;
}

export interface FetchHandling {
  readonly heartbeatInterval: number;
  readonly stopping: AbortSignal;
  handle(messages: readonly IncomingMessage[]): Promise<void>;
  /** Gets what `handle` threw, which kafkajs would take for a reason to try again. */
  onFailure(error: unknown): void;
}

type Batch = (IncomingMessage & { readonly source: EachBatchPayload })[];

const BATCH = { bytes: 16 * MEGABYTE, items: 2000 };

/** So that one batch is decoded while another waits for the store. */
const BATCHES_AT_ONCE = 2;

/** Unpacks no further ahead than the next batch, so memory does not depend on how well a fetch was compressed. */
async function* batchesIn(sources: readonly EachBatchPayload[]): AsyncGenerator<Batch> {
  let [batch, bytes] = [[] as Batch, 0];
  for (const source of sources) {
    const { topic, partition } = source.batch;
    const { from, batches } = batchesOf(source);
    for (const packed of batches) {
      for await (const records of recordsIn(packed, from)) {
        for (const record of records) {
          if (batch.length === BATCH.items || (batch.length > 0 && bytes + record.bytes.length > BATCH.bytes)) {
            yield batch;
            [batch, bytes] = [[], 0];
          }
          batch.push({
            ...record,
            source,
            topic,
            partition,
            offset: String(record.offset),
            timestamp: packed.timestamp,
          });
          bytes += record.bytes.length;
        }
      }
    }
  }
  if (batch.length > 0) yield batch;
}

const partitionOf = ({ topic, partition }: IncomingMessage): string => `${topic} ${partition}`;

/** Partitions that were fetched together are batched together, since the cost of an insert hardly depends on its size. */
export function createFetchHandler(options: FetchHandling): (sources: readonly EachBatchPayload[]) => Promise<void> {
  // Work that blocks the thread for a whole session loses its commit. Doing it again would lose the next one too.
  const uncommitted = new Map<string, number>();
  const isNew = (message: IncomingMessage): boolean =>
    Number(message.offset) > (uncommitted.get(partitionOf(message)) ?? -1);

  /** Gives the batch back once it is done, and nothing after a failure. */
  async function work(batch: Batch): Promise<Batch | undefined> {
    try {
      if (batch.some(isNew)) await options.handle(batch.filter(isNew));
      return batch;
    } catch (error) {
      options.onFailure(error);
      return undefined;
    }
  }

  async function commit(batch: Batch, through: EachBatchPayload): Promise<void> {
    const lasts = [...new Map(batch.map((message) => [message.source, message])).values()];
    for (const last of lasts) {
      if (isNew(last)) uncommitted.set(partitionOf(last), Number(last.offset));
      last.source.resolveOffset(last.offset);
    }
    // Given its offsets, this commits at once, and it is the one commit that is not skipped during a stop.
    await through.commitOffsetsIfNecessary(through.uncommittedOffsets());
    for (const last of lasts) uncommitted.delete(partitionOf(last));
  }

  return async (sources) => {
    const [any] = sources;
    if (!any) return;
    // kafkajs has no heartbeat of its own. One fails when the group rebalances, which must not wait for a whole fetch.
    let rebalancing = false;
    const beat = setInterval(() => any.heartbeat().catch(() => (rebalancing = true)), options.heartbeatInterval);

    let isWhole = false;

    async function* batches(): AsyncGenerator<Batch> {
      for await (const batch of batchesIn(sources)) {
        if (options.stopping.aborted || rebalancing) return;
        yield batch;
      }
      isWhole = true;
    }

    try {
      for await (const done of pMapIterable(batches(), work, { concurrency: BATCHES_AT_ONCE })) {
        if (!done) return;
        await commit(done, any);
      }
      // Compaction can take a batch's last record, and that batch would be fetched again and again.
      if (isWhole) for (const source of sources) source.resolveOffset(source.batch.lastOffset());
    } finally {
      clearInterval(beat);
    }
  };
}
