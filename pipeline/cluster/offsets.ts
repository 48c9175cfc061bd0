// Kafka forgets the offsets of a group that has rested for a week, by which time the records have expired too.
// That looks just like records lost unread, so a service that stops leaves a note in the store of how far it came.

import { setTimeout as sleep } from 'node:timers/promises';
import type { PartitionPosition } from '../../lib/kafka/admin.ts';
import { RecordsLostError } from '../../lib/kafka/client.ts';
import type { IncomingMessage } from '../../lib/kafka/consumer.ts';
import { readState, writeState } from '../../lib/store/state.ts';
import type { ServiceContext } from './service.ts';

const LONGEST_DELAY_OF_A_STOP_MS = 5000;

const nameOf = (group: string, { topic, partition }: PartitionPosition): string =>
  `kafka.read.${group} ${topic} ${partition}`;

/** A consumer notices a gap by itself only in a partition where its group has an offset. */
export async function requireNoGap(context: ServiceContext, group: string, topics: readonly string[]): Promise<void> {
  const { bus, outages } = context;
  const gaps = (await outages.waitOut('kafka', () => bus.admin.positions(group, topics))).filter((at) => at.hasGap);
  if (gaps.length === 0) return;
  const { database } = await context.store();
  const state = await outages.waitOut('clickhouse', () => readState(database));
  const lost = gaps.find((at) => !(at.isForgotten && Number(state.get(nameOf(group, at))) >= at.committed));
  if (lost) throw new RecordsLostError(lost);
}

/** Tried once. Without the note, a start after a long rest asks the operator. */
export async function leaveBookmarks(context: ServiceContext, group: string, topics: readonly string[]): Promise<void> {
  async function write(): Promise<void> {
    const read = (await context.bus.admin.positions(group, topics)).filter(({ hasGap }) => !hasGap);
    const { database } = await context.store();
    await writeState(database, Object.fromEntries(read.map((at) => [nameOf(group, at), `${at.committed}`])));
  }
  await Promise.race([write().catch(() => {}), sleep(LONGEST_DELAY_OF_A_STOP_MS, undefined, { ref: false })]);
}

const POLL_MS = 5000;

/** Asks the brokers, so that the lag grows while the stage is stuck. Keep each batch in the result while it is handled. */
export function watchLag(
  { name: stage, bus, metrics, outages, inBackground }: ServiceContext,
  group: string,
  topics: readonly string[],
): Set<readonly IncomingMessage[]> {
  const records = metrics.gauge('lag_records', 'Records that the whole group has yet to finish.', ['stage', 'topic']);
  inBackground(
    outages.every(POLL_MS, 'kafka', async () => {
      const positions = await bus.admin.positions(group, topics);
      records.reset();
      for (const { topic, committed, end } of positions) records.inc({ stage, topic }, Math.max(0, end - committed));
    }),
  );

  const inHand = new Set<readonly IncomingMessage[]>();
  metrics.gauge('lag_seconds', 'Age of the oldest record that this replica is working on.', ['stage'], (gauge) => {
    const now = Date.now();
    const oldest = [...inHand].flat().reduce((earliest, { timestamp }) => Math.min(earliest, timestamp), now);
    gauge.set({ stage }, (now - oldest) / 1000);
  });
  return inHand;
}
