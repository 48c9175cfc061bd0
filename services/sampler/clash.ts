// Two traces can come under one id, as when two agents each count from 1. Merged, one would get the other's outcome.

import { groupBy } from '../../lib/domain/collections.ts';
import type { TraceHeader } from '../../lib/domain/conversation.ts';
import { userTurns } from '../../lib/domain/conversation.ts';
import type { RecordPart } from '../../lib/domain/flow.ts';
import { type Rejection, reject } from '../../lib/domain/stage.ts';
import { wholeTrace } from '../../lib/formats/files/record.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';
import { type Archive, type NewPart, partId } from '../../lib/store/archive/archive.ts';
import type { StoredDecision } from '../../lib/store/archive/arrivals.ts';
import type { CurrentFilter } from '../../lib/store/privacy/filter.ts';
import { readArchivedRecord } from './gather.ts';

export type TracePart = Extract<RecordPart, { kind: 'trace' }>;

const differ = (one: string | undefined, other: string | undefined): boolean =>
  !!one && !!other && one.toLowerCase() !== other.toLowerCase();

/** A visitor may sign in halfway, so another user or session is another trace only if the conversation differs too. */
function isOtherConversation(one: TracePart, other: TracePart): boolean {
  const [a, b] = [one.outline.header, other.outline.header];
  if (!differ(a.user_id, b.user_id) && !differ(a.session_id, b.session_id)) return false;
  const [these = [], those = []] = [one, other].map(({ payload }) =>
    payload.length > 0 ? userTurns(wholeTrace(payload).messages) : [],
  );
  return these.slice(0, those.length).some((turn, i) => turn !== those[i]);
}

export function clashes(one: TracePart, other: TracePart): boolean {
  return differ(one.outline.header.agent, other.outline.header.agent) || isOtherConversation(one, other);
}

/** The names pass through the filter, because a rejection goes to logs. */
function namesIn(filter: PrivacyFilter, { trace_id, agent, user_id }: TraceHeader): { id: string; agent: string } {
  const { value } = filter.filterTrace({ trace_id, agent, user_id, messages: [] });
  return { id: value.trace_id, agent: value.agent ?? '' };
}

function clashWith(filter: PrivacyFilter, record: TracePart, otherAgent: string): Rejection {
  const { id, agent } = namesIn(filter, record.outline.header);
  const clash = differ(agent, otherAgent)
    ? `a trace of the agent "${otherAgent}", and this record is from the agent "${agent}"`
    : 'a conversation of another user or session';
  return reject('id_clash', `trace_id "${id}" already belongs to ${clash}. Give each trace an id of its own`);
}

/** Why this record cannot join these others, if it cannot. */
export async function clashAmong(
  currentFilter: CurrentFilter,
  record: TracePart,
  others: readonly RecordPart[],
): Promise<Rejection | undefined> {
  const other = others.filter((part) => part.kind === 'trace').find((part) => clashes(record, part));
  if (!other) return undefined;
  const filter = await currentFilter();
  return clashWith(filter, record, namesIn(filter, other.outline.header).agent);
}

interface Known {
  readonly archive: Archive;
  readonly currentFilter: CurrentFilter;
  readonly decisions: ReadonlyMap<string, StoredDecision>;
}

/** The new records that belong to another trace than the first to use their id, by `partId`. */
export async function findClashes(
  { archive, currentFilter: readFilter, decisions }: Known,
  parts: readonly (NewPart & { record: RecordPart })[],
): Promise<Map<string, Rejection>> {
  let filter: Promise<PrivacyFilter> | undefined;
  const currentFilter: CurrentFilter = () => (filter ??= readFilter());
  const offered = parts.filter((part) => part.kind === 'trace');
  const archived = await archive.partsOf([...new Set(offered.map((part) => part.trace_key))]);
  const archivedIds = new Set(archived.map(partId));
  const fresh = offered.filter((part) => !archivedIds.has(partId(part)));
  const freshKeys = new Set(fresh.map((part) => part.trace_key));
  const earlier = groupBy(
    archived.filter((part) => freshKeys.has(part.trace_key)).sort((a, b) => a.arrived_at - b.arrived_at),
    (part) => part.trace_key,
  );
  const firsts = [...earlier.values()].flatMap((own) => own.find((part) => part.kind === 'trace') ?? []);
  const owners = new Map<string, RecordPart[]>();
  for await (const { part, payload } of archive.load(firsts)) owners.set(part.trace_key, [readArchivedRecord(payload)]);

  /** The row still names the agent of a record that has left the archive. The agent of spans is only a guess. */
  async function clashWithRow(traceKey: string, record: TracePart): Promise<Rejection | undefined> {
    const { agent } = decisions.get(traceKey) ?? {};
    const isArchived = earlier.get(traceKey)?.some((part) => part.kind === 'trace' || part.kind === 'spans');
    if (isArchived || !differ(record.outline.header.agent, agent)) return undefined;
    const filter = await currentFilter();
    return differ(namesIn(filter, record.outline.header).agent, agent)
      ? clashWith(filter, record, agent ?? '')
      : undefined;
  }

  const found = new Map<string, Rejection>();
  for (const part of fresh) {
    const [key, record] = [part.trace_key, part.record as TracePart];
    const others = owners.get(key) ?? [];
    const isKnown = others.length > 0 || decisions.has(key);
    const rejection =
      isKnown && ((await clashWithRow(key, record)) ?? (await clashAmong(currentFilter, record, others)));
    if (rejection) found.set(partId(part), rejection);
    else owners.set(key, [...others.slice(0, 1), record]);
  }
  return found;
}
