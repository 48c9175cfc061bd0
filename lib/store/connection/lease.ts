// Locks across processes. ClickHouse has no compare-and-set, but when two processes create one table, only one succeeds.
// So taking a lock means creating an empty table, whose number (its turn) is one above the last. The holder renews the
// table's comment. Anyone may take the next turn once the comment says `free` or has not changed for a whole lease.
// Only the server's clock is read.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutageError } from '../../domain/errors.ts';
import { createNamedLocks, type Database, QueryError } from './database.ts';

type Statements = Pick<Database, 'prefix' | 'rows' | 'command'>;

const LEASE_SECONDS = 30;
const POLL_MS = 100;

export function createLeases(database: Statements, leaseSeconds = LEASE_SECONDS): Database['exclusive'] {
  const withinProcess = createNamedLocks();

  /** The latest first. The latest is never dropped, so numbers only rise. */
  const turnsOf = (lock: string) =>
    database.rows<{ turn: number; over: number }>(
      `SELECT toUInt64(splitByChar('_', name)[-1]) AS turn,
         comment = 'free' OR metadata_modification_time < now() - {lease:UInt32} AS over
       FROM system.tables WHERE database = {locks:String} AND startsWith(name, {lock:String}) ORDER BY turn DESC`,
      { locks: `${database.prefix}_locks`, lock, lease: leaseSeconds },
    );

  const setComment = (table: string, comment: string) =>
    database.command(`ALTER TABLE goldpan_locks.${table} MODIFY COMMENT '${comment}'`);

  async function tryToTake(lock: string): Promise<number | undefined> {
    const [last] = await turnsOf(lock);
    if (last && !last.over) return undefined;
    const turn = (last?.turn ?? 0) + 1;
    try {
      await database.command(`CREATE TABLE goldpan_locks.${lock}${turn} (held UInt8) ENGINE = Null`);
    } catch (error) {
      if (error instanceof QueryError && error.message.includes('already exists')) return undefined;
      throw error;
    }
    // A slow process can create a turn that another has already used and dropped.
    const [latest, ...earlier] = await turnsOf(lock);
    if (latest?.turn !== turn) return undefined;
    for (const old of earlier) await database.command(`DROP TABLE IF EXISTS goldpan_locks.${lock}${old.turn}`);
    return turn;
  }

  async function hold<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    await database.command('CREATE DATABASE IF NOT EXISTS goldpan_locks');
    const lock = `lock_${hash('sha256', name).slice(0, 16)}_`;
    let turn = await tryToTake(lock);
    while (turn === undefined) turn = await sleep(POLL_MS * (0.5 + Math.random())).then(() => tryToTake(lock));

    // If a renewal fails, the lease just runs out.
    const table = `${lock}${turn}`;
    let renewed = Promise.resolve();
    const renewal = setInterval(
      () => {
        renewed = renewed.then(() => setComment(table, `held at ${Date.now()}`)).catch(() => {});
      },
      (leaseSeconds * 1000) / 5,
    );
    try {
      const result = await work();
      if ((await turnsOf(lock))[0]?.turn === turn) return result;
      throw new OutageError(
        `Another process took over the lock on ${name} while this one was cut off. Check the result.`,
      );
    } finally {
      clearInterval(renewal);
      await renewed.then(() => setComment(table, 'free')).catch(() => {});
    }
  }

  return (name, work) => withinProcess(name, () => hold(name, work));
}
