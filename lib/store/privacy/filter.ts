import type { PrivacyConfig } from '../../privacy/config.ts';
import { createPrivacyFilter } from '../../privacy/filter.ts';
import type { FlaggedValue, PrivacyFilter } from '../../privacy/types.ts';
import type { Store } from '../open.ts';
import { flagsStamp, readFlags } from './flags.ts';

/** Gives the filter as it stands now. A process that stays up asks for each batch, and so learns of new flags. */
export type CurrentFilter = () => Promise<PrivacyFilter>;

/** The values that people have flagged in a store. The stamp changes whenever they do. */
export interface Flags {
  readonly stamp: string;
  readonly flagged: readonly FlaggedValue[];
}

type KeyedDatabase = Pick<Store, 'database' | 'keys'>;

export function flagsOf({ database, keys }: KeyedDatabase): () => Promise<Flags> {
  let current: Flags | undefined;
  return async () => {
    const stamp = await flagsStamp(database);
    if (current?.stamp !== stamp) current = { stamp, flagged: await readFlags(database, keys.pseudonym) };
    return current;
  };
}

/** Makes a filter again only when the policy or the flags have changed. */
export function filterUnder(pseudonymKey: Buffer): (config: PrivacyConfig, flags: Flags) => PrivacyFilter {
  let current: { stamp: string; filter: PrivacyFilter } | undefined;
  return (config, { stamp: flagsStamp, flagged }) => {
    const stamp = flagsStamp + JSON.stringify(config);
    if (current?.stamp !== stamp) current = { stamp, filter: createPrivacyFilter(config, pseudonymKey, { flagged }) };
    return current.filter;
  };
}

/** The filter of a store: its policy, its key, and the values that people have flagged in it. */
export function filterOf(config: PrivacyConfig, store: KeyedDatabase): CurrentFilter {
  const [currentFlags, filterFor] = [flagsOf(store), filterUnder(store.keys.pseudonym)];
  return async () => filterFor(config, await currentFlags());
}
