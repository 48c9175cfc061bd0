import { UsageError } from '../domain/errors.ts';
import type { Database } from './connection/database.ts';
import { createMissingKeys, fingerprint, KEY_NAMES, type Keys, readKeys } from './keys.ts';
import { readState, writeState } from './state.ts';

/** The keys that this store was made with. `mayCreate` lets a store that has none yet make or adopt them. */
export async function loadStoreKeys(database: Database, folder: string, mayCreate: boolean): Promise<Keys> {
  const state = await readState(database);
  const isNew = !KEY_NAMES.some((name) => state.has(`key.${name}`));
  if (isNew) {
    if (!mayCreate) throw new UsageError('This store has no keys yet. Run `goldpan setup` first.');
    await createMissingKeys(folder);
  }
  const keys = await readKeys(folder);
  if (isNew) {
    await writeState(database, Object.fromEntries(KEY_NAMES.map((name) => [`key.${name}`, fingerprint(keys[name])])));
    return keys;
  }
  const wrong = KEY_NAMES.find((name) => state.get(`key.${name}`) !== fingerprint(keys[name]));
  if (wrong) throw new UsageError(`The ${wrong} key in ${folder} is not the one that this store was made with.`);
  return keys;
}
