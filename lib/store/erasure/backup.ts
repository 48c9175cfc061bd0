// Tables as rows of JSON, whatever their columns.
import type { JsonObject } from '../../domain/json.ts';
import { type Database, insertRows, rowPages } from '../connection/database.ts';

interface Layout {
  readonly columns: string[];
  readonly keys: string[];
  readonly final: string;
}

/** JSON cannot hold a binary column, so such a table takes it through an ephemeral `NAME_base64`. */
async function layoutOf(database: Database, table: string): Promise<Layout> {
  const all = await database.rows<{ name: string; ephemeral: number; key: number; replacing: number }>(
    `SELECT name, default_kind = 'EPHEMERAL' AS ephemeral, is_in_sorting_key AS key,
       (SELECT any(engine) != 'MergeTree' FROM system.tables WHERE concat(database, '.', name) = {table:String}) AS replacing
     FROM system.columns WHERE concat(database, '.', table) = {table:String} AND default_kind NOT IN ('MATERIALIZED', 'ALIAS')
     ORDER BY position`,
    { table },
  );
  const columns = all
    .filter(({ name }) => !all.some((other) => other.name === `${name}_base64`))
    .map(({ name, ephemeral }) => (ephemeral ? `base64Encode(${name.replace(/_base64$/, '')}) AS ${name}` : name));
  const keys = all.filter((column) => column.key).map((column) => column.name);
  return { columns, keys, final: all[0]?.replacing ? 'FINAL' : '' };
}

export async function* tablePages(database: Database, table: string): AsyncGenerator<JsonObject[]> {
  const { columns, final } = await layoutOf(database, table);
  yield* rowPages<JsonObject>(database, `SELECT ${columns.join(', ')} FROM ${table} ${final}`);
}

export interface PresentRows {
  /** Undefined if the store has no row with this one's key. Otherwise that row's `hash`, or empty. */
  hashOf(row: JsonObject): string | undefined;
}

export async function presentRows(database: Database, table: string): Promise<PresentRows> {
  const { columns, keys } = await layoutOf(database, table);
  const keyOf = (row: JsonObject): string => JSON.stringify(keys.map((key) => row[key]));
  const present = new Map<string, string>();
  const query = `SELECT ${keys.join(', ')}, ${columns.includes('hash') ? 'hash' : "'' AS hash"} FROM ${table}`;
  for await (const page of rowPages<JsonObject>(database, query)) {
    for (const row of page) present.set(keyOf(row), String(row.hash));
  }
  return { hashOf: (row) => present.get(keyOf(row)) };
}

export function restoreRows(database: Database, table: string, rows: readonly JsonObject[]): Promise<void> {
  return insertRows(database, table, rows);
}
