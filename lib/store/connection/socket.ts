// Lets commands use the embedded store that `goldpan serve` holds. The protocol is HTTP/2 over a Unix socket, with one
// stream a call. The request holds the arguments, and a trailer any error.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { createServer, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2';
import { createConnection, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { deserialize, serialize } from 'node:v8';
import { codeOf, messageOf, OutageError } from '../../domain/errors.ts';
import { type Database, DEFAULT_PREFIX, QueryError } from './database.ts';

const NAME = 'serve.sock';

/** macOS takes 103 bytes and Linux 107, and a longer path is silently cut short. */
const MAX_PATH_BYTES = 100;

const socketFile = (dataFolder: string): string => resolve(dataFolder, NAME);

/** Calls `use` with a path to the socket that is short enough, through a link if need be. */
async function withSocketPath<Result>(dataFolder: string, use: (path: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(socketFile(dataFolder)) <= MAX_PATH_BYTES) return use(socketFile(dataFolder));
  const folder = await mkdtemp(join(tmpdir(), 'goldpan-'));
  try {
    await symlink(resolve(dataFolder), join(folder, 'd'));
    return await use(join(folder, 'd', NAME));
  } finally {
    await rm(folder, { recursive: true });
  }
}

export type Method = 'rows' | 'command' | 'insert' | 'readOnly' | 'exclusive';

const OUTCOME_TRAILER = 'goldpan-outcome';

const FINE = 'fine';
const MAX_MESSAGE_LENGTH = 8000;

function encodeOutcome(failure?: { error: unknown }): string {
  if (!failure) return FINE;
  const kind = failure.error instanceof OutageError ? 'outage' : 'refused';
  return `${kind} ${Buffer.from(messageOf(failure.error).slice(0, MAX_MESSAGE_LENGTH)).toString('base64')}`;
}

function throwIfFailed(outcome: string | undefined): void {
  if (outcome === FINE) return;
  if (outcome === undefined)
    throw new OutageError('`goldpan serve` stopped before this command was done. Run it again.');
  const [kind, encoded = ''] = outcome.split(' ');
  const message = Buffer.from(encoded, 'base64').toString();
  throw kind === 'outage' ? new OutageError(message) : new QueryError(message);
}

/** How long a command that is under way may hold up a shutdown. */
const CLOSING_GRACE_MS = 10_000;

/** In megabytes. An insert holds a whole batch of traces. */
const SESSION_MEMORY = 1024;

async function perform(database: Database, method: Method, stream: ServerHttp2Stream): Promise<void> {
  const closed = new Promise((resolve) => stream.once('close', resolve));
  const chunks: Buffer[] = [];
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) chunks.push(chunk);
  const [first, second] = deserialize(Buffer.concat(chunks));
  if (method === 'readOnly') return pipeline(database.readOnly(first, second), stream, { end: false });
  if (method !== 'exclusive') return void stream.write(serialize(await database[method](first, second)));
  // The lock lasts as long as the stream, so a command that dies gives it back.
  await database.exclusive(first, async () => {
    stream.write('held');
    await closed;
  });
}

/**
 * Lets other commands use the store that this process holds, through a socket that only its owner can open.
 * It carries any SQL, so it must never be reachable over a network. Closing the result closes it.
 */
export async function shareDatabase(database: Database, dataFolder: string): Promise<Database> {
  const server = createServer({ maxSessionMemory: SESSION_MEMORY });
  const sessions = new Set<ServerHttp2Session>();
  server.on('session', (session) => {
    sessions.add(session.once('close', () => sessions.delete(session)));
  });
  server.on('stream', async (stream: ServerHttp2Stream, headers) => {
    // A command may be killed at any moment, which is no fault of the server.
    stream.on('error', () => {});
    stream.respond({}, { waitForTrailers: true });
    const method = headers[':path']?.slice(1) as Method;
    const failure = await perform(database, method, stream).then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    stream.once('wantTrailers', () => stream.sendTrailers({ [OUTCOME_TRAILER]: encodeOutcome(failure) })).end();
  });

  // This process holds the folder, so any socket in it was left by one that was killed.
  await rm(socketFile(dataFolder), { force: true });
  await withSocketPath(dataFolder, (path) => {
    const mask = process.umask(0o177);
    server.listen(path);
    process.umask(mask);
    return once(server, 'listening');
  });

  async function close(): Promise<void> {
    const cutOff = setTimeout(() => {
      for (const session of sessions) session.destroy();
    }, CLOSING_GRACE_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(cutOff);
    await rm(socketFile(dataFolder), { force: true });
    await database.close();
  }
  return { ...database, close };
}

async function dial(path: string): Promise<Socket | undefined> {
  const socket = createConnection(path);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED' || codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The store of the `goldpan serve` that holds this folder, if one does. */
export async function openShared(dataFolder: string): Promise<Database | undefined> {
  const socket = existsSync(socketFile(dataFolder)) ? await withSocketPath(dataFolder, dial) : undefined;
  if (!socket) return undefined;
  const { connect } = await import('node:http2');
  const session = connect('http://goldpan', { createConnection: () => socket, maxSessionMemory: 1024 });
  // Each call under way reports the loss for itself.
  session.on('error', () => {});

  async function* call(method: Method, ...args: unknown[]): AsyncGenerator<Buffer> {
    let outcome: string | undefined;
    try {
      const stream = session.request({ ':method': 'POST', ':path': `/${method}` });
      stream.once('trailers', (trailers) => {
        outcome = String(trailers[OUTCOME_TRAILER]);
      });
      yield* stream.end(serialize(args));
    } catch (error) {
      if (!codeOf(error)) throw error;
    }
    throwIfFailed(outcome);
  }

  const result = async (method: Method, ...args: unknown[]) => deserialize(await buffer(call(method, ...args)));

  return {
    prefix: DEFAULT_PREFIX,
    rows: (sql, params) => result('rows', sql, params),
    command: (sql, params) => result('command', sql, params),
    insert: (table, rows) => result('insert', table, rows),
    readOnly: (sql, format) => call('readOnly', sql, format),
    async exclusive(name, work) {
      const lock = call('exclusive', name);
      await lock.next();
      try {
        return await work();
      } finally {
        await lock.return(undefined);
      }
    },
    close: async () => void session.destroy(),
  };
}
