import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import { ConflictError as CaseConflict } from '../../evals/cases/save.ts';
import { NoSuchCandidateError, ConflictError as ReviewConflict } from '../../evals/review/context.ts';
import { HttpError } from '../../lib/http/errors.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import { API } from './api.ts';
import { callerOf } from './caller.ts';
import { createLauncher } from './launcher.ts';
import { addPage, CONTENT_SECURITY_POLICY } from './page.ts';
import { API_PREFIX } from './paths.ts';
import type { Route } from './route.ts';
import type { WorkbenchState } from './state.ts';

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  // So that an erased trace does not live on in the browser's cache.
  'cache-control': 'no-store',
};

/** Changes that only keep a reviewer's place. */
const ROUTINE = /^queue\/|^candidate\/(?:claim|draft)$/;

function parse(schema: z.ZodType, input: unknown): unknown {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  throw new HttpError(
    400,
    error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`).join('\n'),
  );
}

function withStatus(error: unknown): never {
  if (error instanceof CaseConflict || error instanceof ReviewConflict) throw new HttpError(409, error.message);
  throw error instanceof NoSuchCandidateError ? new HttpError(404, error.message) : error;
}

/** The page and its routes, on a server from `createServer`, whose guard enforces each route's role. */
export function addWorkbench(server: FastifyInstance, workbench: () => WorkbenchState, logger: Logger): void {
  const launcher = createLauncher(logger);
  const routes: Record<string, Route<'GET' | 'POST', z.ZodType, unknown>> = API;
  server.register(async (app) => {
    app.addHook('onRequest', async (_request, reply) => void reply.headers(HEADERS));
    app.addHook('onClose', launcher.close);
    await addPage(app);
    for (const [name, { method, role, input, answer }] of Object.entries(routes)) {
      app.route({
        method,
        url: `${API_PREFIX}${name}`,
        config: { role },
        async handler(request) {
          const given = parse(input, method === 'GET' ? request.query : request.body);
          const room = workbench();
          const visit = { ...room, ...callerOf(request, room), launcher };
          const result = await answer(visit, given).catch(withStatus);
          // Who did what, also where the store keeps no name. Never the input, which can be a personal value.
          if (method === 'POST' && !ROUTINE.test(name)) logger.info({ change: name, by: visit.by }, 'Changed.');
          return result ?? {};
        },
      });
    }
  });
}
