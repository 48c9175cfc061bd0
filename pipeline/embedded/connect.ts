import { Mutex } from 'async-mutex';
import type { Outcome, Stage, StageName } from '../../lib/domain/stage.ts';

/** A record, and where it came from (such as `file:line`) for whoever must report on it. */
interface Tracked<Value> {
  readonly origin: string;
  readonly value: Value;
}

/** Resolves once every record of the batch is stored, dropped, rejected or absorbed. */
export type Inlet<Value> = (batch: readonly Tracked<Value>[]) => Promise<void>;

export interface BatchReport<In, Out> {
  readonly stage: StageName;
  readonly inputs: readonly Tracked<In>[];
  readonly outcomes: readonly Outcome<Out>[];
  readonly seconds: number;
}

/**
 * Runs a stage in this process and hands what it forwards to `next`.
 * Batches pass a stage one at a time and in order, so several pushed at once keep every stage busy.
 */
export function connect<In, Out>(
  stage: Stage<In, Out>,
  report: (batch: BatchReport<In, Out>) => Promise<void>,
  next?: Inlet<Out>,
): Inlet<In> {
  const turn = new Mutex();

  async function run(inputs: readonly Tracked<In>[]): Promise<Tracked<Out>[]> {
    const started = performance.now();
    const outcomes = await stage.process(inputs.map((input) => input.value));
    if (outcomes.length !== inputs.length) throw new Error(`The ${stage.name} stage lost count of its records.`);
    await report({ stage: stage.name, inputs, outcomes, seconds: (performance.now() - started) / 1000 });
    return inputs.flatMap(({ origin }, i) => {
      const outcome = outcomes[i];
      return outcome?.kind === 'forward' ? [{ origin, value: outcome.value }] : [];
    });
  }

  // Not an async function, which would keep the batch in memory until the last stage is done.
  return (inputs) => (inputs.length === 0 ? Promise.resolve() : turn.runExclusive(() => run(inputs)).then(next));
}
