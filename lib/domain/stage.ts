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

export type StageName = 'assembler' | 'sampler' | 'privacy' | 'dedup' | 'contamination' | 'sink' | 'results';

export type Outcome<Out> =
  | { readonly kind: 'forward'; readonly value: Out }
  | { readonly kind: 'drop'; readonly reason: DropReason }
  | Rejection
  /** Archived, to come out as part of a trace: with another record of the batch, a later record, or a tick. */
  | { readonly kind: 'absorb' };

/** Resolves once the values are durable. */
export type Emit<Out> = (values: readonly Out[]) => Promise<void>;

/**
 * One step of the pipeline, the same in a process and behind Kafka.
 * Bad data is an outcome. An outage is a thrown `OutageError`, after which the same batch may come again, so
 * `process` must be safe to repeat. Any other exception is a bug, and stops the process.
 * A runner never overlaps two calls of `process`, nor two of `tick`. One of each may run at the same time.
 */
export interface Stage<In, Out> {
  readonly name: StageName;
  /**
   * One outcome for each record, in order. Whatever the stage stores is durable when this resolves.
   * `emit` passes on further values that the batch gives rise to. A dry run has none.
   */
  process(batch: readonly In[], emit?: Emit<Out>): Promise<Outcome<Out>[]>;
  /** Called a few times a second, and once more at shutdown with `closing`, to let out what was absorbed. */
  tick?(emit: Emit<Out>, closing: boolean): Promise<void>;
  /** Past its limits on what it has absorbed: whoever feeds it should wait for a tick. */
  readonly isCrowded?: boolean;
}

export function forward<Out>(value: Out): Outcome<Out> {
  return { kind: 'forward', value };
}

export function drop(reason: DropReason): Outcome<never> {
  return { kind: 'drop', reason };
}

export const ABSORB: Outcome<never> = { kind: 'absorb' };

export interface ObservedBatch {
  readonly stage: string;
  readonly outcomes: readonly Outcome<unknown>[];
  readonly seconds: number;
}

export type StageObserver = (batch: ObservedBatch) => void;
