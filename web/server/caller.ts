import { unescape as decode } from 'node:querystring';
import type { FastifyRequest } from 'fastify';
import { reviewerName } from '../../evals/review/context.ts';
import { BROWSER_HEADER, NAME_HEADER } from './paths.ts';
import type { Visit } from './route.ts';
import type { WorkbenchState } from './state.ts';

/**
 * A token's name cannot be changed. A request that passed the guard without one came from this machine, to a server
 * that has no tokens, and may name its reviewer as `--reviewer` does.
 */
export function callerOf(
  { caller, headers }: FastifyRequest,
  { review }: WorkbenchState,
): Pick<Visit, 'by' | 'roles' | 'hasToken' | 'review'> {
  const hasToken = headers.authorization !== undefined;
  const chosen = hasToken ? undefined : headers[NAME_HEADER];
  const browser = hasToken || chosen ? undefined : /^\w{1,16}$/.exec(String(headers[BROWSER_HEADER] ?? ''))?.[0];
  const by = chosen ? reviewerName(decode(String(chosen))) : caller.name;
  return { by, roles: caller.roles, hasToken, review: { ...review, browser } };
}
