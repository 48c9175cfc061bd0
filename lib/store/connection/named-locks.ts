import { Mutex } from 'async-mutex';
import type { Database } from './database.ts';

/** One lock a name, within this process. */
export function createNamedLocks(): Database['exclusive'] {
  const locks = new Map<string, Mutex>();
  return (name, work) => {
    const lock = locks.get(name) ?? new Mutex();
    locks.set(name, lock);
    return lock.runExclusive(work);
  };
}
