import type { AddressInfo } from 'node:net';
import { type FastifyInstance, type FastifyReply, fastify } from 'fastify';
import type { ServerConfig } from '../config/pipeline.ts';
import { codeOf, OutageError, UsageError } from '../domain/errors.ts';
import type { Logger } from '../observability/logger.ts';
import { createGuard, HttpError, isLoopback, readTokens, type Tokens } from './guard.ts';

const REQUEST_TIMEOUT_MS = 120_000;
const RETRY_AFTER_SECONDS = 2;

/** How long a client that is still sending may hold up a shutdown. */
const CLOSING_GRACE_MS = 20_000;

/** Sets the status that an error calls for, and gives a message that is safe to send. */
export function prepareFailure(error: unknown, reply: FastifyReply, logger: Logger): string {
  let [status, message] = [500, 'Goldpan could not answer. Its log has the cause.'];
  if (error instanceof HttpError) [status, message] = [error.statusCode, error.message];
  else if (error instanceof OutageError) [status, message] = [503, error.message];
  else if (error instanceof UsageError) [status, message] = [400, error.message];
  else if (codeOf(error)?.startsWith('FST_'))
    [status, message] = [(error as HttpError).statusCode, (error as Error).message];
  // The first lines of a stack are the error's message, which may quote a record.
  else
    logger.error({ at: (error as Error).stack?.match(/^ {4}at .*/gm), type: (error as Error).name }, 'request failed');
  if (status === 429 || status === 503) reply.header('retry-after', RETRY_AFTER_SECONDS);
  reply.code(status);
  return message;
}

/** A server that is closed by default. Add routes, each with its `config.role`, then `listen`. */
export function createServer(config: ServerConfig, logger: Logger, tokens: Tokens = readTokens()): FastifyInstance {
  if (!isLoopback(config.host) && tokens.count === 0) {
    throw new UsageError(
      `Listening on ${config.host} needs tokens. Set GOLDPAN_TOKENS to entries of name:role:secret, such as agent:ingest:$(openssl rand -hex 24).`,
    );
  }
  const app = fastify({ requestTimeout: REQUEST_TIMEOUT_MS, return503OnClosing: false });
  let closing = false;
  app.decorateRequest('caller');
  app.addHook('onRequest', createGuard(config, tokens));
  app.addHook('onRequest', async () => {
    if (closing) throw new OutageError('Goldpan is shutting down.');
  });
  app.addHook('onSend', async (_request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    if (closing) reply.header('connection', 'close');
  });
  app.addHook('preClose', async () => {
    closing = true;
    setTimeout(() => app.server.closeAllConnections(), CLOSING_GRACE_MS).unref();
  });
  app.setErrorHandler((error, _request, reply) => reply.send({ error: prepareFailure(error, reply, logger) }));
  app.setNotFoundHandler((_request, reply) => reply.code(404).send({ error: 'There is no such route.' }));
  return app;
}

/** Gives the server's URL. Port 0 takes any free one. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    const code = codeOf(error);
    if (code === 'EADDRINUSE') throw new UsageError(`Port ${port} is in use. Choose another with --port.`);
    throw code?.startsWith('E') ? new UsageError(`Cannot listen on ${host}, port ${port} (${code}).`) : error;
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
}
