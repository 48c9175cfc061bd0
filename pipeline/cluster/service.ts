import type { FastifyInstance } from 'fastify';
import type { Config } from '../../lib/config/schema.ts';
import type { Bus } from '../../lib/kafka/bus.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import type { Metrics } from '../../lib/observability/metrics.ts';
import type { Outages } from '../../lib/observability/outages.ts';
import type { Store } from '../../lib/store/open.ts';
import type { CurrentPolicy } from '../../lib/store/policy.ts';

export interface ServiceContext {
  readonly name: string;
  readonly config: Config;
  readonly logger: Logger;
  readonly metrics: Metrics;
  readonly bus: Bus;
  readonly outages: Outages;
  /** Aborted at SIGTERM, and when another part of the service has failed. */
  readonly shutdown: AbortSignal;
  /** Waits for ClickHouse, and checks the keys. */
  store(): Promise<Store>;
  /** Makes what the config states the store's policy, for a service that archives, samples or filters. */
  policy(): Promise<CurrentPolicy>;
  /** The config, with what the store remembers of the policy where the config is silent. */
  configForStore(): Promise<Config>;
  /** Work that lasts until shutdown. The service waits for it before it exits, and stops if it fails. */
  inBackground(task: Promise<unknown>): void;
  /** `/readyz` answers 200 once the service has said that it is ready, except during an outage. */
  setReady(ready: boolean): void;
}

/** One process of a cluster. To add one, write such a value and name it in cli/services.ts. */
export interface Service {
  /** The default of `--port`. Without one, any free port. */
  readonly port?: number;
  /** Routes beside `/metrics`, `/healthz` and `/readyz`. They are reachable before `run` has begun. */
  routes?(app: FastifyInstance, context: ServiceContext): void | Promise<void>;
  /** May resolve at once or at shutdown. The process stays until shutdown either way. */
  run(context: ServiceContext): Promise<void>;
}
