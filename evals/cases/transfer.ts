// Case files go out of the store and come back whole, comments included.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Case } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { writeOutput } from '../../lib/formats/export/write.ts';
import { currentCases, insertRevisions, knownCaseHashes } from '../../lib/store/curation/cases.ts';
import { recordCopies } from '../../lib/store/curation/versions.ts';
import { type CaseFile, loadCases } from './files.ts';
import { newFile, renderCase } from './render.ts';
import { ConflictError, type Curator, type Saved, saveEntries } from './save.ts';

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
): Promise<(Saved & { file: string })[]> {
  const files = cases.map((content) => newFile(fileFor(folder, content.id), content));
  const taken = files.find(({ file }) => existsSync(file));
  if (taken) throw new UsageError(`${taken.file} exists already.`);
  const saved = await saveEntries(curator, files, { basedOn: 0, beforeWrite: () => writeFiles(files) });
  return saved.map((one) => ({ ...one, file: fileFor(folder, one.case.id) }));
}

export async function pushCases(curator: Curator, folder: string, force = false): Promise<Saved[]> {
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
