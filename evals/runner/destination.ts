import { usesKafka } from '../../lib/config/environment.ts';
import type { ResultRecord } from '../../lib/domain/run.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { insertResults } from '../../lib/store/curation/results.ts';

export interface Destination {
  /** Resolves once the records are durable. */
  write(records: readonly ResultRecord[]): Promise<unknown>;
  close(): Promise<void>;
}

/** The results topic in a cluster, and otherwise the store itself. */
export async function openDestination(database: Database): Promise<Destination> {
  if (!usesKafka()) return { write: (records) => insertResults(database, records), close: async () => {} };
  const [{ openBus }, { RESULTS }] = await Promise.all([
    import('../../lib/kafka/bus.ts'),
    import('../../lib/kafka/topics.ts'),
  ]);
  const bus = openBus();
  return { write: (records) => bus.publish(RESULTS, records), close: () => bus.close() };
}
