// The store's side of a case. Every write holds the `curation` lock, since ClickHouse has no compare-and-set.
import type { Config } from '../../lib/config/schema.ts';
import { type Case, caseHash } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { type CaseRevision, type CaseStatus, findCases, insertRevisions } from '../../lib/store/curation/cases.ts';
import { recordCopies } from '../../lib/store/curation/versions.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Checked, checkCases, findingsAt } from './check.ts';
import { describeProblems } from './files.ts';
import { type Entry, type Located, locate } from './finding.ts';
import type { Provenance } from './provenance.ts';

/** What every function of curation is given. */
export interface Curator {
  readonly store: Store;
  readonly config: Config;
  /** Who is acting. */
  readonly by: string;
}

/** Someone else saved the case in the meantime. */
export class ConflictError extends UsageError {}

export interface Saved extends CaseRevision {
  readonly changed: boolean;
  /** What keeps the case a draft. */
  readonly problems: readonly Located[];
}

function statusOf({ entry, findings }: Checked): CaseStatus {
  if (entry.case.retired) return 'retired';
  return findings.some(({ level }) => level === 'incomplete') ? 'draft' : 'ready';
}

/** Files that would overwrite an edit that exists in the store alone. */
export function overwrites(checked: readonly Checked[]): Located[] {
  return checked.flatMap(({ entry, provenance }) => {
    const latest = provenance?.latest;
    if (entry.file === undefined || !latest || latest.in_file || latest.hash === entry.hash) return [];
    const edit = `the store has an edit by ${latest.saved_by} that no file holds`;
    return locate(entry, {
      path: ['id'],
      cause: `${edit}; take it with \`case pull\`, or replace it with \`case push --force\``,
    });
  });
}

/** The caller holds the lock, checked with the store, and has refused what is unsafe. */
export async function writeRevisions({ store, by }: Curator, checked: readonly Checked[]): Promise<Saved[]> {
  const now = new Date().toISOString();
  const rows: CaseRevision[] = [];
  const saved = checked.map((one): Saved => {
    const { entry } = one;
    const { latest, keys } = one.provenance as Provenance;
    const kept = latest?.hash === entry.hash ? latest : undefined;
    const revision: CaseRevision = {
      ...(kept ?? { revision: (latest?.revision ?? 0) + 1, saved_at: now, saved_by: by }),
      ...keys,
      case: entry.case,
      hash: entry.hash,
      status: statusOf(one),
      in_file: entry.file !== undefined || (kept?.in_file ?? false),
      file_text: entry.text ?? kept?.file_text ?? '',
    };
    const differs = (['status', 'in_file', 'file_text', 'trace_key'] as const).some(
      (key) => revision[key] !== kept?.[key],
    );
    if (differs) rows.push(revision);
    return { ...revision, changed: !kept, problems: findingsAt([one], 'incomplete') };
  });
  const files = checked.flatMap(({ entry: { file, case: content } }) =>
    file === undefined ? [] : [{ kind: 'case_file' as const, path: file, case_id: content.id }],
  );
  await recordCopies(store.database, files);
  await insertRevisions(store.database, rows);
  return saved;
}

interface SaveOptions {
  /** The revision that the edit started from, or 0 for a new case. */
  readonly basedOn?: number;
  /** Lets files replace edits that exist in the store alone. */
  readonly force?: boolean;
  /** Runs once nothing stands in the way, and before the store changes. */
  readonly beforeWrite?: () => Promise<void>;
}

/** All or none. An incomplete case is kept as a draft; one with personal data is refused. */
export function saveEntries(curator: Curator, entries: readonly Entry[], options: SaveOptions = {}): Promise<Saved[]> {
  const { store, config } = curator;
  return store.database.exclusive('curation', async () => {
    const checked = await checkCases(entries, config, store);
    const unsafe = findingsAt(checked, 'unsafe');
    if (unsafe.length > 0) throw new UsageError(describeProblems(unsafe));
    for (const { entry, provenance } of options.basedOn === undefined ? [] : checked) {
      const { revision = 0, saved_by = 'nobody' } = provenance?.latest ?? {};
      if (revision === options.basedOn) continue;
      throw new ConflictError(
        `${entry.case.id} is at revision ${revision}, saved by ${saved_by}. Start from that one.`,
      );
    }
    const conflicts = options.force ? [] : overwrites(checked);
    if (conflicts.length > 0) throw new ConflictError(describeProblems(conflicts));
    await options.beforeWrite?.();
    return writeRevisions(curator, checked);
  });
}

/** Saves a case without any file. */
export async function saveCase(curator: Curator, content: Case, basedOn: number): Promise<Saved> {
  const [saved] = await saveEntries(curator, [{ case: content, hash: caseHash(content) }], { basedOn });
  return saved as Saved;
}

export async function storedCase({ database }: Store, id: string): Promise<CaseRevision> {
  const latest = (await findCases(database, [id])).get(id);
  if (!latest) throw new UsageError(`There is no case ${id}. \`goldpan case list\` shows those in the store.`);
  return latest;
}
