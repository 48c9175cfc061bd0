// A case may hold tool results from other traces. Erasing such a trace takes those results, and leaves the case.
import { parseDocument } from 'yaml';
import { type Case, caseHash } from '../../domain/case.ts';
import { type CopiedEntry, copiedEntries, keysOfCopy, withoutEntries } from '../../domain/copied.ts';
import { yamlText } from '../../formats/files/yaml.ts';
import type { Database } from '../connection/database.ts';
import { deleteWhereIn, mutate } from '../connection/mutate.ts';
import {
  type CaseRevision,
  dropReplacedRevisions,
  erasedCaseIds,
  insertRevisions,
  markRevisionsErased,
  revisionsCopyingFrom,
} from '../curation/cases.ts';
import { findErased } from './tombstones.ts';

interface Holder {
  readonly revision: CaseRevision;
  readonly entries: readonly CopiedEntry[];
}

/** The revisions that hold a copy from an erased trace, or from one with any of the further keys. */
export async function holdersOfErased(database: Database, further: readonly string[] = []): Promise<Holder[]> {
  const erasedCases = await erasedCaseIds(database);
  const revisions = await revisionsCopyingFrom(database, further);
  const found = revisions
    .filter((revision) => !erasedCases.has(revision.case.id))
    .map((revision) => ({ revision, entries: copiedEntries(revision.case) }));
  const named = found.flatMap(({ entries }) => entries.flatMap(({ from }) => keysOfCopy(from)));
  const keys = new Set([...further, ...(await findErased(database, named))]);
  return found.flatMap(({ revision, entries }) => {
    const erased = entries.filter(({ from }) => keysOfCopy(from).some((key) => keys.has(key)));
    return erased.length > 0 ? { revision, entries: erased } : [];
  });
}

/** Keeps the file's comments. Empty if the file is laid out in a way that hides an entry from this edit. */
function trimmedText({ revision, entries }: Holder, trimmed: Case): string {
  const document = parseDocument(revision.file_text, { merge: true });
  for (const { tool, position } of entries.toReversed()) {
    const mock = ['context', 'tool_mocks', tool];
    const left = trimmed.context.tool_mocks[tool];
    const path = left?.calls ? [...mock, 'calls', position] : left ? [...mock, 'calls'] : mock;
    if (document.hasIn(path)) document.deleteIn(path);
  }
  // An anchor may have gone with its entry, and the aliases of it could not be written.
  const text = revision.file_text && !/[\s[{,]&\w/.test(revision.file_text) ? yamlText(document) : '';
  return entries.some(({ from }) => text.includes(from.trace_key)) ? '' : text;
}

/** Erases each revision, and puts one without the copies in its place. */
async function replaceRevisions(database: Database, holders: readonly Holder[]): Promise<void> {
  const rows = holders.map((holder): CaseRevision => {
    const { revision, entries } = holder;
    const trimmed = withoutEntries(revision.case, (entry) => entries.some(({ from }) => from === entry.copied_from));
    const file_text = trimmedText(holder, trimmed);
    return { ...revision, case: trimmed, hash: caseHash(trimmed), in_file: false, file_text };
  });
  await markRevisionsErased(
    database,
    holders.map(({ revision }) => revision.hash),
    { heldCopy: true },
  );
  // A run that was cut short has trials, and no verdict that names their revision.
  await deleteWhereIn(database, 'goldpan.stored_trials', 'case_id', [...new Set(rows.map((row) => row.case.id))]);
  await insertRevisions(database, rows);
  await dropReplacedRevisions(database);
}

const HELD_A_COPY = 'case_hash IN (SELECT hash FROM goldpan.erased_revisions WHERE held_copy)';

/** The rows that quote what such a revision's mocks answered. A restore can bring them back. */
const QUOTING = {
  'goldpan.stored_trials': `(run_id, case_id) IN (SELECT run_id, case_id FROM goldpan.stored_verdicts WHERE ${HELD_A_COPY})`,
  'goldpan.human_verdicts': HELD_A_COPY,
};

/** It can be repeated after a kill. */
export async function withdrawErasedCopies(database: Database): Promise<void> {
  const holders = await holdersOfErased(database);
  if (holders.length > 0) await replaceRevisions(database, holders);
  for (const [table, quotes] of Object.entries(QUOTING)) {
    const found = await database.rows(`SELECT 1 FROM ${table} WHERE ${quotes} LIMIT 1`);
    if (found.length > 0) await mutate(database, table, `DELETE WHERE ${quotes}`);
  }
}
