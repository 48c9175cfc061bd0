import { boundedGroups } from '../../domain/collections.ts';
import type { SignalFacts } from '../../domain/conversation.ts';
import type { TraceRecord } from '../../domain/trace.ts';
import { assess } from '../../signals/signals.ts';
import { defineBatchTask } from '../../workers/pool.ts';
import { selectParts } from '../archive/rows.ts';
import { type Database, rowPages } from '../connection/database.ts';

interface StoredText {
  readonly trace_key: string;
  readonly trace: string;
}

function assessEach(rows: readonly StoredText[]): SignalFacts[] {
  return rows.map(({ trace }) => assess(JSON.parse(trace) as TraceRecord));
}

const assessOnWorkers = defineBatchTask(import.meta.url, assessEach, ({ trace }) => trace.length);

/** Small enough for a query's parameters. */
const ONE_STATEMENT = { bytes: 32_000_000, items: 250 };

/**
 * Gives signals to the candidates that have none and that no replay can reach, from their filtered text. Their stratum
 * and rate stay, since the traces that were sampled out beside them cannot be assessed. Gives their number.
 */
export async function assessUnarchived(database: Database): Promise<number> {
  const pages = rowPages<StoredText>(
    database,
    `SELECT trace_key, trace FROM goldpan.traces FINAL WHERE sampled AND NOT expired AND risk = 0`,
  );
  let assessed = 0;
  for await (const page of pages) {
    const parts = await selectParts(
      database,
      page.map((row) => row.trace_key),
    );
    const archived = new Set(parts.map((part) => part.trace_key));
    const unarchived = page.filter((row) => !archived.has(row.trace_key));
    for (const rows of boundedGroups(unarchived, ({ trace }) => trace.length, ONE_STATEMENT)) {
      const found = (await assessOnWorkers(rows, undefined))
        .map((assessment, i) => ({ ...assessment, key: rows[i]?.trace_key ?? '' }))
        .filter(({ risk }) => risk > 0);
      if (found.length === 0) continue;
      // Of two rows with one revision, the later holds.
      await database.command(
        `INSERT INTO goldpan.traces
         SELECT * REPLACE (
           splitByWhitespace({signals:Array(String)}[indexOf({keys:Array(String)}, trace_key)]) AS signals,
           {risks:Array(Float64)}[indexOf({keys:Array(String)}, trace_key)] AS risk
         ) FROM goldpan.traces FINAL WHERE trace_key IN {keys:Array(String)}`,
        {
          keys: found.map(({ key }) => key),
          signals: found.map(({ signals }) => signals.join(' ')),
          risks: found.map(({ risk }) => risk),
        },
      );
      assessed += found.length;
    }
  }
  return assessed;
}
