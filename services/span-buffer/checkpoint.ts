import { randomUUID } from 'node:crypto';
import { Mutex } from 'async-mutex';
import { findAbandonedCheckpoints, scanTraceKeys, writeCheckpoints } from '../../lib/store/archive/arrivals.ts';
import type { Database } from '../../lib/store/connection/database.ts';

const RENEW_MS = 5000;
export const ABANDONED_AFTER_SECONDS = 15;

/** The clock may be set back a little between the checkpoint and the arrival that it covers. */
const MARGIN_MS = 1000;

/**
 * What lets open traces outlive their process, at the cost of one small insert every few seconds.
 * It records a time before which every span that this span buffer archived has been passed on.
 */
interface Checkpoint {
  /** Call before archiving spans. */
  cover(): Promise<void>;
  /** Moves the checkpoint up or, with nothing open, lifts it. Unless forced, at most every few seconds. */
  renew(force: boolean): Promise<void>;
}

/** `oldestOpen` gives the epoch milliseconds at which the oldest trace was opened. */
export function createCheckpoint(database: Database, oldestOpen: () => number | undefined): Checkpoint {
  const assembler = randomUUID();
  const turn = new Mutex();
  let isSet = false;
  let writtenAt = 0;

  async function write(): Promise<void> {
    const oldest = oldestOpen();
    // A write that fails may still have been stored.
    isSet &&= oldest !== undefined;
    await writeCheckpoints(database, [
      { assembler, open_since: oldest === undefined ? 0 : (oldest - MARGIN_MS) * 1000 },
    ]);
    isSet = oldest !== undefined;
    writtenAt = Date.now();
  }

  // After a long silence, another span buffer may have taken this one for dead and lifted its checkpoint.
  const isFresh = (): boolean => Date.now() - writtenAt < RENEW_MS * 2;

  return {
    cover: () => turn.runExclusive(() => (isSet && isFresh() ? undefined : write())),
    renew: (force) =>
      turn.runExclusive(() => (isSet && (force || Date.now() - writtenAt >= RENEW_MS) ? write() : undefined)),
  };
}

/** Passes on the traces that span buffers left open when they died. Closing a trace twice does no harm. */
export async function adoptAbandoned(
  database: Database,
  silentForSeconds: number,
  close: (traceKeys: readonly string[]) => Promise<void>,
): Promise<void> {
  const checkpoints = await findAbandonedCheckpoints(database, silentForSeconds);
  if (checkpoints.length === 0) return;
  const range = {
    from: Math.min(...checkpoints.map((checkpoint) => checkpoint.open_since)),
    to: Number.MAX_SAFE_INTEGER,
  };
  for await (const traceKeys of scanTraceKeys(database, range, ['spans', 'scores'])) await close(traceKeys);
  await writeCheckpoints(
    database,
    checkpoints.map(({ assembler }) => ({ assembler, open_since: 0 })),
  );
}
