import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { DiskFullError, OutageError } from '../domain/errors.ts';
import type { Logger } from './logger.ts';
import type { Metrics } from './metrics.ts';

const DEPENDENCIES = ['kafka', 'registry', 'clickhouse', 'disk'] as const;
type Dependency = (typeof DEPENDENCIES)[number];

export interface Outages {
  /** Repeats `work` for as long as it throws `OutageError`. After a shutdown has begun, that error is passed on. */
  waitOut<Result>(dependency: Dependency, work: () => Promise<Result>): Promise<Result>;
  /** Runs `work` at intervals until shutdown, waiting out outages. */
  every(milliseconds: number, dependency: Dependency, work: () => Promise<unknown>): Promise<void>;
  /** Runs `work` once, for a client that retries. An outage is reported until a later attempt works, or it expires. */
  attempt<Result>(dependency: Dependency, work: () => Promise<Result>): Promise<Result>;
  /** What is being waited for now. */
  current(): Dependency[];
}

const BACKOFF = { retries: 10, forever: true, minTimeout: 200, maxTimeout: 3000, randomize: true };
const ATTEMPTS_A_LOG_LINE = 20;

/** A process that is not ready gets no requests, so none could show that the outage is over. It expires instead. */
const FAILED_ATTEMPT_COUNTS_MS = 15_000;

const causeOf = (error: OutageError, used: Dependency): Dependency => (error instanceof DiskFullError ? 'disk' : used);

export function watchOutages(logger: Logger, metrics: Metrics, shutdown: AbortSignal): Outages {
  const waits = new Set<{ dependency: Dependency }>();
  let failed: { dependency: Dependency; until: number } | undefined;

  function current(): Dependency[] {
    const all = failed && failed.until > performance.now() ? [...waits, failed] : [...waits];
    return DEPENDENCIES.filter((name) => all.some((wait) => wait.dependency === name));
  }
  metrics.gauge('outage', '1 while the process waits for something outside.', ['dependency'], (gauge) => {
    for (const dependency of DEPENDENCIES) gauge.set({ dependency }, Number(current().includes(dependency)));
  });

  const waitOut: Outages['waitOut'] = async (dependency, work) => {
    const wait = { dependency };
    try {
      const result = await pRetry(work, {
        ...BACKOFF,
        shouldRetry(error) {
          if (!(error instanceof OutageError) || shutdown.aborted) return false;
          wait.dependency = causeOf(error, dependency);
          const attempt = error.attemptNumber;
          if (attempt % ATTEMPTS_A_LOG_LINE === 1) logger.warn({ ...wait, attempt }, `Waiting: ${error.message}`);
          waits.add(wait);
          return true;
        },
      });
      if (waits.has(wait)) logger.info(wait, 'The outage is over.');
      return result;
    } finally {
      waits.delete(wait);
    }
  };

  return {
    waitOut,
    current,
    async attempt(dependency, work) {
      try {
        const result = await work();
        failed = undefined;
        return result;
      } catch (error) {
        if (!(error instanceof OutageError)) throw error;
        const cause = causeOf(error, dependency);
        if (!current().includes(cause)) logger.warn({ dependency: cause }, `Refusing requests: ${error.message}`);
        failed = { dependency: cause, until: performance.now() + FAILED_ATTEMPT_COUNTS_MS };
        throw error;
      }
    },
    async every(milliseconds, dependency, work) {
      while (!shutdown.aborted) {
        await waitOut(dependency, work);
        await sleep(milliseconds, undefined, { signal: shutdown }).catch(() => {});
      }
    },
  };
}
