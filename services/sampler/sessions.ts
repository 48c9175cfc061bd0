// What a conversation means for each of its traces. Feedback on the session, and a complaint in a later turn, count as
// further parts of a trace, so a decision that knows of them outranks one that does not.

import { groupBy } from '../../lib/domain/collections.ts';
import type { SignalFacts, TraceHeader } from '../../lib/domain/conversation.ts';
import type { SealedPart } from '../../lib/domain/flow.ts';
import type { Identity } from '../../lib/domain/identity.ts';
import type { Feedback } from '../../lib/domain/trace.ts';
import { readRecord } from '../../lib/formats/files/record.ts';
import { asLabel } from '../../lib/formats/spans/values.ts';
import type { SignalName } from '../../lib/signals/signals.ts';
import { addMembers, findEventfulSessions, type SessionMember } from '../../lib/store/archive/sessions.ts';
import type { Store } from '../../lib/store/open.ts';

export interface SessionParts {
  readonly feedback: readonly Feedback[];
  /** The user complains in a later turn, or in this one about an earlier. */
  readonly leadsToComplaint: boolean;
}

export const NO_SESSION_PARTS: SessionParts = { feedback: [], leadsToComplaint: false };

export const countOf = ({ feedback, leadsToComplaint }: SessionParts): number =>
  feedback.length + Number(leadsToComplaint);

const COMPLAINTS: readonly SignalName[] = [
  'user_corrects',
  'user_repeats',
  'user_gives_up',
  'user_angry',
  'asks_for_person',
];

export function complains({ feedback = [] }: TraceHeader, { signals }: SignalFacts): boolean {
  return feedback.some(({ rating }) => rating === 'negative') || COMPLAINTS.some((name) => signals.includes(name));
}

export function memberKeys(
  identity: Identity,
  { session_id = '', agent, user_id }: Pick<TraceHeader, 'session_id' | 'agent' | 'user_id'>,
): Pick<SessionMember, 'session_id_key' | 'agent_key' | 'user_key'> {
  return {
    session_id_key: identity.sessionKey({ session_id }),
    agent_key: agent ? identity.contentHash(agent.toLowerCase()) : '',
    user_key: identity.userKey(user_id),
  };
}

function feedbackIn(payload: Uint8Array): Feedback {
  const record = readRecord(payload);
  if (record.kind !== 'session_feedback') throw new Error('Feedback on a session no longer reads as such.');
  return record.feedback;
}

export function feedbackMember({ archive, identity }: Store, part: SealedPart): SessionMember {
  const { agent, user_id } = feedbackIn(archive.open(part));
  return {
    ...memberKeys(identity, { session_id: part.trace_id, agent: asLabel(agent), user_id: asLabel(user_id) }),
    trace_key: part.trace_key,
    is_feedback: true,
    session_key: '',
    time: null,
    complains: false,
    revision: 0,
    arrived_at: Date.now() * 1000,
  };
}

const keysOf = (members: readonly SessionMember[]): string[] => members.map((member) => member.trace_key);

const agree = (one: string, other: string): boolean => one === '' || other === '' || one === other;

const isAbout = (feedback: SessionMember, turn: SessionMember): boolean =>
  agree(feedback.agent_key, turn.agent_key) && agree(feedback.user_key, turn.user_key);

/**
 * The turns up to the last complaint, unless that is the only one. Order of arrival must not count, so a turn without a
 * time of its own may have come before any other.
 */
function upToComplaint(turns: readonly SessionMember[]): SessionMember[] {
  const complaints = turns.filter((turn) => turn.complains).map((turn) => turn.time ?? Number.POSITIVE_INFINITY);
  const last = Math.max(...complaints);
  const leading = complaints.length > 0 ? turns.filter((turn) => (turn.time ?? last) <= last) : [];
  return leading.length > 1 ? leading : [];
}

async function loadFeedback({ archive }: Store, traceKeys: readonly string[]): Promise<Map<string, Feedback>> {
  const loaded = new Map<string, Feedback>();
  for await (const { part, payload } of archive.load(await archive.partsOf(traceKeys))) {
    loaded.set(part.trace_key, feedbackIn(payload));
  }
  return loaded;
}

export interface Sessions {
  /** By trace key, for the traces that have any. */
  readonly parts: ReadonlyMap<string, SessionParts>;
  /** Traces that feedback among the new members is about. */
  readonly rated: readonly string[];
  /** Traces that lead to a complaint, as one of the new members does. */
  readonly implicated: readonly string[];
}

/** Writes before it reads, so that of two replicas that hold members of one session, at least one sees both. */
export async function joinSessions(
  store: Store,
  members: readonly SessionMember[],
  dryRun: boolean,
): Promise<Sessions> {
  if (!dryRun) await addMembers(store.database, members);
  const known = await findEventfulSessions(store.database, members);
  const feedbackById = groupBy(
    known.filter((member) => member.is_feedback),
    (member) => member.session_id_key,
  );
  const conversations = groupBy(
    known.filter((member) => !member.is_feedback),
    (member) => member.session_key,
  );
  const sessions = [...conversations.values()].map((turns) => {
    const [first] = turns as [SessionMember];
    return { turns, about: feedbackById.get(first.session_id_key)?.filter((one) => isAbout(one, first)) ?? [] };
  });
  const loaded = await loadFeedback(store, [...new Set(sessions.flatMap(({ about }) => keysOf(about)))]);

  const newKeys = new Set(keysOf(members));
  const isNew = (member: SessionMember): boolean => newKeys.has(member.trace_key);
  const found = { parts: new Map<string, SessionParts>(), rated: [] as string[], implicated: [] as string[] };
  for (const { turns, about } of sessions) {
    const feedback = about.map(({ trace_key }) => loaded.get(trace_key)).filter((one) => one !== undefined);
    const leading = upToComplaint(turns);
    for (const key of feedback.length > 0 ? keysOf(turns) : [])
      found.parts.set(key, { feedback, leadsToComplaint: false });
    for (const key of keysOf(leading)) found.parts.set(key, { feedback, leadsToComplaint: true });
    // A record that comes again counts as new, since its first coming may have ended in a crash.
    if (about.some(isNew)) found.rated.push(...keysOf(turns));
    else if (leading.some(isNew)) found.implicated.push(...keysOf(leading));
  }
  return found;
}
