import { UsageError } from '../../lib/domain/errors.ts';
import { MAX_ID_LENGTH } from '../../lib/domain/limits.ts';
import { barPerson } from '../../lib/store/archive/erased.ts';
import { deleteRejected } from '../../lib/store/archive/rows.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type Copy, copiesOfErased, listVersions } from '../../lib/store/curation/versions.ts';
import { holdersOfErased } from '../../lib/store/erasure/copied.ts';
import {
  deleteRows,
  dueForErasure,
  markCasesErased,
  spreadTombstones,
  sweep,
} from '../../lib/store/erasure/erasure.ts';
import { storedAmong, versionsHolding } from '../../lib/store/erasure/search.ts';
import { addTombstones, listBars, readBars, releaseDropped } from '../../lib/store/erasure/tombstones.ts';
import type { Store } from '../../lib/store/open.ts';
import { findPerson, findTrace, type Reach, searchArchive, type Targets } from './search.ts';

/** A user id or an e-mail address, or a trace id. */
export type Subject = { readonly user: string } | { readonly trace: string };

export const MENTION_CHOICES = ['erase', 'keep'] as const;

export interface ForgetOptions {
  /** Whether to erase records that only mention the person, now and later. Required if there are many. */
  readonly mentions?: (typeof MENTION_CHOICES)[number] | undefined;
  readonly dryRun?: boolean | undefined;
}

type Counts = Readonly<Record<string, number>>;

export interface Erasure {
  /** Only `erased` changes anything. With another outcome, the other fields say what would be erased. */
  readonly outcome: 'erased' | 'counted' | 'needs_choice';
  readonly matched: boolean;
  /** How many of each kind. */
  readonly counts: Counts;
  /** Null for a trace. */
  readonly reach: Reach | null;
  readonly case_ids: readonly string[];
  /** Other cases, which lose only the tool results that they copied from an erased trace. */
  readonly trimmed_case_ids: readonly string[];
  /** As `name@version`. */
  readonly amended_versions: readonly string[];
  /** Files outside the store, which a person must delete. */
  readonly copies: readonly Copy[];
}

type Tally = Omit<Erasure, 'outcome' | 'reach'>;

/** Allows for the clocks of other machines, and for a record that was on its way to the archive. */
const CLOCK_SLACK_MS = 600_000;

const isAny = (counts: Counts): boolean => Object.values(counts).some((count) => count > 0);

function checked(id: string): string {
  const identifier = id.trim();
  if (/[\p{L}\p{N}]/u.test(identifier) && identifier.length <= MAX_ID_LENGTH) return identifier;
  throw new UsageError(`An id needs a letter or a digit, and has at most ${MAX_ID_LENGTH} characters.`);
}

async function trimmedCases(database: Database, traceKeys: readonly string[] = []): Promise<string[]> {
  return [...new Set((await holdersOfErased(database, traceKeys)).map(({ revision }) => revision.case.id))].sort();
}

async function count({ database }: Store, { traceKeys, caseIds, rejected, rows }: Targets): Promise<Tally> {
  const traces = await storedAmong(database, traceKeys);
  const trimmed = (await trimmedCases(database, traceKeys)).filter((id) => !caseIds.includes(id));
  const versions = await versionsHolding(database, [...caseIds, ...trimmed]);
  const counts = {
    traces: traces.length,
    candidates: traces.filter((trace) => trace.candidate).length,
    cases: caseIds.length,
    versions: versions.length,
    rejected_records: rejected.length,
  };
  const matched = isAny(counts) || rows.length + trimmed.length > 0;
  return { matched, counts, case_ids: caseIds, trimmed_case_ids: trimmed, amended_versions: versions, copies: [] };
}

