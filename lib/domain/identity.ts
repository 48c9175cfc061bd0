import { hash } from 'node:crypto';
import type { TraceHeader } from './conversation.ts';

/** Keyed hashes that name traces and people without revealing them. Stored rows depend on every detail here. */
export interface Identity {
  traceKey(traceId: string): string;
  /** Stands for a trace key where a record belongs to no one trace, so that it can be erased alone. */
  recordKey(content: Uint8Array): string;
  /** For a user id or an e-mail address, in any letter case. Empty for none. */
  userKey(identifier: string | undefined): string;
  /** Names one conversation. Two agents or users may use the same session id, and get different keys. Empty for none. */
  sessionKey(trace: Pick<TraceHeader, 'session_id' | 'agent' | 'user_id'>): string;
  /** 16 hex digits that tell one part of a trace from another. */
  contentHash(content: Uint8Array | string): string;
}

/** OTLP allows either letter case, and feedback must find its trace in both. */
const OTLP_ID = /^[0-9a-f]{32}$/i;

export function createIdentity(identityKey: Buffer): Identity {
  // SHA-512/256 has no length extension, so the key may simply stand in front. An HMAC object costs three times as much.
  const key = identityKey.toString('hex');
  const hex = (text: string, digits: number): string => hash('sha512-256', key + text).slice(0, digits);
  return {
    traceKey: (traceId) => hex(`trace:${OTLP_ID.test(traceId) ? traceId.toLowerCase() : traceId}`, 32),
    recordKey: (content) => hex(`record:${hash('sha256', content)}`, 32),
    userKey: (identifier) => (identifier ? hex(`user:${identifier.trim().toLowerCase()}`, 32) : ''),
    sessionKey: ({ session_id, agent = '', user_id = '' }) =>
      session_id ? hex(`session:${JSON.stringify([session_id, agent.toLowerCase(), user_id.toLowerCase()])}`, 32) : '',
    contentHash: (content) => hex(`content:${hash('sha256', content)}`, 16),
  };
}
