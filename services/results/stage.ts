import type { ResultRecord } from '../../lib/domain/run.ts';
import { drop, forward, type Stage } from '../../lib/domain/stage.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { insertResults } from '../../lib/store/curation/results.ts';

/** Stores what `goldpan run` has filtered and published. Revisions make a repeat or a reordering harmless. */
export function createResultsStage(database: Database): Stage<ResultRecord, ResultRecord> {
  return {
    name: 'results',
    async process(batch) {
      const erased = await insertResults(database, batch);
      return batch.map((record) => (erased.has(record) ? drop('erased') : forward(record)));
    },
  };
}
