// What a conversation means for each of its traces. Feedback on the session, a complaint in a later turn, and a user whom
// another turn names count as further parts of a trace, so a decision that knows of them outranks one that does not.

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
  /** For a turn that names no user, where other turns do. */
  readonly owner?: Owner | undefined;
}

interface Owner {
  /** How many users the other turns name. 2 stands for any more. */
  readonly users: number;
  /** That of the one user's turns, or else the turn's own. */
  readonly session_key: string;
}

export const NO_SESSION_PARTS: SessionParts = { feedback: [], leadsToComplaint: false };

export const countOf = ({ feedback, leadsToComplaint, owner }: SessionParts): number =>
  feedback.length + Number(leadsToComplaint) + (owner?.users ?? 0);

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

/**
 * A user often signs in midway, so a turn without a user is in each user's conversation under its session id. More turns
 * thus never take a complaint away, which would make the order of arrival count.
 */
function linksAmong(turns: readonly SessionMember[]): { leading: Set<SessionMember>; owner: Owner | undefined } {
  const byUser = groupBy(turns, (turn) => turn.user_key);
  const unnamed = byUser.get('') ?? [];
  byUser.delete('');
  const named = [...byUser.values()];
  const conversations = named.length > 0 ? named.map((own) => [...own, ...unnamed]) : [unnamed];
  const [keyHolder] = named.length === 1 ? named.flat() : unnamed;
  const users = Math.min(named.length, 2);
  return {
    leading: new Set(conversations.flatMap(upToComplaint)),
    owner: keyHolder && users > 0 ? { users, session_key: keyHolder.session_key } : undefined,
  };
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
  /** Other traces with parts, in a conversation that has a new member. */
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
  const sessions = groupBy(
    known.filter((member) => !member.is_feedback),
    (member) => (member.is_mixed ? member.session_id_key + member.agent_key : member.session_key),
  );
  // All turns with one session key have one agent and one user, and so the same feedback.
  const feedbackByKey = new Map<string, SessionMember[]>();
  for (const turn of [...sessions.values()].flat()) {
    if (feedbackByKey.has(turn.session_key)) continue;
    feedbackByKey.set(
      turn.session_key,
      feedbackById.get(turn.session_id_key)?.filter((one) => isAbout(one, turn)) ?? [],
    );
  }
  const loaded = await loadFeedback(store, [...new Set([...feedbackByKey.values()].flatMap(keysOf))]);

  // A record that comes again counts as new, since its first coming may have ended in a crash.
  const newKeys = new Set(keysOf(members));
  const isNew = (member: SessionMember): boolean => newKeys.has(member.trace_key);
  const found = { parts: new Map<string, SessionParts>(), rated: [] as string[], implicated: [] as string[] };
  for (const turns of sessions.values()) {
    const { leading, owner } = linksAmong(turns);
    const hasNewTurn = turns.some(isNew);
    for (const turn of turns) {
      const about = feedbackByKey.get(turn.session_key) ?? [];
      const parts = {
        feedback: about.map(({ trace_key }) => loaded.get(trace_key)).filter((one) => one !== undefined),
        leadsToComplaint: leading.has(turn),
        owner: turn.user_key === '' ? owner : undefined,
      };
      if (countOf(parts) > 0) found.parts.set(turn.trace_key, parts);
      if (about.some(isNew)) found.rated.push(turn.trace_key);
      else if (hasNewTurn && countOf(parts) > 0) found.implicated.push(turn.trace_key);
    }
  }
  return found;
}
