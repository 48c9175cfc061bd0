// Brings `candidates.pattern_id` up to date.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../../lib/config/schema.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import { SUSPECT_RISK } from '../../lib/signals/signals.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import type { Store } from '../../lib/store/open.ts';
import { readEdits, readTitles } from '../../lib/store/patterns/edits.ts';
import {
  CAUSES_TABLE,
  failurePages,
  type Membership,
  removeFormerMembers,
  type StoredFailure,
  topicSizes,
  writeMembers,
} from '../../lib/store/patterns/members.ts';
import { type Enrichment, enrichPending } from '../../lib/store/traces/enrichment.ts';
import { causeOf } from './cause.ts';
import { createGrouping } from './grouping.ts';
import { assignIds } from './ids.ts';

const CAUSES: Enrichment = {
  table: CAUSES_TABLE,
  versionColumn: 'cause_version',
  // Raise it when `causeOf` or the signals change.
  version: '1',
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

export interface PatternsUpdate {
  /** Failing and suspect candidates. */
  readonly failures: number;
  /** Those of them that are in a pattern. */
  readonly grouped: number;
  readonly patterns: number;
  /** Candidates whose pattern or title this call changed. */
  readonly moved: number;
}

/** Reads the failures three times in pages, so that memory grows with the kinds of failure and not with their number. */
async function regroup(database: Database, suspectRisk: number, signal?: AbortSignal): Promise<PatternsUpdate> {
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
  let [failures, grouped, changes] = [0, 0, 0];
  await eachFailure((failure) => {
    const { key, ...described } = grouping.groupOf(failure) ?? {};
    const { pattern_id, ...stored } = failure.membership;
    failures++;
    if (key === undefined ? pattern_id !== '' : canonicalJson(described) !== canonicalJson(stored)) changes++;
    if (key === undefined) return;
    grouped++;
    const counts = overlaps.get(key) ?? new Map<string, number>();
    overlaps.set(key, counts.set(pattern_id, (counts.get(pattern_id) ?? 0) + 1));
  });

  const named = [...(await readTitles(database)).values()].filter(({ written_by }) => written_by === 'person');
  const edits = [...(await readEdits(database)).values(), ...named];
  const ids = assignIds(overlaps, new Set(edits.map(({ pattern_id }) => pattern_id)));
  const idsHold = [...overlaps].every(([key, counts]) => counts.size === 1 && counts.has(ids.get(key) ?? ''));

  const rows: Parameters<typeof writeMembers>[1][number][] = [];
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
  return { failures, grouped, patterns: ids.size, moved };
}

/** When it returns, every stored failure that fits a pattern is in it. */
export async function updatePatterns(
  { database }: Store,
  _config: Config,
  signal?: AbortSignal,
): Promise<PatternsUpdate> {
  await enrichPending(database, CAUSES, signal);
  signal?.throwIfAborted();
  return database.exclusive('patterns', () => regroup(database, SUSPECT_RISK, signal));
}
