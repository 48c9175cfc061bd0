// What an erasure would take. Nothing here writes, and no statement holds an identifier.

import { hash } from 'node:crypto';
import { type Database, literal, rowPages, rowsForKeys } from '../connection/database.ts';
import { type ErasureKey, TABLES, type Table } from '../tables.ts';

export interface FoundRow {
  readonly table: Table;
  /** Each is empty in a table that lacks it. */
  readonly trace_key: string;
  readonly user_key: string;
  readonly case_id: string;
  /** False where only one of its keys names the person. */
  readonly inText: boolean;
  /** The value of `textHashOf`, in a table whose rows can go by themselves. */
  readonly text_hash: string;
}

const textOf = ({ text = [] }: Table): string =>
  `concatWithSeparator('\\n', ${text.map((column) => `toString(${column})`).join(', ')})`;

export const textHashOf = (table: Table): string => `hex(sipHash128(${textOf(table)}))`;

/** The rows that belong to a person or mention them. The text is searched here, not in the engine. */
export async function searchTables(
  database: Database,
  userKey: string,
  mentions: (text: string) => boolean,
): Promise<FoundRow[]> {
  const found: FoundRow[] = [];
  for (const table of TABLES.filter(({ text }) => text)) {
    const column = (key: ErasureKey, otherwise = "''"): string => (table.erasedBy.includes(key) ? key : otherwise);
    const query = `SELECT ${column('trace_key')} AS trace_key, ${column('user_key')} AS user_key,
      ${column('case_id')} AS case_id, ${table.describes ? "''" : textHashOf(table)} AS text_hash,
      has(${column('identity_keys', '[]')}, ${literal(userKey)}) AS keyed, ${textOf(table)} AS words FROM ${table.name}`;
    for await (const page of rowPages<Omit<FoundRow, 'table' | 'inText'> & { keyed: number; words: string }>(
      database,
      query,
    )) {
      for (const { keyed, words, ...row } of page) {
        const inText = mentions(words);
        if (inText || keyed || row.user_key === userKey) found.push({ table, ...row, inText });
      }
    }
  }
  return found;
}

export interface Traffic {
  readonly traces: number;
  /** The names of agents, models, topics, prompt versions and tools, in lower case. */
  readonly names: readonly string[];
}

export async function readTraffic(database: Database): Promise<Traffic> {
  const [row] = await database.rows<Traffic>(
    `SELECT uniqExact(trace_key) AS traces,
       groupUniqArrayArray(100000)(arrayMap(name -> lowerUTF8(name),
         arrayConcat([agent, model, topic, prompt_version], tools)::Array(String))) AS names
     FROM goldpan.traces`,
  );
  return row ?? { traces: 0, names: [] };
}

/** Those of these traces that the store has. */
export function storedAmong(
  database: Database,
  traceKeys: readonly string[],
): Promise<{ user_key: string; trace_key: string; candidate: boolean }[]> {
  const sql = `SELECT trace_key, user_key, toBool(sampled AND NOT expired) AS candidate
    FROM goldpan.traces FINAL WHERE trace_key IN {keys:Array(String)}`;
  return rowsForKeys(database, sql, traceKeys);
}

export async function casesCutFrom(database: Database, traceKeys: readonly string[]): Promise<string[]> {
  const sql = `SELECT DISTINCT case_id FROM goldpan.case_revisions WHERE trace_key IN {keys:Array(String)}`;
  return (await rowsForKeys<{ case_id: string }>(database, sql, traceKeys)).map((row) => row.case_id);
}

/** As `name@version`. */
export async function versionsHolding(database: Database, caseIds: readonly string[]): Promise<string[]> {
  const sql = `SELECT DISTINCT concat(dataset, '@', toString(version)) AS name FROM goldpan.dataset_cases
    WHERE case_id IN {keys:Array(String)} AND NOT erased`;
  const rows = await rowsForKeys<{ name: string }>(database, sql, caseIds);
  return [...new Set(rows.map((row) => row.name))].sort();
}

/** The keys of the traces and cases that show this trace id. The engine is told only a few bits of its hash. */
export async function traceKeysShownAs(database: Database, traceId: string): Promise<string[]> {
  const rows = await database.rows<{ trace_id: string; trace_key: string }>(
    `SELECT trace_id, trace_key FROM (
       SELECT trace_id, trace_key FROM goldpan.traces UNION ALL SELECT trace_id, trace_key FROM goldpan.cases
     ) WHERE startsWith(lower(hex(SHA256(trace_id))), {bits:String})`,
    { bits: hash('sha256', traceId).slice(0, 3) },
  );
  return rows.filter((row) => row.trace_id === traceId).map((row) => row.trace_key);
}

/** The traces that name no user, in a conversation whose other traces name this one. */
export async function unnamedTurnsOf(database: Database, userKey: string): Promise<string[]> {
  const rows = await database.rows<{ trace_key: string }>(
    `SELECT trace_key FROM goldpan.traces FINAL WHERE user_key = ''
       AND session_key IN (SELECT session_key FROM goldpan.traces WHERE user_key = {userKey:String} AND session_key != '')`,
    { userKey },
  );
  return rows.map((row) => row.trace_key);
}
