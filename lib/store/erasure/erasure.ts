// Erasure is two steps: write tombstones, then sweep away whatever they name. Each can be repeated after a kill.
// No statement here holds an identifier, since a server logs its queries and a mutation's text stays on disk.
import { eraseFeedbackOfErasedSessions } from '../archive/sessions.ts';
import { type Database, insertRows } from '../connection/database.ts';
import { deleteWhereIn, mutate, purgeOldParts } from '../connection/mutate.ts';
import { forgetLearning } from '../insights/risk-model.ts';
import { readState, writeState } from '../state.ts';
import { type ErasureKey, TABLES } from '../tables.ts';
import { deleteOrphanedKeys } from '../traces/clusters.ts';
import { withdrawErasedCopies } from './copied.ts';
import { type FoundRow, textHashOf } from './search.ts';
import { BARS, releaseDropped } from './tombstones.ts';

const TOMBSTONES = '(SELECT key FROM goldpan.tombstones)';

const IS_ERASED: Record<ErasureKey, string> = {
  trace_key: `trace_key IN ${TOMBSTONES}`,
  trace_keys: `arrayExists(one -> one IN ${TOMBSTONES}, trace_keys)`,
  user_key: `user_key IN ${TOMBSTONES}`,
  identity_keys: `arrayExists(one -> one IN (SELECT key FROM ${BARS}), identity_keys)`,
  case_id: 'case_id IN (SELECT case_id FROM goldpan.erased_cases)',
};

const anyErased = (keys: readonly ErasureKey[]): string => `(${keys.map((key) => IS_ERASED[key]).join(' OR ')})`;

const ERASABLE = TABLES.filter((table) => table.erasedBy.length > 0);

export async function markCasesErased(database: Database, ids: readonly string[]): Promise<void> {
  const rows = [...new Set(ids)].map((case_id) => ({ case_id }));
  await insertRows(database, 'goldpan.erased_cases', rows);
}

/**
 * Marks an erased person's traces as erased, and then the cases of those traces. A case that exists only as a file is
 * found through its results. A result that merely mentions the person does not erase its case.
 */
export async function spreadTombstones(database: Database): Promise<void> {
  await releaseDropped(database);
  for (const { name, erasedBy } of ERASABLE.filter((table) => table.erasedBy.includes('user_key'))) {
    await database.command(`INSERT INTO goldpan.tombstones (key) SELECT DISTINCT trace_key FROM ${name}
      WHERE trace_key != '' AND ${anyErased(erasedBy.filter((key) => key !== 'case_id'))} AND NOT ${IS_ERASED.trace_key}`);
  }
  await eraseFeedbackOfErasedSessions(database);
  for (const { name, erasedBy } of ERASABLE.filter((table) => table.describes === 'case_id')) {
    const ownKeys = erasedBy.includes('user_key') ? erasedBy : (['trace_key'] as const);
    await database.command(`INSERT INTO goldpan.erased_cases (case_id) SELECT DISTINCT case_id FROM ${name}
      WHERE ${anyErased(ownKeys)} AND NOT ${IS_ERASED.case_id}`);
  }
}

interface DueForErasure {
  readonly traces: number;
  readonly candidates: number;
  readonly cases: string[];
}

/** What the next sweep will take. */
export async function dueForErasure(database: Database): Promise<DueForErasure> {
  const [traces] = await database.rows<Omit<DueForErasure, 'cases'>>(
    `SELECT count() AS traces, countIf(sampled AND NOT expired) AS candidates
     FROM goldpan.traces FINAL WHERE ${IS_ERASED.trace_key}`,
  );
  const cases = await database.rows<{ case_id: string }>(
    `SELECT DISTINCT case_id FROM goldpan.case_revisions WHERE ${IS_ERASED.case_id} ORDER BY case_id`,
  );
  return { traces: 0, candidates: 0, ...traces, cases: cases.map((row) => row.case_id) };
}

/** Takes what the tombstones name out of every table and off the disk. Gives the number of rows, by kind. */
export async function sweep(database: Database): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  await forgetLearning(database);
  for (const { name, erasedBy, reportedAs } of ERASABLE) {
    const sql = `SELECT count() AS rows FROM ${name} WHERE ${anyErased(erasedBy)}`;
    const [{ rows } = { rows: 0 }] = await database.rows<{ rows: number }>(sql);
    if (reportedAs) counts[reportedAs] = (counts[reportedAs] ?? 0) + rows;
    if (rows === 0) continue;
    await mutate(database, name, `DELETE WHERE ${anyErased(erasedBy)}`);
    if (name === 'goldpan.signatures') await deleteOrphanedKeys(database);
  }
  await withdrawErasedCopies(database);
  await purgeOldParts(database);
  return counts;
}

const SWEPT = 'erasure.swept';

/**
 * Sweeps once more if tombstones came since the last time. That completes an erasure that was killed, and takes rows
 * that were on their way while it ran, or that a stage found to be an erased person's after archiving them.
 */
export async function finishErasures(database: Database): Promise<void> {
  const [{ tombstones } = { tombstones: '0' }] = await database.rows<{ tombstones: string }>(
    `SELECT toString(sumDistinct(cityHash64(key))) AS tombstones
     FROM (SELECT key FROM goldpan.tombstones UNION ALL SELECT case_id FROM goldpan.erased_cases)`,
  );
  if (tombstones === ((await readState(database)).get(SWEPT) ?? '0')) return;
  await spreadTombstones(database);
  await sweep(database);
  await writeState(database, { [SWEPT]: tombstones });
}

/** Deletes rows that were found by their text and have no erased key. Gives their number, by kind. */
export async function deleteRows(database: Database, rows: readonly FoundRow[]): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const table of ERASABLE) {
    const hashes = rows.filter((row) => row.table === table).map((row) => row.text_hash);
    await deleteWhereIn(database, table.name, textHashOf(table), [...new Set(hashes)]);
    if (table.reportedAs) counts[table.reportedAs] = hashes.length;
  }
  return counts;
}