/** `bar` writes the person's tombstone, and gives whatever has arrived since the search. */
async function erase({ database }: Store, targets: Targets, bar?: () => Promise<Partial<Targets>>): Promise<Tally> {
  const before = new Map((await listVersions(database)).map((v) => [`${v.dataset}@${v.version}`, v.erased]));
  const late = await bar?.();
  const rejected = [...new Set([...targets.rejected, ...(late?.rejected ?? [])])];
  await addTombstones(database, [...targets.traceKeys, ...(late?.traceKeys ?? [])]);
  await markCasesErased(database, targets.caseIds);
  await deleteRejected(database, rejected);
  const unkeyed = { ...(await deleteRows(database, targets.rows)), rejected_records: rejected.length };
  await spreadTombstones(database);
  const { cases, ...traces } = await dueForErasure(database);
  const trimmed = await trimmedCases(database);
  const copies = await copiesOfErased(database, trimmed);
  const swept = await sweep(database);
  for (const [kind, rows] of Object.entries(unkeyed)) swept[kind] = (swept[kind] ?? 0) + rows;
  const amended = (await listVersions(database))
    .map(({ dataset, version, erased }) => ({ name: `${dataset}@${version}`, erased }))
    .filter(({ name, erased }) => erased !== before.get(name))
    .map(({ name }) => name);
  const counts = { ...traces, cases: cases.length, versions: amended.length, ...swept };
  const matched = isAny(counts) || trimmed.length > 0;
  return {
    matched,
    counts,
    case_ids: cases,
    trimmed_case_ids: trimmed,
    amended_versions: amended,
    copies: matched ? copies : [],
  };
}

async function forgetPerson(store: Store, identifier: string, { mentions, dryRun }: ForgetOptions): Promise<Erasure> {
  const { database, identity } = store;
  const userKey = identity.userKey(identifier);
  const since = Date.now() - CLOCK_SLACK_MS;
  const { own, all, reach, needsChoice } = await findPerson(store, identifier);
  const targets = mentions === 'keep' ? own : all;
  if (needsChoice && !mentions) return { outcome: 'needs_choice', reach, ...(await count(store, targets)) };
  if (dryRun) return { outcome: 'counted', reach, ...(await count(store, targets)) };

  async function bar(): Promise<Partial<Targets>> {
    if (mentions === 'keep') return addTombstones(database, [userKey]).then(() => ({}));
    const chosen = mentions === 'erase' || (await readBars(database)).get(userKey)?.chosen;
    await barPerson(database, identity, identifier, chosen);
    const { traces, rejected } = await searchArchive(store, identifier, since);
    return { traceKeys: [...traces.keys()], rejected };
  }
  return { outcome: 'erased', reach, ...(await erase(store, targets, bar)) };
}

/**
 * Erases a trace, or every trace and case in which a person appears, from the store, the archive and the disk.
 * The tombstones stay even if nothing matched, since the subject's traces may still be on their way.
 */
export function forget(store: Store, subject: Subject, options: ForgetOptions = {}): Promise<Erasure> {
  const identifier = checked('user' in subject ? subject.user : subject.trace);
  return store.database.exclusive('curation', async () => {
    if ('user' in subject) return forgetPerson(store, identifier, options);
    const targets = await findTrace(store, identifier);
    if (options.dryRun) return { outcome: 'counted', reach: null, ...(await count(store, targets)) };
    return { outcome: 'erased', reach: null, ...(await erase(store, targets)) };
  });
}

export interface Lifted {
  readonly lifted: boolean;
  /** Traces that the bar dropped on arrival, and that can now be sent again. */
  readonly released_traces: number;
}

/** Takes the identifier, or the key that `listBars` shows. The person's own traces, and all that was erased, stay out. */
export function liftBar({ database, identity }: Store, id: string): Promise<Lifted> {
  const keys = [checked(id), identity.userKey(id)];
  return database.exclusive('curation', async () => {
    const bar = (await listBars(database)).find(({ key }) => keys.includes(key));
    if (bar) await addTombstones(database, [bar.key]);
    await releaseDropped(database);
    return { lifted: bar !== undefined, released_traces: bar?.dropped ?? 0 };
  });
}
