import {
  type ClickHouseClient,
  type ClickHouseClientConfigOptions,
  ClickHouseLogLevel,
  createClient,
} from '@clickhouse/client';
import { type ChdbConnection, createChdbConnection } from 'chdb/connection';
import { messageOf, OutageError } from '../../domain/errors.ts';
import { type Database, READ_ONLY_SETTINGS, SESSION_SETTINGS } from './database.ts';
import { createInsert } from './embedded-insert.ts';
import { engineError, storeClosed } from './errors.ts';
import { createNamedLocks } from './named-locks.ts';

/** chdb formats each block of a stream by itself, so a format with a header or a footer must be read whole. */
const ROWS_ALONE = /^(?:JSON(?:Compact)?(?:Strings)?EachRow|JSONLines|NDJSON|CSV|TSV|TabSeparated|RowBinary)$/i;

interface Session {
  readonly connection: ChdbConnection;
  readonly client: ClickHouseClient;
}

function connect(path: string): ChdbConnection {
  try {
    return createChdbConnection({ path });
  } catch (error) {
    throw new OutageError(`ClickHouse could not start: ${messageOf(error)}`);
  }
}

/** The engine reads `TZ` as it starts, and fails on values that other programs take, such as `UTC0` or `CET-1CEST`. */
function start(path: string): ChdbConnection {
  const { TZ } = process.env;
  process.env.TZ = 'UTC';
  try {
    return connect(path);
  } finally {
    if (TZ === undefined) delete process.env.TZ;
    else process.env.TZ = TZ;
  }
}

/** ClickHouse inside this process. A session runs one statement at a time, so each caller borrows its own. */
export async function openEmbedded(path: string): Promise<Database> {
  const idle: Session[] = [];
  const running = new Set<Promise<unknown>>();
  const insert = createInsert(path);
  let isClosed = false;

  async function openSession(connection = connect(path)): Promise<Session> {
    // chdb types its connection against a separate copy of the client's declarations.
    const plugged = connection as unknown as ClickHouseClientConfigOptions['connection'];
    const client = createClient({ connection: plugged, log: { level: ClickHouseLogLevel.OFF } });
    // In chdb a setting lasts as long as its session.
    await client.command({ query: 'SELECT 1', clickhouse_settings: SESSION_SETTINGS });
    return { connection, client };
  }

  function borrow<Result>(work: (session: Session) => Promise<Result>, insertedInto?: string): Promise<Result> {
    if (isClosed) return Promise.reject(storeClosed());
    const task = (async () => {
      const session = idle.pop() ?? (await openSession());
      try {
        return await work(session);
      } catch (error) {
        throw engineError(error, insertedInto);
      } finally {
        idle.push(session);
      }
    })().finally(() => running.delete(task));
    running.add(task);
    return task;
  }

  idle.push(await openSession(start(path)));

  return {
    rows: <Row>(query: string, params = {}) =>
      borrow(async ({ client }) => {
        const result = await client.query({ query, query_params: params, format: 'JSONEachRow' });
        return result.json<Row>();
      }),

    async command(query, params) {
      await borrow(({ client }) => client.command({ query, query_params: params }));
    },

    insert: (table, rows) => borrow(({ client }) => insert(client, table, rows), table),

    async *readOnly(query, format) {
      const { connection, client } = await openSession();
      try {
        await client.command({ query: 'USE goldpan', clickhouse_settings: READ_ONLY_SETTINGS });
        if (!ROWS_ALONE.test(format)) yield (await connection.chdb.queryAsync(query, { format })).bytes();
        else for await (const chunk of connection.chdb.queryStream(query, { format })) yield chunk.raw();
      } catch (error) {
        throw engineError(error);
      } finally {
        await client.close();
      }
    },

    exclusive: createNamedLocks(),

    async close() {
      isClosed = true;
      await Promise.allSettled(running);
      await Promise.all(idle.splice(0).map(({ client }) => client.close()));
    },
  };
}
