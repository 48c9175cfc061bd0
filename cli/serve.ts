import { once } from 'node:events';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../lib/config/schema.ts';
import { OutageError } from '../lib/domain/errors.ts';
import { listen } from '../lib/http/server.ts';
import type { Logger } from '../lib/observability/logger.ts';
import type { Metrics } from '../lib/observability/metrics.ts';
import { addOperationsRoutes } from '../lib/observability/metrics.ts';
import { watchOutages } from '../lib/observability/outages.ts';
import type { Store } from '../lib/store/open.ts';
import { configForStore } from '../lib/store/policy.ts';
import { startAssembling } from '../pipeline/embedded/assembling.ts';
import type { Inlet } from '../pipeline/embedded/connect.ts';
import { startPipeline } from '../pipeline/embedded/pipeline.ts';
import { watchOpenTraces, watchOrphanFeedback } from '../pipeline/late-signals.ts';
import { createStageObserver } from '../pipeline/stage-observer.ts';
import { keepHouse, probeStore } from '../pipeline/store-watch.ts';
import { watchCorpus } from '../services/contamination/watch.ts';
import { addGateway } from '../services/gateway/gateway.ts';
import { createWorkbenchState, warmUp } from '../web/server/state.ts';
import { addWorkbench } from '../web/server/workbench.ts';

interface ServeOptions {
  readonly app: FastifyInstance;
  readonly port: number;
  readonly config: Config;
  readonly store: Store;
  readonly logger: Logger;
  readonly metrics: Metrics;
  /** Abort it to stop. A failure aborts it too. */
  readonly stop: AbortController;
  onListening(url: string): void;
}

const STAGES = ['gateway', 'assembler', 'sampler', 'privacy', 'dedup', 'contamination', 'sink'];
const TICK_MS = 250;

/** The gateway, the workbench and every stage in this process, until it is stopped. Whatever was acknowledged is stored by then. */
export async function serve({
  app,
  port,
  config,
  store,
  logger,
  metrics,
  stop,
  onListening,
}: ServeOptions): Promise<void> {
  const { archive, database } = store;
  const stopped = stop.signal.aborted || once(stop.signal, 'abort');
  const outages = watchOutages(logger, metrics, stop.signal);
  const observe = createStageObserver(metrics, STAGES);
  const failures: unknown[] = [];

  function stopOnBug(error: unknown): void {
    if (error instanceof OutageError) return;
    failures.push(error);
    stop.abort();
  }

  /** Clients send again after a 503 and give up after a 500, so any failure to store is an outage to them. */
  const acknowledging =
    <Value>(inlet: Inlet<Value>) =>
    (values: Value[]): Promise<void> =>
      outages
        .attempt('clickhouse', () => inlet(values.map((value) => ({ origin: 'request', value }))))
        .catch((error: unknown) => {
          stopOnBug(error);
          throw error instanceof OutageError
            ? error
            : new OutageError('Goldpan could not store this, and is stopping.');
        });

  const watcher = await watchCorpus(config.contamination.corpus, { database, log: logger });
  try {
    const advise = (advice: string): void => logger.warn(advice);
    const pipeline = await startPipeline({ config, store, corpus: watcher.corpus, observe, advise });
    const assembling = startAssembling({ config: config.assembler, store, pipeline, observe, adopts: 'any' });
    const destination = {
      records: acknowledging(pipeline.toSampler),
      spans: acknowledging(assembling.push),
      rejected: archive.keepRejected,
    };
    watchOpenTraces(metrics, assembling.openTraces);
    watchOrphanFeedback(metrics, database);
    addGateway(app, { ...config.gateway, drop: pipeline.dropped }, { destination, logger, metrics, observe });
    const workbench = createWorkbenchState(store, await configForStore(store, config), metrics);
    addWorkbench(app, () => workbench, logger);
    addOperationsRoutes(app, metrics, () => outages.current());
    onListening(await listen(app, config.server.host, port));

    const watching = { logger, metrics, outages, shutdown: stop.signal };
    keepHouse(watching, database);
    const chores = [
      warmUp(workbench),
      outages.every(TICK_MS, 'clickhouse', () => assembling.tick(false)).catch(stopOnBug),
      probeStore(watching, database).catch(stopOnBug),
    ];
    await stopped;
    await Promise.all([app.close(), ...chores]);
    if (failures.length > 0) throw failures[0];
    await assembling.tick(true);
  } finally {
    await watcher.close();
  }
}
