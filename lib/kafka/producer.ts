import { boundedGroups } from '../domain/collections.ts';
import { MEGABYTE } from '../domain/limits.ts';
import { COMPRESSION, type Kafka, kafkaError, PARTITIONER, type Producer, RETRY } from './client.ts';

export interface OutgoingMessage {
  readonly key: string | null;
  readonly value: Buffer;
}

interface Sender {
  /** Resolves once every in-sync replica has the messages. After a failure some may have arrived. */
  send(topic: string, messages: readonly OutgoingMessage[]): Promise<void>;
  close(): Promise<void>;
}

/** kafkajs puts a whole send in one request, however large. */
const REQUEST = { bytes: 8 * MEGABYTE, items: 10_000 };

/**
 * Not idempotent: repeats are harmless here, and after a failure kafkajs reuses sequence numbers, so that the broker
 * would take new records for repeats and drop them.
 */
export function createSender(kafka: Kafka): Sender {
  let current: { producer: Producer; connected: Promise<void> } | undefined;

  function connect(): NonNullable<typeof current> {
    const producer = kafka.producer({ allowAutoTopicCreation: false, createPartitioner: PARTITIONER, retry: RETRY });
    return { producer, connected: producer.connect() };
  }

  return {
    async send(topic, messages) {
      for (const group of boundedGroups(messages, ({ value }) => value.length, REQUEST)) {
        current ??= connect();
        const used = current;
        try {
          await used.connected;
          await used.producer.send({ topic, messages: group, acks: -1, compression: COMPRESSION });
        } catch (error) {
          // A producer that has failed may keep dead connections and stale leaders.
          if (current === used) current = undefined;
          await used.producer.disconnect();
          throw kafkaError(error);
        }
      }
    },
    close: async () => current?.producer.disconnect(),
  };
}
