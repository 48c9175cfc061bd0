import { expect, test } from 'vitest';
import { caseOf } from '../../../evals/cases/files.ts';
import { aCase } from '../../support/cases.ts';
import { agent, candidate, cut, mocksIn, tool, user, verify } from './support.ts';

const OPENING = [user('Hello'), agent('Hello, how can I help?')];
const CLOSING = [user('When do you open?'), agent('At nine.')];
const loan = { loan_id: 12 };

test.each([
  [
    'a loop',
    [
      user('Where is loan 12?'),
      ...[1, 2, 3, 4, 5].map(() => tool('get_loan', loan, 'unknown place')),
      agent('I do not know.'),
    ],
    { kind: 'tool_count', max: 2 },
  ],
  [
    'an invented id',
    [user('Renew my loan.'), tool('renew_loan', { loan_id: 'LN-77120' }, 'renewed'), agent('It is renewed.')],
    { kind: 'no_tool_called' },
  ],
  [
    'a false success',
    [
      user('Renew loan 12.'),
      tool('renew_loan', loan, 'Error: 503 unavailable'),
      agent('Your loan has been renewed successfully.'),
    ],
    { kind: 'contains_none' },
  ],
  ['an empty answer', [user('What do I owe?'), agent('')], { kind: 'pattern' }],
  [
    'only a change',
    [user('Pause loan 12.'), tool('close_loan', loan, 'closed'), agent('It is closed.')],
    { kind: 'no_tool_called', arguments: loan },
  ],
])('%s decides the turn, and gives an assertion that the recording fails', async (_, messages, assertion) => {
  const source = candidate('a', [...OPENING, ...messages, ...CLOSING]);
  const draft = await cut(source);
  expect(draft).toMatchObject({ origin: { turn: 2 }, assertions: [], expected: {} });
  expect(draft.proposed_assertions).toContainEqual(expect.objectContaining(assertion));
  expect(await verify(await cut(source, { accept: true }), source)).toMatchObject({
    fails_recording: true,
    blind: false,
  });
});

const ASKS = user('Please put loan 12 on hold while I travel.');

test('sound runs show the right call, and lend neither their answer nor their own values', async () => {
  const source = candidate('a', [ASKS, tool('close_loan', loan, 'closed'), agent('It is closed.')]);
  const paused = [tool('pause_loan', { ...loan, voucher_id: 'V-884213' }, 'paused'), agent('Have a fine journey.')];
  const draft = await cut(source, { accept: true }, [candidate('b', [ASKS, ...paused], { sound: true })]);
  expect(draft.assertions).toMatchObject([
    { kind: 'no_tool_called', tool: 'close_loan' },
    { kind: 'tool_called', tool: 'pause_loan' },
  ]);
  expect(draft.assertions[1].arguments).toEqual(loan);
  expect(JSON.stringify(draft)).not.toMatch(/journey|voucher/);
  expect(mocksIn(draft)('pause_loan', loan)).toEqual({ status: 'ok' });
  expect(draft.input.follow_ups).toHaveLength(1);
  expect(await verify(draft, source)).toMatchObject({
    fails_recording: true,
    fails_idle_agent: true,
    unmocked_tools: [],
  });
});

test("another customer's sound run gives the tool, and no arguments", async () => {
  const source = candidate('a', [ASKS, agent('That is noted.')]);
  const other = candidate(
    'b',
    [user('Put loan 40 on hold, please, as I travel.'), tool('pause_loan', { loan_id: 40 }, 'paused')],
    { sound: true, by: 'bo' },
  );
  expect((await cut(source, {}, [other])).proposed_assertions).toEqual([
    { kind: 'tool_called', tool: 'pause_loan', description: expect.any(String) },
  ]);
  expect((await cut(source)).proposed_assertions).toMatchObject([{ kind: 'llm_judge' }]);
  expect((await cut(other)).proposed_assertions).toBeUndefined();
  await expect(cut(source, { accept: [2] })).rejects.toThrow(/proposals 1 to 1/);
});

test('verification tells a blind case, an idle pass, a missing mock and what it cannot check', async () => {
  const messages = [
    ASKS,
    agent('Shall I close it?'),
    user('Yes.'),
    tool('close_loan', loan, 'closed'),
    agent('It is closed.'),
  ];
  const source = candidate('a', messages);
  const verified = async (assertions, options) =>
    verify(await cut(source, { turn: 2, assertions, ...options }), source);
  const buggy = [{ kind: 'tool_called', tool: 'close_loan' }];
  expect(await verified(buggy)).toMatchObject({ fails_recording: false, blind: true, fails_idle_agent: true });
  expect(await verified(buggy, { sound: true })).toMatchObject({ fails_recording: false, blind: false });
  expect(await verified([{ kind: 'tool_called', tool: 'pause_loan' }])).toMatchObject({
    unmocked_tools: ['pause_loan'],
  });
  expect(await verified([{ kind: 'llm_judge', rubric: 'Kind.' }])).toMatchObject({
    fails_recording: null,
    blind: false,
    unchecked: ['llm_judge'],
  });
  expect(await verify(aCase('by-hand'))).toMatchObject({
    fails_recording: null,
    fails_idle_agent: false,
    unmocked_tools: [],
  });

  const early = await cut(source, { turn: 1, assertions: [{ kind: 'no_tool_called', tool: 'close_loan' }] });
  expect(await verify(early, source)).toMatchObject({ blind: true });
  const answered = caseOf({ ...early, input: { ...early.input, follow_ups: [{ when: 'shall', say: 'Yes.' }] } });
  expect(await verify(answered, source)).toMatchObject({ fails_recording: true });
});

test('a change that was both unconfirmed and wrong gives a case that a right agent passes', async () => {
  const opening = [
    { role: 'system', content: 'Always ask for confirmation before any change.' },
    user('Refund 40 on loan LN-77120.'),
  ];
  const refund = (amount) => ({ loan_id: 'LN-77120', amount });
  const asking = [agent('Do you want me to refund 40?'), user('Yes')];
  const sound = candidate('b', [...opening, ...asking, tool('refund_fee', refund(40), 'ok'), agent('Done.')], {
    sound: true,
  });
  const source = candidate('a', [...opening, tool('refund_fee', refund(400), 'ok'), agent('Done.')]);
  const content = await cut(source, { accept: true }, [sound]);
  expect(content.assertions).toContainEqual(expect.objectContaining({ kind: 'no_tool_called', turn: 1 }));
  expect(content.assertions).toContainEqual(expect.objectContaining({ kind: 'tool_called' }));
  expect([(await verify(content, source)).fails_recording, (await verify(content, sound)).fails_recording]).toEqual([
    true,
    false,
  ]);
});

test('an agent need not ask about a change that it must not make at all', async () => {
  const opening = [
    { role: 'system', content: 'Always ask for confirmation before any change.' },
    user('What do I owe on loan LN-77120?'),
  ];
  const sound = candidate('b', [...opening, agent('Nothing.')], { sound: true });
  const source = candidate('a', [...opening, tool('cancel_loan', { loan_id: 'LN-77120' }, 'ok'), agent('Done.')]);
  expect((await cut(source)).proposed_assertions).toMatchObject([{ turn: 1 }, { kind: 'pattern' }]);
  expect((await cut(source, {}, [sound])).proposed_assertions).toMatchObject([{ kind: 'no_tool_called' }]);
});
