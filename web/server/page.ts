import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { packagePath } from '../../lib/domain/package.ts';
import { HttpError } from '../../lib/http/errors.ts';
import { SECTIONS } from './paths.ts';

const ROOT = packagePath('dist/web/client');

/** Should trace text ever be taken for markup, it could still run nothing and reach nowhere. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

function sendPage(_request: unknown, reply: FastifyReply): FastifyReply {
  if (!existsSync(join(ROOT, 'index.html'))) throw new HttpError(503, 'The page is not built. Run `npm run build`.');
  return reply.sendFile('index.html', ROOT, { cacheControl: false });
}

export async function addPage(app: FastifyInstance): Promise<void> {
  // The name of each asset holds a hash of its content.
  const caching = { maxAge: '1y', immutable: true };
  await app.register(fastifyStatic, { root: join(ROOT, 'assets'), prefix: '/assets/', index: false, ...caching });
  for (const path of ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])]) app.get(path, sendPage);
}
