import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2';
import { pipeline } from 'node:stream/promises';
import { deserialize, serialize } from 'node:v8';
import type { Database } from '../database.ts';
import { socketFile, withSocketPath } from './address.ts';
import { encodeOutcome, type Method, OUTCOME_TRAILER } from './protocol.ts';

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
 * It carries any SQL, so it must never be reachable over a network. It closes with the database that it gives.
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
