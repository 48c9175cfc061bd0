// A stand-in for a ClickHouse server: the part of its HTTP interface that clients use, before the real engine in chDB.
// It has one user, whose grants the engine enforces, and it keeps a server's default limits on the size of a URL and of
// a parameter.
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { type ClickHouseClient, createClient } from '@clickhouse/client';
import { Session as Engine } from 'chdb';
import { type ChdbConnection, createChdbConnection } from 'chdb/connection';
import { createInsert } from '../../../lib/store/connection/embedded.ts';

const [folder, port, configFile, credentials] = process.argv.slice(2);

const MAX_URL_BYTES = 1024 * 1024;
const MAX_PARAMETER_BYTES = 128 * 1024;
const NOT_SETTINGS =
  /^(?:param_.*|query|query_id|database|default_format|wait_end_of_query|send_progress_in.*|http_.*)$/;
const INSERT = /^INSERT INTO (\S+) \((.*)\) FORMAT (\w+)$/;

const quote = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;

interface Session {
  readonly connection: ChdbConnection;
  readonly client: ClickHouseClient;
}

// The first connection of a process configures the engine.
new Engine(folder, { connectionArgs: [`--config-file=${configFile}`] });
const config = readFileSync(configFile, 'utf8');

/** chDB lets anyone read the system tables. A server lets anyone read these, and the others only with a grant. */
const OPEN_SYSTEM_TABLES = new Set([
  'one',
  'databases',
  'tables',
  'columns',
  'functions',
  'table_functions',
  'settings',
]);

function deniedSystemTable(query: string): string | undefined {
  return [...query.matchAll(/\b(?:FROM|JOIN|ON) (system\.(\w+))/g)].find(
    ([, table, name]) => !OPEN_SYSTEM_TABLES.has(name) && !config.includes(`GRANT SELECT ON ${table}<`),
  )?.[1];
}

const insert = createInsert(folder);

/** In chDB a setting lasts as long as its session, so sessions are pooled by the statements that prepared them. */
const idle = new Map<string, Session[]>();

async function inSession<Result>(url: URLSearchParams, work: (session: Session) => Promise<Result>): Promise<Result> {
  const settings = [...url]
    .filter(([name]) => !NOT_SETTINGS.test(name))
    .map(([name, value]) => `${name} = ${quote(value)}`);
  const prepare = `USE \`${url.get('database') ?? 'default'}\`; ${settings.length > 0 ? `SET ${settings.join(', ')}` : ''}`;
  const pool = idle.get(prepare) ?? [];
  idle.set(prepare, pool);
  let session = pool.pop();
  if (!session) {
    const connection = createChdbConnection({ path: folder });
    await connection.chdb.queryAsync(prepare);
    session = { connection, client: createClient({ connection }) };
  }
  return work(session).finally(() => pool.push(session));
}

/** Parameters arrive as ClickHouse's own text, and chDB would escape a string once more. */
function parameters(url: URLSearchParams): string {
  const given = [...url].filter(([name]) => name.startsWith('param_'));
  // A server measures a value before it undoes the URL's escapes.
  if (given.some(([, value]) => `${new URLSearchParams({ '': value })}`.length - 1 > MAX_PARAMETER_BYTES)) {
    throw new Error('Poco::Exception. Code: 1000, e.code() = 0, HTML Form Exception: Field value too long');
  }
  return given.map(([name, value]) => `SET ${name} = ${quote(value)}; `).join('');
}

async function answer(request: IncomingMessage): Promise<Uint8Array | string> {
  const { pathname, searchParams: url } = new URL(request.url ?? '/', 'http://localhost');
  if (pathname === '/ping') return 'Ok.\n';
  if (credentials && request.headers.authorization !== `Basic ${Buffer.from(credentials).toString('base64')}`) {
    throw new Error('Code: 516. DB::Exception: Authentication failed: password is incorrect. (AUTHENTICATION_FAILED)');
  }
  const body = await buffer(request);
  const denied = url.has('query') ? undefined : deniedSystemTable(body.toString());
  if (denied && body.includes('CHECK GRANT')) return '0\n';
  if (denied) {
    throw new Error(
      `Code: 497. DB::Exception: default: Not enough privileges. To execute this query, it's necessary to have the grant SELECT(name, rows) ON ${denied}. (ACCESS_DENIED)`,
    );
  }
  const [, table, columns, format] = INSERT.exec(url.get('query')?.trim() ?? '') ?? [];
  return inSession(url, async ({ connection, client }) => {
    if (table) {
      await insert(client, table, { format, columns: columns.split(', '), body });
      return '';
    }
    const query = `${parameters(url)}${url.get('query') ?? ''} ${body}`;
    return (await connection.chdb.queryAsync(query, { format: url.get('default_format') ?? 'TabSeparated' })).bytes();
  });
}

await inSession(new URLSearchParams(), async () => {});
createServer({ maxHeaderSize: MAX_URL_BYTES, keepAliveTimeout: 30_000 }, (request, response) => {
  answer(request).then(
    (result) => response.end(result),
    (error: Error) => response.writeHead(500).end(`${(error.cause ?? error).message} (version stand-in)\n`),
  );
}).listen(Number(port), '127.0.0.1');
