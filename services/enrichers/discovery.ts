// `goldpan discover` as background work.
import { DISCOVERY_READS, discover } from '../../insights/discover.ts';
import { modelNameFor, openTopicModel, type TopicModel } from '../../insights/topics/model.ts';
import type { Config } from '../../lib/config/schema.ts';
import { HOUR_MS } from '../../lib/domain/time.ts';
import { isOnDisk } from '../../lib/inference/model.ts';
import type { LiveProcess } from '../../lib/observability/live.ts';
import { changesOf } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { hasCandidates } from '../../lib/store/traces/topics.ts';
import { keepCurrent } from './runner.ts';

/** A pass costs about the same however few candidates are new, so it waits for more of them than other enrichers do. */
const REST_FACTOR = 9;

export function keepDiscovered(live: LiveProcess, store: Store, config: Config): void {
  const { database } = store;
  let loaded: { key: string; model: TopicModel } | undefined;

  /** Only a model that the config names is downloaded. One that failed is tried again each hour, or once it is on disk. */
  async function currentModel(signal: AbortSignal): Promise<TopicModel> {
    const name = await modelNameFor(database, config.topics.model);
    const key = `${name} ${isOnDisk(name)} ${Math.floor(Date.now() / HOUR_MS)}`;
    if (loaded?.key === key) return loaded.model;
    const model = await openTopicModel(name, { mayDownload: name === config.topics.model, processes: 1, signal });
    if (model.problem && model.problem !== loaded?.model.problem && !signal.aborted) {
      const level = config.topics.model ? 'warn' : 'info';
      live.logger[level]({ cause: model.problem }, 'Requests are grouped into topics by their words alone.');
    }
    loaded = { key, model };
    return model;
  }

  async function run(signal: AbortSignal): Promise<number> {
    if (!(await hasCandidates(database))) return 0;
    const model = await currentModel(signal);
    return discover(store, config, model, { signal }).finally(() => model.embedder?.rest());
  }

  keepCurrent(live, {
    name: 'discovery',
    restFactor: REST_FACTOR,
    prepare: async () => ({ stamp: (await changesOf(database, DISCOVERY_READS)).stamp, run }),
  });
}
