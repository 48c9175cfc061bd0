// A tombstone keeps an erased trace or person out for good. A bar is a person's tombstone that also drops whatever
// mentions them.
import type { Hint } from '../../privacy/mentions.ts';
import { type Database, insertRows, rowsForKeys } from '../connection/database.ts';
import { deleteWhereIn } from '../connection/mutate.ts';

/** Callers may also pass plain names and ids, which must not reach a query. */
const MAY_BE_KEY = /^\w{1,32}$/;

/** The people whose mentions are barred. The last row written for a key counts. */
export const BARS = 'goldpan.tombstones FINAL WHERE hint IS NOT NULL';

export async function isAnyErased(database: Database): Promise<boolean> {
  return (await database.rows('SELECT 1 FROM goldpan.tombstones LIMIT 1')).length > 0;
}

/** Those of these trace keys and user keys that were erased. */
export async function findErased(database: Database, keys: Iterable<string>): Promise<Set<string>> {
  if (!(await isAnyErased(database))) return new Set();
  const rows = await rowsForKeys<{ key: string }>(
    database,
    `SELECT key FROM goldpan.tombstones WHERE key IN {keys:Array(String)}`,
    [...new Set(keys)].filter((key) => MAY_BE_KEY.test(key)),
  );
  return new Set(rows.map((row) => row.key));
}

/** These are plain tombstones, so a user key that had a bar loses it. */
export async function addTombstones(database: Database, keys: readonly string[]): Promise<void> {
  const rows = [...new Set(keys)].map((key) => ({ key }));
  await insertRows(database, 'goldpan.tombstones', rows);
}

/** For traces that have no tombstone yet: each key, with the bar that dropped it, or empty for the person's own. */
export async function addDropped(database: Database, barOfTrace: ReadonlyMap<string, string>): Promise<void> {
  const rows = [...barOfTrace].map(([key, mention_of]) => ({ key, mention_of }));
  await insertRows(database, 'goldpan.tombstones', rows);
}

/** Whatever mentions this person is dropped, and not only their own traces. */
export interface Bar extends Hint {
  readonly key: string;
  /** The operator saw how far the mentions reach, and chose to erase them. */
  readonly chosen: boolean;
}

export async function addBar(database: Database, bar: Bar): Promise<void> {
  await insertRows(database, 'goldpan.tombstones', [bar]);
}

/** By user key. */
export async function readBars(database: Database): Promise<Map<string, Bar>> {
  const bars = await database.rows<Bar>(`SELECT key, hint, reach, gaps, chosen FROM ${BARS}`);
  return new Map(bars.map((bar) => [bar.key, bar]));
}

/**
 * Gives a function that picks the barred ones from a row's `identity_keys`. Those name anyone whom the row mentions,
 * so unlike its `user_key` they erase it only under a bar.
 */
export async function barredAmong(database: Database): Promise<(identityKeys: readonly string[]) => string[]> {
  const bars = await readBars(database);
  return (identityKeys) => identityKeys.filter((key) => bars.has(key));
}

export interface BarSummary {
  readonly key: string;
  readonly since: string;
  /** Traces that it dropped on arrival. */
  readonly dropped: number;
}

/** Those that have dropped most come first. */
export function listBars(database: Database): Promise<BarSummary[]> {
  return database.rows(
    `SELECT key, since, dropped FROM (SELECT key, erased_at AS since FROM ${BARS}) AS bars
     LEFT JOIN (SELECT mention_of, count() AS dropped FROM goldpan.tombstones FINAL GROUP BY mention_of) AS drops
       ON bars.key = drops.mention_of
     ORDER BY dropped DESC, since DESC, key`,
  );
}

/** Deletes the tombstones of traces that a bar dropped, once that bar is lifted. A restore can bring such rows back. */
export async function releaseDropped(database: Database): Promise<void> {
  const lifted = await database.rows<{ mention_of: string }>(
    `SELECT DISTINCT mention_of FROM goldpan.tombstones
     WHERE mention_of != '' AND mention_of NOT IN (SELECT key FROM ${BARS})`,
  );
  const keys = lifted.map((row) => row.mention_of);
  await deleteWhereIn(database, 'goldpan.tombstones', 'mention_of', keys);
}
