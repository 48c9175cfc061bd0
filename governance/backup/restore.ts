import { UsageError } from '../../lib/domain/errors.ts';
import type { JsonObject } from '../../lib/domain/json.ts';
import { mentionedKeys } from '../../lib/store/archive/erased.ts';
import { erasedCaseIds } from '../../lib/store/curation/cases.ts';
import { type PresentRows, presentRows, restoreRows } from '../../lib/store/erasure/backup.ts';
import { markCasesErased, spreadTombstones, sweep } from '../../lib/store/erasure/erasure.ts';
import { addTombstones, barredAmong, findErased } from '../../lib/store/erasure/tombstones.ts';
import { fingerprint, KEY_NAMES, readKeys } from '../../lib/store/keys.ts';
import type { Store } from '../../lib/store/open.ts';
import { TABLES, type Table } from '../../lib/store/tables.ts';
import { deleteOrphanedKeys } from '../../lib/store/traces/clusters.ts';
import type { RowCounts } from './backup.ts';
import { BACKED_UP, readHeader, readPages } from './format.ts';

interface Restored {
  readonly rows: RowCounts;
  readonly already_present: number;
  /** Rows of traces and cases that have been erased since. */
  readonly erased: number;
}

/** Ask before the store opens: a new store would make keys of its own, and keep to them. */
export async function requireKeysOf(file: string, keysFolder: string): Promise<void> {
  const { key_fingerprints } = await readHeader(file);
  const keys = await readKeys(keysFolder).catch(() => undefined);
  if (keys && KEY_NAMES.every((name) => fingerprint(keys[name]) === key_fingerprints[name])) return;
  throw new UsageError(
    `A backup holds no keys, and ${keysFolder} ${keys ? 'holds other keys than its' : 'lacks those of its'} store. ` +
      'Copy them into the keys folder of a new data folder, or set GOLDPAN_KEYS. If they are lost, --labels-only ' +
      'restores cases, versions and results.',
  );
}

async function withoutErased(store: Store, table: Table, rows: readonly JsonObject[]): Promise<JsonObject[]> {
  const { database, identity } = store;
  const texts = rows.map((row) => Buffer.from(JSON.stringify(table.text?.map((column) => row[column]) ?? '')));
  const mentioned = await mentionedKeys(database, identity, texts);
  const barred = await barredAmong(database);
  const keysOf = (row: JsonObject): unknown[] =>
    table.erasedBy.flatMap((key) => (key === 'identity_keys' ? barred((row[key] ?? []) as string[]) : row[key]));
  const keys = rows.map((row, i) => [...keysOf(row), ...(mentioned[i] ?? [])].map(String));
  const erased = await findErased(database, keys.flat());
  const erasedCases = table.erasedBy.includes('case_id') ? await erasedCaseIds(database) : new Set();
  const gone = new Set(
    rows.filter((row, i) => erasedCases.has(row.case_id) || keys[i]?.some((key) => erased.has(key))),
  );
  // What derives from these rows must go too, and a version that held such a case is amended.
  if (table.describes === 'trace_key')
    await addTombstones(
      database,
      [...gone].map((row) => String(row.trace_key)),
    );
  if (table.describes === 'case_id') {
    const ids = [...gone].map((row) => String(row.case_id));
    await markCasesErased(
      database,
      ids.filter((id) => !erasedCases.has(id)),
    );
  }
  return rows.filter((row) => !gone.has(row));
}

/** Reads the whole file before anything is written. */
async function refuseConflicts(file: string, present: ReadonlyMap<string, PresentRows>): Promise<void> {
  for await (const { table, rows } of readPages(file)) {
    const rival = rows.find((row) => (present.get(table)?.hashOf(row) || row.hash) !== row.hash);
    if (!rival) continue;
    const name = rival.dataset ? `${rival.dataset}@${rival.version}` : `revision ${rival.revision} of ${rival.case_id}`;
    throw new UsageError(`This store has another ${name} than the backup. Restore into a new data folder.`);
  }
}

/** Adds what the store lacks and changes nothing that it has, so it can be repeated after a kill. */
export function restore(store: Store, file: string, { labelsOnly = false } = {}): Promise<Restored> {
  const { database } = store;
  return database.exclusive('curation', async () => {
    const present = new Map<string, PresentRows>();
    for (const name of BACKED_UP) present.set(name, await presentRows(database, name));
    await refuseConflicts(file, present);
    const result = { rows: {} as RowCounts, already_present: 0, erased: 0 };
    for await (const { table: name, rows } of readPages(file)) {
      const table = TABLES.find((one) => one.name === name) as Table;
      if (labelsOnly && table.backup !== 'labels') continue;
      const missing = rows.filter((row) => present.get(name)?.hashOf(row) === undefined);
      const kept = await withoutErased(store, table, missing);
      await restoreRows(database, name, kept);
      result.rows[name] = (result.rows[name] ?? 0) + kept.length;
      result.already_present += rows.length - missing.length;
      result.erased += missing.length - kept.length;
    }
    // Lookup keys name no trace, so those of an erased one came back with the rest.
    if (result.erased > 0) await deleteOrphanedKeys(database);
    // The backup's own tombstones may name rows that this store already had.
    await spreadTombstones(database);
    await sweep(database);
    return result;
  });
}
