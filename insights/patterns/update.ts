// Brings `candidates.pattern_id` up to date.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../../lib/config/schema.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import { VERSION } from '../../lib/domain/package.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { changesOf } from '../../lib/store/derived.ts';
import type { Store } from '../../lib/store/open.ts';
import { readEdits, readTitles } from '../../lib/store/patterns/edits.ts';
import {
  CAUSES_TABLE,
  FAILURE_TABLES,
  failurePages,
  type Membership,
  removeFormerMembers,
  type StoredFailure,
  topicSizes,
  writeMembers,
} from '../../lib/store/patterns/members.ts';
import { configForStore } from '../../lib/store/policy.ts';
import { readState, writeState } from '../../lib/store/state.ts';
import { type Enrichment, enrichPending, type Source } from '../../lib/store/traces/enrichment.ts';
import { causeOf } from './cause.ts';
import { createGrouping } from './grouping.ts';
import { assignIds } from './ids.ts';

const CAUSES: Enrichment = {
  table: CAUSES_TABLE,
  versionColumn: 'cause_version',
  // Any release may read traces differently.
  version: VERSION,
  enrich: (candidates) => candidates.map(({ trace }) => causeOf(JSON.parse(trace))),
};

const NO_PATTERN: Membership = {
  pattern_id: '',
  basis: 'signal',
  signal: '',
  tool: '',
  message: -1,
  title: '',
  by_topic: false,
  by_verdict: false,
};

/** It shares the main thread with the gateway. */
const AT_A_STRETCH = 500;

async function editedIds(database: Database): Promise<Set<string>> {
  const [edits, titles] = await Promise.all([readEdits(database), readTitles(database)]);
  return new Set([
    ...[...edits.values()].flatMap(({ pattern_id, merged_into }) => [pattern_id, merged_into]),
    ...[...titles.values()].flatMap(({ pattern_id, written_by }) => (written_by === 'person' ? pattern_id : [])),
  ]);
}

/** Reads the failures three times in pages, so that memory grows with the kinds of failure and not with their number. */
async function regroup(database: Database, suspectRisk: number, signal?: AbortSignal): Promise<number> {
  async function eachFailure(visit: (failure: StoredFailure) => void, afterPage?: () => Promise<void>): Promise<void> {
    for await (const page of failurePages(database, suspectRisk)) {
      for (const [i, failure] of page.entries()) {
        visit(failure);
        if (i % AT_A_STRETCH === 0) await nextTurn();
      }
      await afterPage?.();
      signal?.throwIfAborted();
    }
  }

  const grouping = createGrouping(await topicSizes(database));
  await eachFailure(grouping.observe);

  const overlaps = new Map<string, Map<string, number>>();
  let changes = 0;
  await eachFailure((failure) => {
    const { key, ...described } = grouping.groupOf(failure) ?? {};
    const { pattern_id, ...stored } = failure.membership;
    if (key === undefined ? pattern_id !== '' : canonicalJson(described) !== canonicalJson(stored)) changes++;
    if (key === undefined) return;
    const counts = overlaps.get(key) ?? new Map<string, number>();
    overlaps.set(key, counts.set(pattern_id, (counts.get(pattern_id) ?? 0) + 1));
  });

  const ids = assignIds(overlaps, await editedIds(database));
  const idsHold = [...overlaps].every(([key, counts]) => counts.size === 1 && counts.has(ids.get(key) ?? ''));

  const rows: (Source & Membership)[] = [];
  let moved = 0;
  function keepIfChanged(failure: StoredFailure): void {
    const { trace_key, user_key, configuration, parts, content_hash, membership } = failure;
    const { key = '', ...described } = grouping.groupOf(failure) ?? {};
    const next = { ...NO_PATTERN, ...(ids.has(key) && { ...described, pattern_id: ids.get(key) as string }) };
    const isSame =
      next.pattern_id === '' ? membership.pattern_id === '' : canonicalJson(next) === canonicalJson(membership);
    if (isSame) return;
    rows.push({ trace_key, user_key, configuration, parts, content_hash, ...next });
    moved++;
  }
  if (changes > 0 || !idsHold) await eachFailure(keepIfChanged, () => writeMembers(database, rows.splice(0)));
  await removeFormerMembers(database, suspectRisk);
  return moved;
}

const GROUPED_AT = 'patterns.grouped_at';

/** When it returns, every stored failure that fits a pattern is in it. Gives the number of candidates that changed. */
export async function updatePatterns(store: Store, config: Config, signal?: AbortSignal): Promise<number> {
  const { database } = store;
  const { suspect_risk } = (await configForStore(store, config)).sampling;
  await enrichPending(database, CAUSES, signal);
  signal?.throwIfAborted();
  return database.exclusive('patterns', async () => {
    const inputs = (await changesOf(database, [...FAILURE_TABLES, 'failure_causes'])).stamp;
    const stamp = async (): Promise<string> =>
      `${suspect_risk} ${inputs} ${(await changesOf(database, ['pattern_members'])).stamp}`;
    if ((await readState(database)).get(GROUPED_AT) === (await stamp())) return 0;
    const moved = await regroup(database, suspect_risk, signal);
    await writeState(database, { [GROUPED_AT]: await stamp() });
    return moved;
  });
}
