import { feedback, trace } from './traces.ts';

export const turn = (session, number, fields = {}, said = undefined) =>
  trace(`${session}${number}`, { session_id: session, timestamp: `2026-12-01T09:3${number}:00Z`, ...fields }, said);

export const onSession = (session_id, fields = {}) => ({ kind: 'feedback', session_id, rating: 'negative', ...fields });

export const ASKS_FOR_PERSON = 'This is useless. I want to speak to a human.';

/** Each way in which a conversation bears on its traces, and some in which it must not. */
export function conversations(prefix = '') {
  const [angry, calm, liked, rated, thumb] = ['angry', 'calm', 'liked', 'rated', 'thumb'].map((name) => prefix + name);
  const [midway, shared] = [`${prefix}midway`, `${prefix}shared`];
  const [user, other] = [{ user_id: 'someone' }, { user_id: 'someone-else' }];
  return [
    turn(angry, 1, user),
    turn(angry, 2, user),
    turn(angry, 3, user, ASKS_FOR_PERSON),
    turn(angry, 4, user),
    turn(angry, 0, other),
    turn(midway, 1),
    turn(midway, 2, user),
    turn(midway, 3, user, ASKS_FOR_PERSON),
    turn(midway, 4),
    turn(shared, 1),
    turn(shared, 2, other),
    turn(shared, 3, user, ASKS_FOR_PERSON),
    turn(calm, 1),
    turn(calm, 2),
    turn(liked, 1),
    onSession(liked, { rating: 'positive' }),
    turn(rated, 1),
    turn(rated, 2),
    turn(rated, 3, { agent: 'bank' }),
    onSession(rated, { agent: 'Shop' }),
    turn(thumb, 1),
    turn(thumb, 2),
    turn(thumb, 3),
    feedback(`${thumb}2`),
  ];
}

/** At a success rate of 0: the id, stratum, rule and probability of each candidate. */
export const KEPT_OF_CONVERSATIONS = [
  'angry1 success session-complaint 1',
  'angry2 success session-complaint 1',
  'angry3 success session-complaint 1',
  'liked1 success session-feedback 1',
  'midway1 success session-complaint 1',
  'midway2 success session-complaint 1',
  'midway3 success session-complaint 1',
  'rated1 negative_feedback keep-signals 1',
  'rated2 negative_feedback keep-signals 1',
  'shared1 success session-complaint 1',
  'shared3 success session-complaint 1',
  'thumb1 success session-complaint 1',
  'thumb2 negative_feedback keep-signals 1',
];
