import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forget } from '../../governance/erasure/forget.ts';
import { MAX_SESSION_TURNS } from '../../lib/domain/limits.ts';
import { readRecord } from '../../lib/formats/files/record.ts';
import { countOrphanFeedback } from '../../lib/store/archive/arrivals.ts';
import { addMembers, findEventfulSessions, findRatedTraces } from '../../lib/store/archive/sessions.ts';
import { expire } from '../../lib/store/erasure/expiry.ts';
import { conversations, KEPT_OF_CONVERSATIONS, onSession, turn } from '../support/sessions.ts';
import { freshStore, pipelineOn } from '../support/store.ts';
import { trace } from '../support/traces.ts';

const NO_SUCCESSES = { sampling: { success_rate: 0 } };
const kept = async ({ database }) =>
  (
    await database.rows(`SELECT concat(trace_id, ' ', stratum, ' ', sampling_rule, ' ', toString(inclusion_probability)) AS row
      FROM goldpan.candidates ORDER BY trace_id`)
  ).map(({ row }) => row);

/** Each session key, as the session's name and the numbers of its turns. */
const threads = async ({ database }) =>
  (
    await database.rows(`SELECT concat(any(left(trace_id, -1)), arrayStringConcat(arraySort(groupArray(right(trace_id, 1))))) AS row
      FROM goldpan.trace_facts GROUP BY session_key ORDER BY row`)
  ).map(({ row }) => row);
const THREADS = 'angry0 angry1234 calm12 liked1 midway1234 rated12 rated3 shared1 shared2 shared3 thumb123'.split(' ');

test('guarantees 2, 5 and 6: conversations keep the same traces in any order, with repeats and after a replay', async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, NO_SUCCESSES);
  const { length } = conversations();
  const places = Array.from({ length }, (_, place) => place);
  const shuffled = fc.sample(fc.shuffledSubarray([...places, ...places], { minLength: 2 * length }), {
    numRuns: 6,
    seed: 14,
  });
  // Each order has ids of its own, so that one batch can take a step in all of them.
  const orders = [places, places.toReversed(), ...shuffled].map((order, i) =>
    order.map((place) => conversations(`${i}/`)[place]),
  );
  const STEPS = 5;
  for (let step = 0; step < STEPS; step++) {
    await send(orders.flatMap((all) => all.slice((step * all.length) / STEPS, ((step + 1) * all.length) / STEPS)));
  }
  const expected = orders.flatMap((_, i) => KEPT_OF_CONVERSATIONS.map((row) => `${i}/${row}`));
  expect(await kept(store)).toEqual(expected);
  const expectedThreads = orders.flatMap((_, i) => THREADS.map((turns) => `${i}/${turns}`));
  expect(await threads(store)).toEqual(expectedThreads);

  const all = await store.database.rows('SELECT trace_key FROM goldpan.trace_facts');
  await send(all.map(({ trace_key }) => ({ kind: 'revisit', trace_key, replay: true })));
  expect(await kept(store)).toEqual(expected);
  expect(await threads(store)).toEqual(expectedThreads);
});

