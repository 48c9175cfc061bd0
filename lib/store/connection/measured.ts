import type { Metrics } from '../../observability/metrics.ts';
import type { Database } from './database.ts';

/** The same database, with its inserts counted and timed. */
export function measureInserts(metrics: Metrics): (database: Database) => Database {
  const seconds = metrics.seconds('insert_seconds', 'Time that a successful insert into ClickHouse took.', ['table']);
  const bytes = metrics.counter('inserted_bytes_total', 'Bytes of rows that ClickHouse accepted.', ['table']);
  const failures = metrics.counter('insert_failures_total', 'Inserts into ClickHouse that failed.', ['table']);

  return (database) => ({
    ...database,
    async insert(table, rows) {
      failures.inc({ table }, 0);
      const done = seconds.startTimer({ table });
      try {
        await database.insert(table, rows);
      } catch (error) {
        failures.inc({ table });
        throw error;
      }
      done();
      bytes.inc({ table }, rows.body.length);
    },
  });
}
