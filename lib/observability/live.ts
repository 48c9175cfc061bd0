import { once, setMaxListeners } from 'node:events';
import { OutageError } from '../domain/errors.ts';
import type { Logger } from './logger.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import { type Outages, watchOutages } from './outages.ts';

/** A process that stays up: `serve`, or a service. */
export interface LiveProcess {
  readonly logger: Logger;
  readonly metrics: Metrics;
  readonly outages: Outages;
  /** Aborted at SIGTERM, and when any part of the process has failed. */
  readonly shutdown: AbortSignal;
  /** Stops the process, which then exits with this error. */
  fail(error: unknown): void;
  /** Work that lasts until shutdown. The process waits for it before it exits, and stops if it fails. */
  inBackground(task: Promise<unknown>): void;
  /** Waits for the shutdown and the background work, runs `close`, and then throws the first failure, if any. */
  finished(close: () => Promise<unknown>): Promise<void>;
}

export function createLiveProcess(logger: Logger, stop: AbortController): LiveProcess {
  const metrics = createMetrics();
  // Each background task and each request to a model listens, and Node.js would warn of a leak past ten.
  setMaxListeners(0, stop.signal);
  const tasks: Promise<unknown>[] = stop.signal.aborted ? [] : [once(stop.signal, 'abort')];
  const failures: unknown[] = [];

  function fail(error: unknown): void {
    // An outage that a shutdown cut short has lost nothing: what was not acknowledged comes again.
    if (!(error instanceof OutageError && stop.signal.aborted)) failures.push(error);
    stop.abort();
  }

  return {
    logger,
    metrics,
    outages: watchOutages(logger, metrics, stop.signal),
    shutdown: stop.signal,
    fail,
    inBackground: (task) => void tasks.push(task.catch(fail)),
    async finished(close) {
      for (const task of tasks) await task;
      await close();
      if (failures.length > 0) throw failures[0];
    },
  };
}
