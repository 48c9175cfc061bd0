import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { codeOf } from '../../../domain/errors.ts';
import type { Database } from '../database.ts';
import { socketFile, withSocketPath } from './address.ts';
import { type Method, OUTCOME_TRAILER, throwUnlessFine } from './protocol.ts';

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
    throwUnlessFine(outcome);
  }

  const result = async (method: Method, ...args: unknown[]) => deserialize(await buffer(call(method, ...args)));

  return {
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
