// A read-only session still lets `file()` read the disk and `INTO OUTFILE` write it, and chdb has no users to grant to.
// So the engine's own parser shows what a query would touch before it runs.

import { UsageError } from '../../domain/errors.ts';
import { type Database, DEFAULT_PREFIX, QueryError } from './database.ts';

const HARMLESS_TABLE_FUNCTIONS = new Set(['numbers', 'zeros', 'values', 'generate_series', 'generateseries', 'format']);
const REACHING_FUNCTIONS =
  /^(?:file|filesystem\w*|dict\w+|joinget\w*|hascolumnintable|catboostevaluate|getclienthttpheader|getmacro|getserversetting|ai[a-z]+|addressto\w+|showcertificate)$/;
const READABLE_SYSTEM_TABLE = /^system\.(?:tables|columns|parts|numbers|one|functions)$/;
/** Other formats read a schema or a template from a file. */
const FORMATS =
  /^(?:(?:CSV|TSV|TabSeparated|JSON|NDJSON|Pretty|RowBinary|Arrow)\w*|Markdown|Vertical|Values|Parquet|Native)$/i;

function refuse(what: string): never {
  throw new UsageError(`sql reads the evaluation store only, so it cannot use ${what}.`);
}

/** What a name in a query can mean on this server. All but `store` are in lower case. */
interface Names {
  readonly store: string;
  readonly otherDatabases: readonly string[];
  readonly tableFunctions: readonly string[];
}

function checkNode(line: string, { store, otherDatabases, tableFunctions }: Names): void {
  const [, kind, name = ''] = /^\s*(\w+) ?(.*?)(?: \(alias .*| \(children \d+\))?$/s.exec(line) ?? [];
  const lower = name.toLowerCase();
  if (kind === 'Set') refuse('SETTINGS');
  // The tree does not name the function that APPLY calls.
  if (kind === 'ColumnsApplyTransformer') refuse('APPLY');
  const isOwnTable = /^\w+$/.test(name.startsWith(`${store}.`) ? name.slice(store.length + 1) : name);
  if (kind === 'TableIdentifier' && !isOwnTable && !READABLE_SYSTEM_TABLE.test(name)) refuse(name);
  // After IN, a table looks like a column.
  const isElsewhere = otherDatabases.some((other) => lower.startsWith(`${other}.`));
  if (kind === 'Identifier' && (lower === 'file' || isElsewhere)) refuse(name);
  if (kind !== 'Function' || HARMLESS_TABLE_FUNCTIONS.has(lower)) return;
  if (tableFunctions.includes(lower) || REACHING_FUNCTIONS.test(lower)) refuse(`${name}()`);
}

/** The two ways to look around, as plain queries. */
function asSelect(statement: string, store: string): string {
  const [, named = store, table] = /^DESCRIBE TABLE (?:`?([\w-]+)`?\.)?(\w+)$/.exec(statement) ?? [];
  if (table && [store, DEFAULT_PREFIX].includes(named)) {
    return `SELECT name, type FROM system.columns WHERE database = '${store}' AND table = '${table}'`;
  }
  if (statement === 'SHOW TABLES') return `SELECT name, engine FROM system.tables WHERE database = '${store}'`;
  return statement;
}

async function checkedQuery(database: Database, given: string): Promise<{ query: string; format?: string }> {
  // `formatQuery` accepts exactly one statement, and drops comments.
  const store = database.prefix;
  const [parsed] = await database.rows<{ statement: string; functions: string[]; databases: string[] }>(
    `SELECT formatQuery({given:String}) AS statement, groupArray(lower(name)) AS functions,
       (SELECT groupArray(lower(name)) FROM system.databases WHERE name != {store:String}) AS databases
     FROM system.table_functions`,
    { given, store },
  );
  const [, statement = '', format] = /^(.*?)(?:\nFORMAT `?(\w+)`?)?$/s.exec(parsed?.statement ?? '') ?? [];
  if (format && !FORMATS.test(format)) {
    throw new UsageError(
      `sql cannot write FORMAT ${format}. It writes CSV, TSV, JSON, Parquet and others: see docs/tables.md.`,
    );
  }
  const query = asSelect(statement, store);
  if (!/^[\s(]*(?:SELECT|WITH)\b/.test(query)) {
    throw new UsageError('sql is read-only: it takes SELECT, SHOW TABLES and DESCRIBE.');
  }
  if (/^\s*INTO OUTFILE\b/m.test(query)) refuse('INTO OUTFILE');
  // As a subquery, nothing but a query can parse.
  const tree = await database.rows<{ explain: string }>(`EXPLAIN AST SELECT 1 FROM (${query})`);
  const otherDatabases = ['system', 'default', ...(parsed?.databases ?? [])];
  for (const { explain } of tree)
    checkNode(explain, { store, otherDatabases, tableFunctions: parsed?.functions ?? [] });
  return format ? { query, format } : { query };
}

/** The engine wraps a cause in codes, the query as it rewrote it, and every token that could have come next. */
function withoutNoise(message: string): string {
  const hint = /Maybe you meant:? (?!system\.)(\[.*?\]|[\w.]*\w)/.exec(message)?.[1];
  const cause = message
    .replace(/^Code: \d+\. DB::Exception: /, '')
    .replace(/\b(?:[Ii]n scope |In query |[Ww]hile (?:executing|processing) |Expected one of: |Maybe you meant).*/s, '')
    .replace(/\([A-Z_0-9]{5,}\)$/, '')
    .replace(/[\s.:,]+$/, '');
  return hint ? `${cause}. Did you mean ${hint.replace(/^\[|\]$/g, '')}?` : `${cause}.`;
}

function explained(error: unknown): unknown {
  return error instanceof QueryError ? new UsageError(withoutNoise(error.message)) : error;
}

interface UserQuery {
  /** What its FORMAT clause names, if it has one. */
  readonly format: string | undefined;
  /** The result, in a ClickHouse output format. */
  run(format: string): AsyncGenerator<Uint8Array>;
}

/** A query that a user typed, once it is known to read the evaluation store alone. */
export async function prepareUserQuery(database: Database, given: string): Promise<UserQuery> {
  const { query, format } = await checkedQuery(database, given).catch((error: unknown) => {
    throw explained(error);
  });
  return {
    format,
    async *run(chosen) {
      try {
        yield* database.readOnly(query, chosen);
      } catch (error) {
        throw explained(error);
      }
    },
  };
}
