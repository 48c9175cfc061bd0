import type { IncomingMessage } from '../../lib/kafka/consumer.ts';
import type { ServiceContext } from './service.ts';

const POLL_MS = 5000;

/** Asks the brokers, so that the figures keep growing while the stage is stuck. Keep each batch in hand in the result. */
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
