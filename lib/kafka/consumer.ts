import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { MEGABYTE } from '../domain/limits.ts';
import { type EachBatchPayload, type Kafka, kafkaError, RETRY } from './client.ts';
import { createFetchHandler, type IncomingMessage } from './fetched.ts';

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
