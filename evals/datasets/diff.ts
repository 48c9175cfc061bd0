import type { Changelog, FrozenVersion } from '../../lib/domain/dataset.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { findVersion } from '../../lib/store/curation/versions.ts';
import type { CaseFolder } from '../cases/files.ts';
import { changelogOf, type Departure, type Sides, sidesOf } from './changelog.ts';

/** The reasons come from the changelogs in between. */
export async function diffVersions(database: Database, from: FrozenVersion, to: FrozenVersion): Promise<Changelog> {
  const reasons = new Map<string, Departure>();
  for (let number = from.version + 1; from.dataset === to.dataset && number <= to.version; number++) {
    const between = await findVersion(database, to.dataset, number);
    for (const { id, ...departure } of between?.changelog.retired ?? []) reasons.set(id, departure);
  }
  return changelogOf(sidesOf(from), sidesOf(to), (id) => reasons.get(id) ?? { reason: 'absent' });
}

export function diffFolder(from: Sides, { cases, retired }: CaseFolder): Changelog {
  const reasons = new Map(retired.map((file) => [file.case.id, file.case.retired?.reason]));
  const files = new Map(cases.map((file) => [file.case.id, file]));
  return changelogOf(from, files, (id) => ({ reason: reasons.get(id) ?? 'removed' }));
}
