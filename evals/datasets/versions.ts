import type { DatasetVersion, FrozenVersion } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { casesOfVersion } from '../../lib/store/curation/cases.ts';
import { findVersion } from '../../lib/store/curation/versions.ts';

export const nameOf = ({ dataset, version }: Pick<DatasetVersion, 'dataset' | 'version'>): string =>
  `${dataset}@${version}`;

/** `name@3`, or `name` or `name@latest` for the newest version. */
export async function resolveVersion(database: Database, reference: string): Promise<DatasetVersion> {
  const [, dataset, number] = /^([^@]+)(?:@(?:v?([1-9]\d{0,8})|latest))?$/.exec(reference) ?? [];
  if (!dataset) throw new UsageError(`${reference} does not name a version. Write NAME@VERSION, counting from 1.`);
  const version = await findVersion(database, dataset, Number(number ?? 0));
  if (version) return version;
  const latest = await findVersion(database, dataset);
  throw new UsageError(
    latest
      ? `There is no ${reference}. The latest version is ${nameOf(latest)}.`
      : `There is no dataset ${dataset}. \`goldpan dataset list\` shows those that exist.`,
  );
}

export async function loadVersion(database: Database, reference: string): Promise<FrozenVersion> {
  const version = await resolveVersion(database, reference);
  const revisions = await casesOfVersion(database, version.dataset, version.version);
  return { ...version, cases: revisions.map((revision) => revision.case) };
}
