import type { DatasetVersion, Job } from '../../lib/domain/dataset.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { findVersion } from '../../lib/store/curation/versions.ts';
import { type Sides, sidesOf } from './changelog.ts';
import { readManifests, sidesOfManifest } from './manifest.ts';
import { loadVersion } from './versions.ts';

export interface Previous {
  readonly version: number;
  readonly job: Job;
  readonly hash: string;
  readonly sides: Sides;
  /** What a store that lacks this version must keep when it takes it over. */
  readonly published: Pick<DatasetVersion, 'frozen_at' | 'paraphrases_checked' | 'changelog'>;
}

/** A fresh clone has the manifest and no store. Counting from 1 again would give one name to two versions. */
export async function previousOf(
  database: Database,
  dataset: string,
  casesPath: string | undefined,
): Promise<Previous | undefined> {
  const manifest = (casesPath === undefined ? [] : await readManifests(casesPath)).find(
    (one) => one.dataset === dataset,
  );
  const stored = await findVersion(database, dataset);
  const isAhead = manifest && manifest.version > (stored?.version ?? 0);
  const latest = isAhead ? manifest : stored;
  if (!latest) return undefined;
  const { version, job, hash, frozen_at, paraphrases_checked, changelog } = latest;
  const sides = isAhead ? sidesOfManifest(manifest) : sidesOf(await loadVersion(database, dataset));
  return { version, job, hash, sides, published: { frozen_at, paraphrases_checked, changelog } };
}
