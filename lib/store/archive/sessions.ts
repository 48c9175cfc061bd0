import { MAX_SESSION_TURNS } from '../../domain/limits.ts';
import { type Database, insertRows, rowsForKeys } from '../connection/database.ts';

/** A trace or a feedback record that names a session id. The table explains the fields. */
export interface SessionMember {
  readonly session_id_key: string;
  readonly trace_key: string;
  readonly is_feedback: boolean;
  readonly session_key: string;
  readonly agent_key: string;
  readonly user_key: string;
  readonly time: number | null;
  readonly complains: boolean;
  readonly revision: number;
  readonly arrived_at: number;
}

const MEMBERS = 'goldpan_archive.session_members';

export function addMembers(database: Database, members: readonly SessionMember[]): Promise<void> {
  return insertRows(database, MEMBERS, members);
}

const ANY_USER = '*';

/** Thousands of users may share a session id, so each member asks only for the users that it can bear on. */
function usersOf({ is_feedback, user_key }: SessionMember): string[] {
  if (!is_feedback) return [user_key];
  return user_key === '' ? [ANY_USER] : [user_key, ''];
}

// Conditions on a group of members. `uniq` is exact at such small numbers, and takes little memory at large ones.
const IS_MIXED = "(min(user_key) = '' AND max(user_key) != '')";
const IS_PAST_LIMIT = `(uniq(trace_key) > ${MAX_SESSION_TURNS})`;

export interface FoundMember extends SessionMember {
  /** Of its agent's traces under this session id, some name a user and some do not. All of those are then found. */
  readonly is_mixed: boolean;
}

/**
 * The whole conversations that these members belong to, with the feedback on their session ids. It may give other
 * conversations too. It leaves out sessions past the limit, and those in which no trace bears on another: without
 * feedback, a complaint, or a user whom only some traces name. Feedback without a user would reach all users of its
 * session id, so there the limit counts the traces of all.
 */
export async function findEventfulSessions(
  database: Database,
  members: readonly SessionMember[],
): Promise<FoundMember[]> {
  const keys = members.flatMap((member) => usersOf(member).map((user) => member.session_id_key + user));
  const asked = 'session_id_key IN (SELECT left(arrayJoin({keys:Array(String)}), 32))';
  const rows = await rowsForKeys<FoundMember>(
    database,
    `WITH eventful AS (
       SELECT session_id_key FROM ${MEMBERS} WHERE ${asked}
       GROUP BY session_id_key HAVING max(is_feedback OR complains) OR ${IS_MIXED}
     ), mixed AS (
       SELECT session_id_key, agent_key FROM ${MEMBERS} WHERE ${asked} AND NOT is_feedback
       GROUP BY session_id_key, agent_key
       HAVING ${IS_MIXED} AND NOT ${IS_PAST_LIMIT}
     ), crowded AS (
       SELECT session_id_key FROM ${MEMBERS} WHERE ${asked} AND NOT is_feedback
       GROUP BY session_id_key HAVING ${IS_PAST_LIMIT}
     )
     SELECT *, toBool((session_id_key, agent_key) IN mixed) AS is_mixed FROM ${MEMBERS} FINAL
     WHERE session_id_key IN eventful AND if(is_feedback,
       user_key != '' OR session_id_key NOT IN crowded,
       is_mixed OR concat(session_id_key, user_key) IN {keys:Array(String)}
         OR (concat(session_id_key, '${ANY_USER}') IN {keys:Array(String)} AND session_id_key NOT IN crowded))
     QUALIFY is_feedback OR count() OVER (PARTITION BY session_key) <= ${MAX_SESSION_TURNS}`,
    [...new Set(keys)],
  );
  return [...new Map(rows.map((row) => [row.trace_key, row])).values()];
}

/**
 * Each feedback record on a session, with each distinct `turnColumn` of the traces that it names. `isAbout` in the
 * sampler says the same. The user is part of the join's key, or a session id that many share would give all pairs.
 */
const feedbackAndTurns = (turnColumn: 'trace_key' | 'session_id_key'): string => `(
    SELECT *, arrayJoin(if(user_key = '', ['${ANY_USER}'], [user_key, ''])) AS user FROM ${MEMBERS} WHERE is_feedback
  ) AS feedback
  INNER JOIN (
    SELECT DISTINCT session_id_key AS id, agent_key, arrayJoin([user_key, '${ANY_USER}']) AS user, ${turnColumn}
    FROM ${MEMBERS} WHERE NOT is_feedback AND session_id_key IN (SELECT session_id_key FROM ${MEMBERS} WHERE is_feedback)
  ) AS turn ON feedback.session_id_key = turn.id AND feedback.user = turn.user
  WHERE (feedback.agent_key = '' OR turn.agent_key = '' OR feedback.agent_key = turn.agent_key)`;

/** The keys of the traces that the feedback under these keys is about. */
export async function findRatedTraces(database: Database, feedbackKeys: readonly string[]): Promise<string[]> {
  const sql = `SELECT DISTINCT turn.trace_key AS key FROM ${feedbackAndTurns('trace_key')} AND feedback.trace_key IN {keys:Array(String)}`;
  return (await rowsForKeys<{ key: string }>(database, sql, feedbackKeys)).map(({ key }) => key);
}

/** Feedback on a session goes with the last of its traces. */
export async function eraseFeedbackOfErasedSessions(database: Database): Promise<void> {
  await database.command(`INSERT INTO goldpan.tombstones (key) SELECT feedback.trace_key FROM ${feedbackAndTurns('trace_key')}
    GROUP BY feedback.trace_key HAVING min(turn.trace_key IN (SELECT key FROM goldpan.tombstones))`);
}

/** Feedback on a session of which no trace has come. */
export async function countOrphanSessionFeedback(database: Database): Promise<number> {
  const [row] = await database.rows<{ orphans: number }>(
    `SELECT uniqExact(trace_key) AS orphans FROM ${MEMBERS}
     WHERE is_feedback AND trace_key NOT IN (SELECT feedback.trace_key FROM ${feedbackAndTurns('session_id_key')})`,
  );
  return row?.orphans ?? 0;
}
