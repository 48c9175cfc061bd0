import type { Database } from '../connection/database.ts';
import { readState, writeState } from '../state.ts';

const RULES = 'replay.rules';
const NEXT_ARRIVAL = 'replay.next_arrival';

/** The first time of arrival that has not been replayed under these rules. */
export async function readReplayMark(database: Database, rules: string): Promise<number> {
  const state = await readState(database);
  return state.get(RULES) === rules ? Number(state.get(NEXT_ARRIVAL)) : 0;
}

export async function writeReplayMark(database: Database, rules: string, nextArrival: number): Promise<void> {
  await writeState(database, { [RULES]: rules, [NEXT_ARRIVAL]: String(nextArrival) });
}
