import type { DropReason, Rejection } from './reasons.ts';

export type StageName = 'assembler' | 'sampler' | 'privacy' | 'dedup' | 'contamination' | 'sink' | 'results';

export type Outcome<Out> =
  | { readonly kind: 'forward'; readonly value: Out }
  | { readonly kind: 'drop'; readonly reason: DropReason }
  | Rejection
  /** Archived, to come out as part of a trace: with another record of the batch, a later record, or a tick. */
  | { readonly kind: 'absorb' };

/**
 * One step of the pipeline, the same in a process and behind Kafka.
 * Bad data is an outcome. An outage is a thrown `OutageError`, after which the same batch may come again, so
 * `process` must be safe to repeat. Any other exception is a bug, and stops the process.
 * A runner never overlaps two calls on one stage.
 */
export interface Stage<In, Out> {
  readonly name: StageName;
  /** One outcome for each record, in order. Whatever the stage stores is durable when this resolves. */
  process(batch: readonly In[]): Promise<Outcome<Out>[]>;
  /**
   * Called a few times a second, and once more at shutdown with `closing`, to let out what was absorbed.
   * `emit` resolves once the values are durable.
   */
  tick?(emit: (values: readonly Out[]) => Promise<void>, closing: boolean): Promise<void>;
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
