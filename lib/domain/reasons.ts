/** Why a record could not be used. One closed list serves messages, metrics and dead letters. */
export const REJECT_REASONS = [
  'not_utf8',
  'invalid_json',
  'invalid_record',
  'unknown_format',
  'undecodable',
  'too_large',
  'too_deep',
  'id_clash',
  'assembly_failed',
  'filter_failed',
] as const;
export type RejectReason = (typeof REJECT_REASONS)[number];

/** Why a sound record goes no further. */
export const DROP_REASONS = ['erased', 'no_model_spans', 'no_content'] as const;
export type DropReason = (typeof DROP_REASONS)[number];

export interface Rejection {
  readonly kind: 'reject';
  readonly reason: RejectReason;
  /** The cause in words. It goes to logs and terminals, so it never quotes the record. */
  readonly detail: string;
}

export function reject(reason: RejectReason, detail: string): Rejection {
  return { kind: 'reject', reason, detail };
}

export function isRejection(value: unknown): value is Rejection {
  return (value as Rejection).kind === 'reject';
}

export interface RejectedRecord {
  /** `input` for a record that could not be read, or else the stage that rejected it. */
  readonly stage: string;
  readonly rejection: Rejection;
  /** Set where the trace itself is in the archive, in which case the payload may be empty. */
  readonly trace_key?: string;
  readonly payload: Uint8Array;
  /** Where a drop list changed the payload. Never stored: it gives the id, so that two records do not count as one. */
  readonly original?: Uint8Array;
}
