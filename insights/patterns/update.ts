// Brings `candidates.pattern_id` up to date.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../../lib/config/schema.ts';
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
  toolUses,
  topicSizes,
  writeMembers,
} from '../../lib/store/patterns/members.ts';
import { configForStore } from '../../lib/store/policy.ts';
import { readState, writeState } from '../../lib/store/state.ts';
import { type Enrichment, enrichPending, type Source } from '../../lib/store/traces/enrichment.ts';
import { causeOf } from './cause.ts';
import { createGrouping, type Group } from './grouping.ts';
import { assignIds } from './ids.ts';
import { taskTools } from './task-tools.ts';

const CAUSES: Enrichment = {
  table: CAUSES_TABLE,
  versionColumn: 'cause_version',
  // Any release may read traces differently.
  version: VERSION,
  enrich: (candidates) => candidates.map(({ trace }) => causeOf(JSON.parse(trace))),
};

const DESCRIBING = ['basis', 'signal', 'tool', 'message', 'title', 'by_topic', 'by_verdict'] as const;

const NO_GROUP: Group = {
  key: '',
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
/** While fewer failures than this have changed, they are held, which spares a third reading. */
const MOST_HELD = 5000;

async function editedIds(database: Database): Promise<Set<string>> {
  const [edits, titles] = await Promise.all([readEdits(database), readTitles(database)]);
  return new Set([
    ...[...edits.values()].flatMap(({ pattern_id, merged_into }) => [pattern_id, merged_into]),
    ...[...titles.values()].flatMap(({ pattern_id, written_by }) => (written_by === 'person' ? pattern_id : [])),
  ]);
}

/** Whether the stored row says what the group does, apart from its id. */
function isDescribedBy({ membership }: StoredFailure, group: Group | undefined): boolean {
  if (!group || membership.pattern_id === '') return !group && membership.pattern_id === '';
  return DESCRIBING.every((column) => membership[column] === group[column]);
}

/** Reads the failures in pages, twice or three times, so that memory grows with their kinds and not with their number. */
async function regroup(database: Database, suspectRisk: number, signal?: AbortSignal): Promise<number> {
  async function* pages(): AsyncGenerator<StoredFailure[]> {
    for await (const page of failurePages(database, suspectRisk)) {
      signal?.throwIfAborted();
      yield page;
    }
  }
  async function eachFailure(visit: (failure: StoredFailure) => void): Promise<void> {
    for await (const page of pages()) {
      for (const [i, failure] of page.entries()) {
        visit(failure);
        if (i % AT_A_STRETCH === 0) await nextTurn();
      }
    }
  }

  const grouping = createGrouping(await topicSizes(database), taskTools(await toolUses(database)));
  await eachFailure(grouping.observe);

  const overlaps = new Map<string, Map<string, number>>();
  const changed: StoredFailure[] = [];
  await eachFailure((failure) => {
    const group = grouping.groupOf(failure);
    if (changed.length < MOST_HELD && !isDescribedBy(failure, group)) changed.push(failure);
    if (!group) return;
    const { pattern_id } = failure.membership;
    const counts = overlaps.get(group.key) ?? new Map<string, number>();
    overlaps.set(group.key, counts.set(pattern_id, (counts.get(pattern_id) ?? 0) + 1));
  });
  const ids = assignIds(overlaps, await editedIds(database));

  function newRow(failure: StoredFailure): (Source & Membership)[] {
    const { trace_key, user_key, configuration, parts, content_hash, membership } = failure;
    const group = grouping.groupOf(failure);
    const pattern_id = (group && ids.get(group.key)) ?? '';
    if (pattern_id === membership.pattern_id && isDescribedBy(failure, group)) return [];
    const { key: _key, ...described } = group && pattern_id ? group : NO_GROUP;
    return [{ trace_key, user_key, configuration, parts, content_hash, pattern_id, ...described }];
  }

  const idsHold = [...overlaps].every(([key, counts]) =>
    [...counts.keys()].every((id) => id === '' || id === ids.get(key)),
  );
  let moved = 0;
  for await (const page of idsHold && changed.length < MOST_HELD ? [changed] : pages()) {
    const rows = page.flatMap(newRow);
    await writeMembers(database, rows);
    moved += rows.length;
  }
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
