import pRetry from 'p-retry';
import { OutageError } from '../domain/errors.ts';
import { HOUR_MS } from '../domain/time.ts';
import { type Admin, type Kafka, kafkaError, RETRY, TOPIC_RESOURCE } from './client.ts';
import { MAX_WIRE_RECORD_BYTES } from './record-batch.ts';

/** What the guarantees rest on. Kafka deletes whole segments, so their age is limited too. */
const TOPIC_CONFIG = {
  'max.message.bytes': `${MAX_WIRE_RECORD_BYTES}`,
  'cleanup.policy': 'delete',
  'retention.ms': `${(7 * 24 - 1) * HOUR_MS}`,
  'retention.bytes': '-1',
  'segment.ms': `${HOUR_MS}`,
  // Otherwise a producer's clock would decide when its records expire.
  'message.timestamp.type': 'LogAppendTime',
};

const SET_ON_THE_TOPIC = 1;

export interface TopicShape {
  readonly partitions: number;
  /** Up to three, as there are brokers, unless given. */
  readonly replicas?: number;
}

export interface PartitionPosition {
  readonly topic: string;
  readonly partition: number;
  /** The next offset that the group will read. */
  readonly committed: number;
  readonly end: number;
  /** Whether records are gone that the group is not known to have read. */
  readonly hasGap: boolean;
  /** Whether Kafka holds no offset of the group here. */
  readonly isForgotten: boolean;
}

export interface Administrator {
  missingTopics(topics: readonly string[]): Promise<string[]>;
  /** Creates the topics that are missing, and gives their names. The others keep their shape and get the settings. */
  ensureTopics(topics: readonly string[], shape: TopicShape): Promise<string[]>;
  positions(group: string, topics: readonly string[]): Promise<PartitionPosition[]>;
  close(): Promise<void>;
}

const entriesOf = (config: Record<string, string>) => Object.entries(config).map(([name, value]) => ({ name, value }));

export function createAdministrator(kafka: Kafka): Administrator {
  const admin = kafka.admin({ retry: RETRY });
  async function connected<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      await admin.connect();
      return await work();
    } catch (error) {
      await admin.disconnect();
      throw kafkaError(error);
    }
  }
  return {
    missingTopics: (topics) => connected(() => missingTopics(admin, topics)),
    ensureTopics: (topics, shape) => connected(() => ensureTopics(admin, topics, shape)),
    positions: (group, topics) => connected(() => positions(admin, group, topics)),
    close: () => admin.disconnect(),
  };
}

async function missingTopics(admin: Admin, topics: readonly string[]): Promise<string[]> {
  const existing = new Set(await admin.listTopics());
  return topics.filter((topic) => !existing.has(topic));
}

/** This request replaces all of a topic's settings, so those that an operator made are sent again. */
async function configure(admin: Admin, name: string): Promise<void> {
  const resource = { type: TOPIC_RESOURCE, name };
  const { resources } = await admin.describeConfigs({ resources: [resource], includeSynonyms: false });
  const own = (resources[0]?.configEntries ?? []).filter(({ configSource }) => configSource === SET_ON_THE_TOPIC);
  const current = Object.fromEntries(own.map(({ configName, configValue }) => [configName, configValue]));
  if (entriesOf(TOPIC_CONFIG).every((entry) => current[entry.name] === entry.value)) return;
  const configEntries = entriesOf({ ...current, ...TOPIC_CONFIG });
  await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });
}

async function ensureTopics(admin: Admin, topics: readonly string[], shape: TopicShape): Promise<string[]> {
  const missing = await missingTopics(admin, topics);
  const replicationFactor = shape.replicas ?? Math.min(3, (await admin.describeCluster()).brokers.length);
  const configEntries = entriesOf({ ...TOPIC_CONFIG, 'min.insync.replicas': replicationFactor > 2 ? '2' : '1' });
  const created = missing.map((topic) => ({
    topic,
    numPartitions: shape.partitions,
    replicationFactor,
    configEntries,
  }));
  // The wait that kafkajs offers fails on KRaft, where a new topic takes a moment to reach the brokers.
  if (created.length > 0) await admin.createTopics({ topics: created, waitForLeaders: false, timeout: 30_000 });
  await pRetry(
    async () => {
      const metadata = await admin.fetchTopicMetadata({ topics: [...topics] });
      const leaderless = metadata.topics.find(({ partitions }) => partitions.some(({ leader }) => leader < 0));
      if (leaderless) throw new OutageError(`A partition of ${leaderless.name} has no leader.`);
    },
    { retries: 60, minTimeout: 250, factor: 1, maxRetryTime: 60_000 },
  );
  for (const topic of topics) if (!missing.includes(topic)) await configure(admin, topic);
  return missing;
}

async function positions(admin: Admin, groupId: string, topics: readonly string[]): Promise<PartitionPosition[]> {
  const found: PartitionPosition[] = [];
  for (const { topic, partitions } of await admin.fetchOffsets({ groupId, topics: [...topics] })) {
    const commits = new Map(partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
      const [last, first] = [Math.max(commits.get(partition) ?? 0, 0), Number(low)];
      const isForgotten = (commits.get(partition) ?? -1) < 0;
      found.push({
        topic,
        partition,
        committed: Math.max(last, first),
        end: Number(high),
        hasGap: last < first,
        isForgotten,
      });
    }
  }
  return found;
}
