import type { FilteredTrace } from '../../lib/domain/flow.ts';
import { drop, forward, type Stage } from '../../lib/domain/stage.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { addDropped, barredAmong, findErased } from '../../lib/store/erasure/tombstones.ts';
import { insertTraces } from '../../lib/store/traces/traces.ts';

/** Stores every revision that it is given; the table keeps the highest. What it forwards is on disk. */
export function createSink(database: Database): Stage<FilteredTrace, FilteredTrace> {
  return {
    name: 'sink',
    async process(batch) {
      const barred = await barredAmong(database);
      const erased = await findErased(
        database,
        batch.flatMap(({ decision }) => [decision.trace_key, decision.user_key]),
      );
      // The filter can find an erased person whom the archive let in. The next sweep deletes the raw copy.
      const dropped = new Map<string, string>();
      for (const { decision, candidate } of batch) {
        const bar = erased.has(decision.user_key) ? '' : barred(candidate?.identity_keys ?? [])[0];
        if (bar !== undefined && !erased.has(decision.trace_key)) dropped.set(decision.trace_key, bar);
      }
      await addDropped(database, dropped);
      const isErased = ({ decision: { trace_key } }: FilteredTrace): boolean =>
        erased.has(trace_key) || dropped.has(trace_key);
      await insertTraces(
        database,
        batch.filter((trace) => !isErased(trace)),
      );
      return batch.map((trace) => (isErased(trace) ? drop('erased') : forward(trace)));
    },
  };
}
