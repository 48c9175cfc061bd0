import { hash } from 'node:crypto';
import { UsageError } from '../domain/errors.ts';

export const ROLES = ['ingest', 'read', 'curate', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Who sent a request. Changes are recorded under the name. */
export interface Caller {
  readonly name: string;
  readonly roles: ReadonlySet<Role>;
}

export interface Tokens {
  readonly count: number;
  find(secret: string): Caller | undefined;
}

const GRANTS: Readonly<Record<Role, readonly Role[]>> = {
  ingest: ['ingest'],
  read: ['read'],
  curate: ['read', 'curate'],
  admin: ROLES,
};

const MIN_SECRET_LENGTH = 16;

const isRole = (name: string): name is Role => Object.hasOwn(GRANTS, name);

/** A look-up by hash takes a time that says nothing of the secret. */
const digest = (secret: string): string => hash('sha256', secret);

/** Entries of the form `name:role:secret`, apart by commas or white space. No message quotes one. */
export function readTokens(text: string = process.env.GOLDPAN_TOKENS ?? ''): Tokens {
  const callers = new Map<string, Caller>();
  for (const [index, entry] of text
    .split(/[\s,]+/)
    .filter(Boolean)
    .entries()) {
    const refuse = (cause: string): never => {
      throw new UsageError(`Entry ${index + 1} of GOLDPAN_TOKENS ${cause}.`);
    };
    const [, name = '', given = '', secret = ''] =
      /^([^:]+):([^:]+):(.+)$/.exec(entry) ?? refuse('is not name:role:secret');
    const roles = given.split('+');
    if (!roles.every(isRole)) return refuse(`needs one of the roles ${ROLES.join(', ')}, or several joined by +`);
    if (secret.length < MIN_SECRET_LENGTH) refuse(`needs a secret of at least ${MIN_SECRET_LENGTH} characters`);
    if (callers.has(digest(secret))) refuse('has the secret of an earlier entry');
    callers.set(digest(secret), { name, roles: new Set(roles.flatMap((role) => GRANTS[role])) });
  }
  return { count: callers.size, find: (secret) => callers.get(digest(secret)) };
}
