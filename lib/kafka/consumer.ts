// Consumes topics in batches, and commits each batch once it is handled.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { pMapIterable } from 'p-map';
import { MEGABYTE } from '../domain/limits.ts';
import { batchesOf, type EachBatchPayload, type Kafka, kafkaError, RETRY } from './client.ts';
import { type KafkaRecord, recordsIn } from './record-batch.ts';

export interface IncomingMessage extends Omit<KafkaRecord, 'offset'> {
  readonly topic: string;
  readonly partition: number;
  readonly offset: string;
  /** When the broker took it, in epoch milliseconds. */
  readonly timestamp: number;
}

export interface Subscription {
  readonly group: string;
  readonly topics: readonly string[];
  readonly sessionTimeoutMs: number;
  readonly signal: AbortSignal;
  onJoin(): void;
  /** The messages are committed when this resolves. Calls overlap, and are committed in order. */
  handle(messages: readonly IncomingMessage[]): Promise<void>;
}

/** The broker holds a small fetch back briefly, so that a trickle does not become an insert for each record. */
const FETCH = {
  minBytes: MEGABYTE,
  maxWaitTimeInMs: 250,
  maxBytesPerPartition: 16 * MEGABYTE,
  maxBytes: 48 * MEGABYTE,
};

/** Above any number of partitions that one fetch can bring, so that all of them are handed over at once. */
const PARTITIONS_AT_ONCE = 256;

/** One membership of a consumer group. Resolves after `signal`, and rejects when the consumer or `handle` fails. */
export async function consume(kafka: Kafka, subscription: Subscription): Promise<void> {
  const { group, topics, sessionTimeoutMs, signal } = subscription;
  const heartbeatInterval = Math.min(1000, sessionTimeoutMs / 3);
  const consumer = kafka.consumer({
    ...FETCH,
    groupId: group,
    sessionTimeout: sessionTimeoutMs,
    heartbeatInterval,
    allowAutoTopicCreation: false,
    // Left to itself, kafkajs restarts for ever after some errors and stops in silence after others.
    retry: { ...RETRY, restartOnFailure: async () => false },
  });

  const ended = new AbortController();
  const stopping = AbortSignal.any([signal, ended.signal]);
  const waiting: EachBatchPayload[] = [];
  const turn = new Mutex();
  const handleFetched = createFetchHandler({
    heartbeatInterval,
    stopping,
    handle: subscription.handle,
    onFailure: (error) => ended.abort(error),
  });

  consumer.on(consumer.events.GROUP_JOIN, subscription.onJoin);
  consumer.on(consumer.events.CRASH, ({ payload }) => ended.abort(kafkaError(payload.error)));
  const stopped = new Promise((resolve) => stopping.addEventListener('abort', resolve));
  try {
    await consumer.connect();
    await consumer.subscribe({ topics: [...topics], fromBeginning: true });
    await consumer.run({
      // Only what was handled is resolved and so committed, apart from aborted transactions, which kafkajs resolves.
      eachBatchAutoResolve: false,
      autoCommitThreshold: 1,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
      async eachBatch(source) {
        waiting.push(source);
        await nextTurn();
        await turn.runExclusive(() => handleFetched(waiting.splice(0)));
      },
    });
    if (!stopping.aborted) await stopped;
  } catch (error) {
    ended.abort(kafkaError(error));
  }
  await turn.waitForUnlock();
  await consumer.disconnect();
  ended.signal.throwIfAborted();
}

// Handling what one fetch brought.

interface FetchHandling {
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

/** Partitions that were fetched together are batched together, since the cost of an insert hardly depends on its size. */
function createFetchHandler(options: FetchHandling): (sources: readonly EachBatchPayload[]) => Promise<void> {
  // A batch that blocks the thread for a whole session cannot be committed, and is fetched again. It is then skipped,
  // because handling it again would lose that commit too.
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
    // kafkajs has no heartbeat of its own. A failed one means a rebalance, so no further batch is started.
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
