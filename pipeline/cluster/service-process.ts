import { once } from 'node:events';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../../lib/config/schema.ts';
import { OutageError } from '../../lib/domain/errors.ts';
import { listen } from '../../lib/http/server.ts';
import { openBus } from '../../lib/kafka/bus.ts';
import type { Logger } from '../../lib/observability/logger.ts';
import { addOperationsRoutes, createMetrics } from '../../lib/observability/metrics.ts';
import { watchOutages } from '../../lib/observability/outages.ts';
import { keysFolder } from '../../lib/store/connection/data-folder.ts';
import { measureInserts } from '../../lib/store/connection/database.ts';
import { readKeys } from '../../lib/store/keys.ts';
import { openStore, type Store } from '../../lib/store/open.ts';
import { adoptPolicy, configForStore } from '../../lib/store/policy.ts';
import { probeStore } from '../store-watch.ts';
import type { Service, ServiceContext } from './service.ts';

interface ServiceOptions {
  readonly name: string;
  readonly config: Config;
  readonly dataFolder: string;
  readonly logger: Logger;
  readonly app: FastifyInstance;
  readonly address: { readonly host: string; readonly port: number };
  /** Abort it to stop the service, which also aborts it on a failure. */
  readonly stop: AbortController;
}

/** Runs a service until it is stopped. Rejects with the first refusal or bug, once everything has wound down. */
export async function runService(service: Service, options: ServiceOptions): Promise<void> {
  const { name, config, dataFolder, logger, app, stop } = options;
  const tasks: Promise<unknown>[] = stop.signal.aborted ? [] : [once(stop.signal, 'abort')];
  const bus = openBus(logger);
  // A missing key is refused at once, even while ClickHouse is away.
  await readKeys(keysFolder(dataFolder));

  const metrics = createMetrics();
  const outages = watchOutages(logger, metrics, stop.signal);
  const wrap = measureInserts(metrics);
  const warn = (message: string): void => logger.error(message);
  const failures: unknown[] = [];
  let store: Promise<Store> | undefined;
  let isReady = false;

  function fail(error: unknown): void {
    // An outage that a shutdown cut short has lost nothing: what was not committed comes again.
    if (!(error instanceof OutageError && stop.signal.aborted)) failures.push(error);
    stop.abort();
  }

  async function open(): Promise<Store> {
    const opened = await outages.waitOut('clickhouse', () =>
      openStore({ dataFolder, retention: config.retention, holdoutRate: config.curation.holdout_rate, wrap, warn }),
    );
    context.inBackground(probeStore(context, opened.database));
    return opened;
  }

  const context: ServiceContext = {
    name,
    config,
    logger,
    metrics,
    bus,
    outages,
    shutdown: stop.signal,
    store: () => (store ??= open()),
    async policy() {
      const opened = await context.store();
      return outages.waitOut('clickhouse', () => adoptPolicy(opened, config, (text) => logger.warn(text)));
    },
    async configForStore() {
      const opened = await context.store();
      return outages.waitOut('clickhouse', () => configForStore(opened, config));
    },
    inBackground: (task) => void tasks.push(task.catch(fail)),
    setReady(ready) {
      if (ready && !isReady) logger.info('Ready.');
      isReady = ready;
    },
  };

  addOperationsRoutes(app, metrics, () => {
    if (stop.signal.aborted) return ['shutdown'];
    return isReady || outages.current().length > 0 ? outages.current() : ['start'];
  });
  await service.routes?.(app, context);
  logger.info({ address: await listen(app, options.address.host, options.address.port) }, 'Listening.');

  context.inBackground(service.run(context));
  for (const task of tasks) await task;
  await app.close();
  await bus.close();
  await (await store?.catch(() => undefined))?.close();
  if (failures.length > 0) throw failures[0];
  logger.info('Stopped.');
}
