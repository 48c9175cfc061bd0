import type { Config } from '../lib/config/schema.ts';
import { messageOf } from '../lib/domain/errors.ts';
import type { Store } from '../lib/store/open.ts';
import { hasOutdatedSignatures } from '../lib/store/traces/clusters.ts';

/** Brings the clusters of an earlier release, or of its backup, up to date. A failure never blocks the store. */
export async function reclusterIfDue(store: Store, config: Config): Promise<void> {
  try {
    if (!(await hasOutdatedSignatures(store.database))) return;
    console.error("Clustering the stored candidates again under this release's rules.");
    await (await import('../services/dedup/recluster.ts')).recluster(store, config);
  } catch (error) {
    console.error(`The candidates keep their earlier clusters until the next command tries again: ${messageOf(error)}`);
  }
}
