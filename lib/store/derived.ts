// Caches values that are computed from the store, until the tables behind them change.
import { sumOf } from '../domain/collections.ts';
import type { Database } from './connection/database.ts';

export interface Changes {
  /** Differs after any insert into these tables or any deletion from them. */
  readonly stamp: string;
  readonly rows: number;
}

/** Reads no data, so it is quick on a store of any size. */
export async function changesOf(database: Database, tables: readonly string[]): Promise<Changes> {
  const parts = await database.rows<{ table: string; change: number; rows: number }>(
    `SELECT table, max(greatest(max_block_number, data_version)) AS change, sum(rows) AS rows FROM system.parts
     WHERE database = {store:String} AND table IN {tables:Array(String)} AND active GROUP BY table ORDER BY table`,
    { store: database.prefix, tables },
  );
  return {
    stamp: parts.map(({ table, change }) => `${table} ${change}`).join(),
    rows: sumOf(parts, (part) => part.rows),
  };
}

/** A store of up to this many rows is quick enough to compute from while the caller waits. */
const SMALL_STORE_ROWS = 5000;
/** While a large store keeps changing, renewals take at most a tenth of the time. */
const REST_FACTOR = 9;

export interface Derived<Value> {
  /** Never out of date. */
  exact(): Promise<Value>;
  /** On a large store that has changed: the last value, while the next is computed in the background. */
  recent(): Promise<Value>;
}

/** A value that is computed from the store, and again only when it is asked for after a change. */
export function derived<Value>(
  changes: () => Promise<Changes>,
  compute: (stamp: string) => Promise<Value>,
): Derived<Value> {
  let last: { stamp: string; value: Value; restUntil: number } | undefined;
  let running: Promise<Value> | undefined;

  async function renew(stamp: string): Promise<Value> {
    const start = Date.now();
    try {
      const value = await compute(stamp);
      last = { stamp, value, restUntil: Date.now() + (Date.now() - start) * REST_FACTOR };
      return value;
    } catch (error) {
      // The next caller waits for a value of its own, and so meets the error if it lasts.
      last = undefined;
      throw error;
    } finally {
      running = undefined;
    }
  }

  async function exact(): Promise<Value> {
    // A computation under way may have started before the caller's last write.
    await running?.catch(() => undefined);
    const { stamp } = await changes();
    if (last?.stamp === stamp) return last.value;
    running ??= renew(stamp);
    return running;
  }

  async function recent(): Promise<Value> {
    const { stamp, rows } = await changes();
    if (last?.stamp === stamp) return last.value;
    if (!last || rows <= SMALL_STORE_ROWS) return exact();
    if (!running && Date.now() >= last.restUntil) {
      running = renew(stamp);
      running.catch(() => undefined);
    }
    return last.value;
  }

  return { exact, recent };
}
