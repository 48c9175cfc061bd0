import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ServerConfig } from '../config/server.ts';
import { accountName } from '../domain/account.ts';
import { PROBE_PATHS } from '../observability/routes.ts';
import { HttpError } from './errors.ts';
import { isLoopback } from './loopback.ts';
import { type Caller, ROLES, type Role, type Tokens } from './tokens.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** What a route needs. A route that names nothing needs `read` to get, and `admin` for any other method. */
    role?: Role | 'none';
  }
  interface FastifyRequest {
    caller: Caller;
  }
}

/** A browser sends a token as the password of basic authentication. */
function secretOf(authorization = ''): string {
  const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  return scheme.toLowerCase() === 'basic'
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : '';
}

const NOBODY: Caller = { name: '', roles: new Set() };

/**
 * Without tokens, the only defence is that the caller is on this machine. A web page there could still send requests,
 * by its own name (`Origin` shows it) or by pointing its name at loopback (`Host` shows it).
 */
export function createGuard(
  { host, allowed_hosts }: ServerConfig,
  tokens: Tokens,
): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  const owner: Caller = tokens.count > 0 ? NOBODY : { name: accountName(), roles: new Set(ROLES) };
  const isExposed = !isLoopback(host);
  const isListed = (url: URL): boolean => allowed_hosts.includes(url.hostname) || allowed_hosts.includes(url.host);

  function checkNames({ headers, routeOptions }: FastifyRequest, isProbe: boolean): void {
    const target = URL.parse(`http://${headers.host ?? ''}`);
    // An orchestrator probes a replica, and Prometheus scrapes it, by whatever address it was given.
    const takesAnyHost = isExposed && (isProbe || routeOptions.url === '/metrics' || allowed_hosts.length === 0);
    if (!target || !(takesAnyHost || isLoopback(target.hostname) || isListed(target))) {
      throw new HttpError(403, 'This server does not answer to that Host. Add the name to server.allowed_hosts.');
    }
    if (headers.origin === undefined) return;
    const origin = URL.parse(headers.origin);
    if (!origin || !(origin.host === target.host || isListed(origin))) {
      throw new HttpError(403, 'Pages of another origin may not use this server.');
    }
  }

  return async (request, reply) => {
    const isProbe = PROBE_PATHS.some((path) => path === request.routeOptions.url);
    checkNames(request, isProbe);
    const reads = request.method === 'GET' || request.method === 'HEAD';
    const role = isProbe ? 'none' : (request.routeOptions.config.role ?? (reads ? 'read' : 'admin'));
    request.caller = tokens.find(secretOf(request.headers.authorization)) ?? owner;
    if (role === 'none' || request.caller.roles.has(role)) return;
    if (request.caller !== NOBODY) throw new HttpError(403, `This needs a token with the role ${role}.`);
    reply.header('www-authenticate', role === 'ingest' ? 'Bearer' : 'Basic realm="Goldpan"');
    throw new HttpError(401, 'Send a token, as Authorization: Bearer SECRET.');
  };
}
