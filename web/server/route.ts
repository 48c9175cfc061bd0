import type { z } from 'zod';
import type { Role } from '../../lib/http/guard.ts';
import type { Launcher } from './launcher.ts';
import type { WorkbenchState } from './state.ts';

/** What a route is given. `by` is the caller's name: no route takes a reviewer from its input. */
export interface Visit extends WorkbenchState {
  readonly by: string;
  readonly launcher: Launcher;
  readonly roles: ReadonlySet<Role>;
  readonly hasToken: boolean;
}

export interface Route<Method extends 'GET' | 'POST', Schema extends z.ZodType, Result> {
  readonly method: Method;
  readonly role: Role;
  readonly input: Schema;
  answer(visit: Visit, input: z.output<Schema>): Promise<Result>;
}

/** Changes nothing. Its input is the query string. */
export function query<Schema extends z.ZodType, Result>(
  input: Schema,
  answer: Route<'GET', Schema, Result>['answer'],
): Route<'GET', Schema, Result> {
  return { method: 'GET', role: 'read', input, answer };
}

/** Its input is a JSON body. */
export function change<Schema extends z.ZodType, Result>(
  role: 'curate' | 'admin',
  input: Schema,
  answer: Route<'POST', Schema, Result>['answer'],
): Route<'POST', Schema, Result> {
  return { method: 'POST', role, input, answer };
}
