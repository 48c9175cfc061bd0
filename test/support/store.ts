import { afterEach } from 'vitest';
import { toConfig } from '../../lib/config/schema.ts';
import { readRecord } from '../../lib/formats/files/record.ts';
import { openStore } from '../../lib/store/open.ts';
import { startPipeline } from '../../pipeline/embedded/pipeline.ts';
import { scratchFolder } from './cli.ts';

let current;

/** chdb binds one data folder to a process, so the store of one test must close before the next opens. */
export async function closeStore() {
  await current?.close();
  current = undefined;
}
afterEach(closeStore);

export async function freshStore(dataFolder = scratchFolder(), options = {}) {
  await closeStore();
  current = await openStore({ dataFolder, ...options });
  return current;
}

/** The real stages in this process. Each call of the result sends one batch, and gives every stage's outcomes. */
export async function pipelineOn(store, settings = {}, { successRate, advise } = {}) {
  let outcomes = {};
  const { toSampler: push } = await startPipeline({
    config: { ...toConfig(settings), successRate },
    advise,
    store,
    corpus: async () => undefined,
    observe: (report) => {
      outcomes[report.stage] = report.outcomes;
    },
  });
  return async (records) => {
    outcomes = {};
    await push(
      records.map((record) => ({
        origin: 'test',
        value: record.kind === 'revisit' ? record : readRecord(Buffer.from(JSON.stringify(record))),
      })),
    );
    return outcomes;
  };
}
