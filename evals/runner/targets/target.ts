import type { RunConfig } from '../../../lib/config/evals.ts';
import type { Attempt } from '../attempt.ts';

export type Limits = Pick<RunConfig, 'timeout_seconds' | 'retries' | 'max_steps' | 'parameters'>;

export interface Target {
  readonly description: string;
  /** It repeats a failed request itself, so an attempt is never started over. */
  readonly retriesItself: boolean;
  /** Whether no tool can really run. It is asked before any case with tools is sent. */
  isMocked(): Promise<boolean>;
  /** Throws `CallError` if the agent could not finish. */
  run(attempt: Attempt): Promise<void>;
  close(): Promise<void>;
}
