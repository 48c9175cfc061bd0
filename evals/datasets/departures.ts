import { caseHash, type Retirement } from '../../lib/domain/case.ts';
import { erasedCaseIds, findCases, insertRevisions } from '../../lib/store/curation/cases.ts';
import { casesOfOtherDatasets } from '../../lib/store/curation/versions.ts';
import { retirement } from '../cases/edit.ts';
import type { Entry } from '../cases/finding.ts';
import type { Curator } from '../cases/save.ts';
import type { Departure } from './changelog.ts';
import { type Selection, whyLeftOut } from './selection.ts';

/**
 * Why each of these cases of the last version is not in the next. One whose file was deleted is retired in the store
 * too, so that it covers no candidate, unless another dataset has it.
 */
export async function departures(
  curator: Curator,
  gone: readonly string[],
  entries: readonly Entry[],
  selection: Selection,
  { dataset, reason = 'removed' }: { readonly dataset: string; readonly reason?: Retirement['reason'] | undefined },
): Promise<(id: string) => Departure> {
  const { database } = curator.store;
  const [stored, erased, elsewhere] = await Promise.all([
    findCases(database, gone),
    erasedCaseIds(database),
    casesOfOtherDatasets(database, dataset),
  ]);
  const offered = new Map(entries.map((entry) => [entry.case.id, entry.case]));

  const deleted = [...stored.values()].filter(
    ({ case: { id, retired } }) => selection.fromFolder && !retired && !offered.has(id) && !elsewhere.has(id),
  );
  const saved = { saved_at: new Date().toISOString(), saved_by: curator.by, status: 'retired', file_text: '' } as const;
  await insertRevisions(
    database,
    deleted.map((latest) => {
      const content = { ...latest.case, retired: retirement(curator, reason) };
      return { ...latest, ...saved, case: content, hash: caseHash(content), revision: latest.revision + 1 };
    }),
  );

  return (id) => {
    if (erased.has(id)) return { reason: 'erased' };
    const content = offered.get(id);
    const retired = (content ?? stored.get(id)?.case)?.retired;
    // The note stays with the case, where erasure reaches it.
    if (retired) return { reason: retired.reason };
    if (content) return { reason: whyLeftOut(content, selection) ?? reason };
    return { reason: selection.fromFolder ? reason : 'draft' };
  };
}
