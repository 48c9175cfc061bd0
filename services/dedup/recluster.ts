import type { Config } from '../../lib/config/schema.ts';
import { synthesises } from '../../lib/privacy/replace.ts';
import type { Store } from '../../lib/store/open.ts';
import { configForStore } from '../../lib/store/policy.ts';
import {
  deleteOutdatedSignatures,
  hasOutdatedSignatures,
  keepSignaturesOutdated,
  moveToClusters,
  requestPages,
} from '../../lib/store/traces/clusters.ts';
import { assignClusters } from './stage.ts';

/**
 * Clusters every stored candidate again, in order of arrival, under today's rules.
 * A cluster keeps its id. When one splits, the part with its first member does, and when two join, the earlier does.
 * The earlier signatures go last, so after a kill it is still due, and gives the same clusters.
 */
export function recluster(store: Store, config: Config): Promise<void> {
  const { database } = store;
  return database.exclusive('recluster', async () => {
    if (!(await hasOutdatedSignatures(database))) return;
    const { privacy } = await configForStore(store, config);
    await keepSignaturesOutdated(database);
    const moves = new Map<string, string>();
    const seenIds = new Set<string>();
    for await (const page of requestPages(database)) {
      const requests = page.map((request) => {
        const inheritedId = seenIds.has(request.cluster_id) ? undefined : request.cluster_id;
        seenIds.add(request.cluster_id);
        return { ...request, inheritedId };
      });
      const ids = await assignClusters({ database, synthesises: synthesises(privacy) }, requests);
      page.forEach(({ trace_key, cluster_id }, i) => {
        const id = ids[i];
        if (id && id !== cluster_id) moves.set(trace_key, id);
      });
    }
    await moveToClusters(database, moves);
    await deleteOutdatedSignatures(database);
  });
}