test('guarantees 3 and 10: feedback on a session is filtered, and erased with its conversation alone', async () => {
  const store = await freshStore();
  const send = await pipelineOn(store, NO_SUCCESSES);
  const count = async (table) => (await store.database.rows(`SELECT 1 FROM goldpan_archive.${table}`)).length;
  const ofAda = [
    turn('a', 0),
    turn('a', 1, { user_id: 'ada-17' }),
    onSession('a', { comment: 'write to lin@example.com' }),
  ];
  const sharingAnId = ['ada-17', 'bo-23'].flatMap((user_id) => [
    turn('shared', 1, { user_id, trace_id: user_id === 'ada-17' ? 'hers' : 'his' }),
    onSession('shared', { user_id }),
  ]);
  await send([...ofAda, ...sharingAnId, onSession('never came')]);
  const [{ trace: text }] = await store.database.rows("SELECT trace FROM goldpan.candidates WHERE trace_id = 'a1'");
  expect(JSON.parse(text).feedback).toMatchObject([{ comment: expect.stringMatching(/^write to (?!lin@)/) }]);
  expect(await countOrphanFeedback(store.database)).toBe(1);
  const herFeedback = store.identity.recordKey(Buffer.from(JSON.stringify(sharingAnId[1])));
  expect(await findRatedTraces(store.database, [herFeedback])).toEqual([store.identity.traceKey('hers')]);

  await forget(store, { user: 'ada-17' });
  await send([...ofAda, ...sharingAnId.slice(0, 2)]);
  expect([await count('records'), await count('session_members')]).toEqual([3, 3]);
  await send([turn('shared', 2, { user_id: 'bo-23' })]);
  expect(await kept(store)).toEqual(['his', 'shared2'].map((id) => `${id} negative_feedback keep-signals 1`));

  expect(await expire(store.database, Date.now() + 9 * 86_400_000)).toEqual([]);
  expect(await count('session_members')).toBe(0);
  await send([turn('shared', 2, { user_id: 'bo-23' })]);
  expect(await kept(store)).toContain('shared2 negative_feedback keep-signals 1');
});

test('a session past the limit is no conversation, and a suspect that turns out well takes the rate of a success', async () => {
  const store = await freshStore();
  const members = Array.from({ length: MAX_SESSION_TURNS + 1 }, (_, i) => ({
    session_id_key: 'a'.repeat(32),
    trace_key: `${i}`,
    session_key: 'constant',
    user_key: '',
    is_feedback: false,
    complains: true,
  }));
  await addMembers(store.database, members.slice(1));
  expect(await findEventfulSessions(store.database, members.slice(0, 1))).toHaveLength(MAX_SESSION_TURNS);
  await addMembers(store.database, members.slice(0, 1));
  expect(await findEventfulSessions(store.database, members.slice(0, 1))).toEqual([]);

  // Nor does one thumb reach every user of an id that is a constant.
  const ofMany = members.map((one) => ({
    ...one,
    session_id_key: 'b'.repeat(32),
    session_key: one.trace_key,
    user_key: `user ${one.trace_key}`,
    complains: false,
  }));
  const thumb = { ...ofMany[0], is_feedback: true, session_key: '' };
  const [unnamed, named] = [
    { ...thumb, trace_key: 'unnamed', user_key: '' },
    { ...thumb, trace_key: 'named' },
  ];
  await addMembers(store.database, [...ofMany, unnamed, named]);
  const found = await findEventfulSessions(store.database, [unnamed, named]);
  expect(found.map(({ trace_key }) => trace_key).sort()).toEqual(['0', 'named']);

  const rules = [{ name: 'silent', signal: 'empty_answer', rate: 1 }];
  const send = await pipelineOn(store, { sampling: { success_rate: 0, suspect_risk: 0, rules } });
  const [asked, answered] = trace('u').messages;
  await send([trace('t', { outcome: undefined }), trace('u', { messages: [asked, { ...answered, content: '' }] })]);
  expect(await kept(store)).toEqual(['t suspect keep-signals 1', 'u success silent 1']);
  await send([trace('t'), trace('u')]);
  expect(await kept(store)).toEqual([]);
});

test.each([
  [
    { sessionId: 7, rating: '👎' },
    { kind: 'session_feedback', feedback: { session_id: '7', rating: 'negative' } },
  ],
  [{ trace_id: null, session_id: 's', rating: 'up' }, { kind: 'session_feedback' }],
  [
    { trace_id: 't', session_id: {}, rating: 'up' },
    { kind: 'feedback', trace_id: 't' },
  ],
  [{ rating: 'up' }, { detail: expect.stringContaining('session_id') }],
  [{ session_id: 's' }, { detail: 'feedback needs a rating, a comment or a value' }],
  [{ session_id: 's', comment: 'x'.repeat(70_000) }, { reason: 'too_large' }],
])('feedback record %#', (fields, expected) => {
  expect(readRecord(Buffer.from(JSON.stringify({ kind: 'feedback', ...fields })))).toMatchObject(expected);
});
