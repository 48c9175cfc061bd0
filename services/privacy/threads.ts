import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import type { FilteredTrace } from '../../lib/domain/flow.ts';
import { packagePath } from '../../lib/domain/package.ts';
import type { Outcome } from '../../lib/domain/stage.ts';
import type { Task, WorkerSetup } from './worker.ts';

/** One core is left to the thread that reads and samples, and more than four filters would wait for it. */
export const THREADS = Math.min(4, availableParallelism() - 1);

const IDLE_MS = 60_000;

/** Filters a batch on worker threads. They start on first use, end when idle, and never keep the process alive. */
export function createFilterThreads(workerData: WorkerSetup): (task: Task) => Promise<Outcome<FilteredTrace>[]> {
  let pool: Piscina<Task, Outcome<FilteredTrace>[]> | undefined;
  return async ({ batch, ...settings }) => {
    const { Piscina } = await import('piscina');
    pool ??= new Piscina({
      filename: packagePath('dist/services/privacy/worker.js'),
      workerData,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS,
      // Timing its tasks would wake an idle server.
      recordTiming: false,
      // The filter makes many short-lived objects.
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    const threads = pool;
    const size = Math.ceil(batch.length / THREADS);
    const slices = Array.from({ length: THREADS }, (_, i) => batch.slice(i * size, (i + 1) * size));
    return (await Promise.all(slices.map((slice) => threads.run({ ...settings, batch: slice })))).flat();
  };
}
