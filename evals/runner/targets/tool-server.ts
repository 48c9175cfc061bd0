import { randomUUID } from 'node:crypto';
import { fastify } from 'fastify';
import { z } from 'zod';
import { messageOf } from '../../../lib/domain/errors.ts';
import { MAX_RECORD_BYTES } from '../../../lib/domain/limits.ts';
import { exactJson } from '../../../lib/domain/long-integers.ts';
import { tryExactJson } from '../../../lib/formats/files/json.ts';
import type { ToolHandler } from '../modules/thread.ts';

const toolCall = z.object({ name: z.string(), arguments: z.unknown().optional() });

const UNREADABLE = '(a call without `name`)';

export interface ToolServer {
  /** Gives `work` an address that no one can guess, and that answers until the work ends. */
  during<Result>(handler: ToolHandler, work: (url: string) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Answers the tool calls of agents in other processes, on loopback alone. */
export async function startToolServer(): Promise<ToolServer> {
  const handlers = new Map<string, ToolHandler>();
  const server = fastify({ bodyLimit: MAX_RECORD_BYTES, forceCloseConnections: true });
  // curl and urllib label a body as a form unless told otherwise, and a call that went unrecorded could pass a case.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) =>
    done(null, tryExactJson(String(body))),
  );
  server.post<{ Params: { token: string } }>('/tools/:token', async (request, reply) => {
    const handler = handlers.get(request.params.token);
    if (!handler || request.headers.origin || request.hostname !== '127.0.0.1') return reply.callNotFound();
    const call = toolCall.safeParse(request.body);
    try {
      // A call that cannot be read is on record too, as one that no mock answered.
      const result = call.success ? handler(call.data.name, call.data.arguments) : handler(UNREADABLE, request.body);
      if (!call.success) return reply.code(400).send({ error: 'Send {"name": ..., "arguments": ...}.' });
      return reply.type('application/json').send(exactJson({ result }));
    } catch (error) {
      return reply.code(410).send({ error: messageOf(error) });
    }
  });
  const address = await server.listen({ host: '127.0.0.1', port: 0 });
  return {
    during(handler, work) {
      const token = randomUUID();
      handlers.set(token, handler);
      return work(`${address}/tools/${token}`).finally(() => handlers.delete(token));
    },
    close: () => server.close(),
  };
}
