// Saves cases in the store, and moves them between the store and case files. Every write holds the `curation` lock,
// since ClickHouse has no compare-and-set.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Config } from '../../lib/config/schema.ts';
import { type Case, caseHash } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { writeOutput } from '../../lib/formats/export/write.ts';
import {
  type CaseRevision,
  type CaseStatus,
  currentCases,
  findCases,
  insertRevisions,
  knownCaseHashes,
} from '../../lib/store/curation/cases.ts';
import { recordCopies } from '../../lib/store/curation/versions.ts';
import type { Store } from '../../lib/store/open.ts';
import { ConflictError } from '../review/context.ts';
import { type CheckedCase, checkCases, findingsAt } from './check.ts';
import { type CaseFile, describeProblems, loadCases, newFile, renderCase } from './files.ts';
import { type CaseEntry, type LocatedProblem, locate } from './findings.ts';
import type { Provenance } from './provenance.ts';

/** What every function of curation is given. */
export interface Curator {
  readonly store: Store;
  readonly config: Config;
  /** Who is acting. */
  readonly by: string;
}

export interface SavedCase extends CaseRevision {
  readonly changed: boolean;
  /** What keeps the case a draft. */
  readonly problems: readonly LocatedProblem[];
}

function statusOf({ entry, findings }: CheckedCase): CaseStatus {
  if (entry.case.retired) return 'retired';
  return findings.some(({ level }) => level === 'incomplete') ? 'draft' : 'ready';
}

/** Files that would overwrite an edit that exists in the store alone. */
export function overwrites(checked: readonly CheckedCase[]): LocatedProblem[] {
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

/** The caller must hold the lock, have run `checkCases` with the store, and have refused unsafe cases. */
export async function writeRevisions({ store, by }: Curator, checked: readonly CheckedCase[]): Promise<SavedCase[]> {
  const now = new Date().toISOString();
  const rows: CaseRevision[] = [];
  const saved = checked.map((one): SavedCase => {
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
  /** Runs after every check has passed, and before the store changes. */
  readonly beforeWrite?: () => Promise<void>;
}

/** All or none. An incomplete case is kept as a draft; one with personal data is refused. */
export function saveEntries(
  curator: Curator,
  entries: readonly CaseEntry[],
  options: SaveOptions = {},
): Promise<SavedCase[]> {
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
export async function saveCase(curator: Curator, content: Case, basedOn: number): Promise<SavedCase> {
  const [saved] = await saveEntries(curator, [{ case: content, hash: caseHash(content) }], { basedOn });
  return saved as SavedCase;
}

export async function storedCase({ database }: Store, id: string): Promise<CaseRevision> {
  const latest = (await findCases(database, [id])).get(id);
  if (!latest) throw new UsageError(`There is no case ${id}. \`goldpan case list\` shows those in the store.`);
  return latest;
}

export async function writeFiles(files: readonly Pick<CaseFile, 'file' | 'text'>[]): Promise<void> {
  await pMap(files, ({ file, text }) => writeOutput(file, [text]), { concurrency: 8 });
}

/** Retired cases included. A folder that does not exist yet holds none. */
export async function filesById(folder: string, mentioning?: string): Promise<Map<string, CaseFile>> {
  const { cases, retired } = existsSync(folder) ? await loadCases(folder, mentioning) : { cases: [], retired: [] };
  return new Map([...cases, ...retired].map((file) => [file.case.id, file]));
}

const fileFor = (folder: string, id: string): string => join(folder, `${id}.yaml`);

/** New cases become files, and revisions in the store, so that erasure knows of them and their candidates stay. */
export async function addCases(
  curator: Curator,
  folder: string,
  cases: readonly Case[],
): Promise<(SavedCase & { file: string })[]> {
  const files = cases.map((content) => newFile(fileFor(folder, content.id), content));
  const taken = files.find(({ file }) => existsSync(file));
  if (taken) throw new UsageError(`${taken.file} exists already.`);
  const saved = await saveEntries(curator, files, { basedOn: 0, beforeWrite: () => writeFiles(files) });
  return saved.map((one) => ({ ...one, file: fileFor(folder, one.case.id) }));
}

export async function pushCases(curator: Curator, folder: string, force = false): Promise<SavedCase[]> {
  const { cases, retired } = await loadCases(folder);
  return saveEntries(curator, [...cases, ...retired], { force });
}

/** Writes each case whose file is missing or behind, and gives those files. A file with an edit of its own is refused. */
export function pullCases(
  { store: { database } }: Pick<Curator, 'store'>,
  folder: string,
  force = false,
): Promise<string[]> {
  return database.exclusive('curation', async () => {
    const [files, stored, known] = await Promise.all([
      filesById(folder),
      currentCases(database),
      knownCaseHashes(database),
    ]);
    const due = stored.flatMap((revision) => {
      const local = files.get(revision.case.id);
      // Where only the file has changed, the file is ahead.
      const isEdited = local !== undefined && !known.has(local.hash);
      if (local?.hash === revision.hash || (isEdited && revision.in_file && !force)) return [];
      const file = local?.file ?? fileFor(folder, revision.case.id);
      const isAtRisk = isEdited || (!local && existsSync(file));
      return { revision, file, text: revision.file_text || renderCase(revision.case), isAtRisk };
    });
    const atRisk = force ? [] : due.filter((one) => one.isAtRisk).map((one) => one.file);
    if (atRisk.length > 0) {
      throw new ConflictError(
        `These differ from all that the store has seen; --force replaces them:\n${atRisk.join('\n')}`,
      );
    }
    await recordCopies(
      database,
      due.map(({ revision, file }) => ({ kind: 'case_file', path: file, case_id: revision.case.id })),
    );
    await writeFiles(due);
    const firstOut = due.filter(({ revision }) => !revision.in_file);
    await insertRevisions(
      database,
      firstOut.map(({ revision, text }) => ({ ...revision, in_file: true, file_text: text })),
    );
    return due.map(({ file }) => file);
  });
}
