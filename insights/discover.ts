// Everything that is found by grouping candidates, in the order that each step needs.
import type { Config } from '../lib/config/schema.ts';
import type { Store } from '../lib/store/open.ts';
import { updatePatterns } from './patterns/index.ts';
import type { TopicModel } from './topics/model.ts';
import { type TopicOptions, updateTopics } from './topics/topics.ts';

/** The tables whose changes make another pass worth while. */
export const DISCOVERY_READS: readonly string[] = ['traces'];

/** When it resolves, all that was stored before the call is grouped. Gives the number of candidates that changed. */
export async function discover(
  store: Store,
  config: Config,
  model: TopicModel,
  options: TopicOptions = {},
): Promise<number> {
  const placed = await updateTopics(store.database, model, options);
  return Math.max(placed, await updatePatterns(store, config, options.signal));
}
