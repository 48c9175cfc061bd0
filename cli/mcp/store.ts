import { Mutex } from 'async-mutex';
import type { Store } from '../../lib/store/open.ts';

export type StoreLender = <Result>(work: (store: Store) => Promise<Result>) => Promise<Result>;

/**
 * Keeps the store open only while calls are under way. An editor leaves its MCP servers running for hours, and one that
 * held the data folder would lock out `serve` and every command.
 */
export function lendStore(open: () => Promise<Store>): StoreLender {
  const changing = new Mutex();
  let store: Store | undefined;
  let users = 0;

  async function borrow(): Promise<Store> {
    store ??= await open();
    users++;
    return store;
  }

  async function giveBack(borrowed: Store): Promise<void> {
    if (--users > 0) return;
    store = undefined;
    await borrowed.close();
  }

  return async (work) => {
    const borrowed = await changing.runExclusive(borrow);
    try {
      return await work(borrowed);
    } finally {
      await changing.runExclusive(() => giveBack(borrowed));
    }
  };
}
