import { describe, expect, test } from 'vitest';
import { renderCase } from '../../../evals/cases/files.ts';
import { agent, candidate, cut, mocksIn, tool, user } from './support.ts';

const mocksOf = async (messages, others, options = { turn: 1 }) =>
  mocksIn(await cut(candidate('a', messages), options, others));

test('a mock minds what identifies, and lets free text differ', async () => {
  const answer = await mocksOf([
    user('Is there a book on tides, or on bees?'),
    tool('find_member', { surname: 'Okafor', card: 71 }, { member: 5 }),
    tool('search_catalogue', { query: 'ocean tides', limit: 3 }, ['Tides']),
    tool('search_catalogue', { query: 'keeping bees', limit: 3 }, ['Hives']),
    tool('charge_fee', { member_id: 5, amount: 20, note: 'late' }, 'charged'),
    agent('Yes.'),
  ]);
  expect(answer('find_member', { surname: 'Okafor', card: 71 })).toEqual({ member: 5 });
  expect(answer('find_member', { surname: 'Smith', card: 71 })).toBeUndefined();
  expect(answer('search_catalogue', { query: 'books about bees' })).toEqual(['Hives']);
  expect(answer('search_catalogue', { query: 'tides', limit: 9 })).toEqual(['Tides']);
  expect(answer('charge_fee', { member_id: 5, amount: 2 })).toBe('charged');
  expect(answer('charge_fee', { member_id: 6, amount: 20, note: 'late' })).toBeUndefined();
});

test('a result that repeats its amount answers no other amount', async () => {
  const fee = { member_id: 5, amount: 400, note: 'late' };
  const answer = await mocksOf([user('Waive 40.'), tool('waive_fee', fee, { waived: '400.00' }), agent('Done.')]);
  expect(answer('waive_fee', { ...fee, note: 'other words' })).toEqual({ waived: '400.00' });
  expect(answer('waive_fee', { ...fee, amount: 40 })).toEqual({ status: 'ok' });
  expect(answer('waive_fee', { ...fee, member_id: 6 })).toBeUndefined();
});

describe('the order of calls', () => {
  const loan = { loan_id: 12 };

  test.each(['Error: no deposit on file', 'Error: missing deposit'])(
    '"%s" names the step that came too late',
    async (error) => {
      const messages = [
        user('Renew loan 12.'),
        tool('renew_loan', loan, error),
        tool('take_deposit', loan, 'taken'),
        agent('No.'),
      ];
      const content = await cut(candidate('a', messages), { accept: true });
      expect(content.assertions[0]).toMatchObject({ kind: 'tool_sequence', tools: ['take_deposit', 'renew_loan'] });
      const answer = mocksIn(content);
      const results = ['renew_loan', 'take_deposit', 'renew_loan'].map((name) => answer(name, loan));
      expect(results).toEqual([error, 'taken', { status: 'ok' }]);
    },
  );

  test('an error that names a tool which was never called ends with that tool', async () => {
    const tools = ['get_loan', 'verify_member'].map((name) => ({ type: 'function', function: { name } }));
    const messages = [user('Renew loan 12.'), tool('renew_loan', loan, 'Error: verify the member first'), agent('No.')];
    const { context } = await cut(candidate('a', messages, { tools }));
    expect(context.tool_mocks.renew_loan.calls[1]).toMatchObject({ after: 'verify_member', stand_in: true });
  });

  test('a step that an earlier turn lacked is still needed', async () => {
    const answer = await mocksOf(
      [
        user('Renew loan 12.'),
        tool('renew_loan', loan, 'Error: not authenticated'),
        agent('No.'),
        user('Why not?'),
        tool('find_member', { card: 71 }, 'found'),
        tool('renew_loan', loan, 'renewed'),
        agent('Done.'),
      ],
      [],
      { turn: 2 },
    );
    const results = [answer('renew_loan', loan), answer('find_member', { card: 71 }), answer('renew_loan', loan)];
    expect(results).toEqual(['Error: not authenticated', 'found', 'renewed']);
  });

  test('an error that a change caused meets only that order', async () => {
    const messages = [
      user('Renew it, and pass it to my sister.'),
      tool('transfer_loan', loan, 'moved'),
      tool('renew_loan', loan, 'Error: a transferred loan cannot be renewed'),
      agent('I could not renew it.'),
    ];
    const [wrong, right] = [await mocksOf(messages), await mocksOf(messages)];
    expect([wrong('transfer_loan', loan), wrong('renew_loan', loan)]).toEqual([
      'moved',
      expect.stringMatching(/^Error/),
    ]);
    expect([right('renew_loan', loan), right('transfer_loan', loan)]).toEqual([{ status: 'ok' }, 'moved']);
  });

  const tooEarly = [user('Renew loan 12.'), tool('renew_loan', loan, 'Error: verify the member first')];
  const inOrder = [tool('verify_member', { pin_hint: 'owl' }, 'verified'), tool('renew_loan', loan, 'renewed')];

  test.each([
    ['this trace', [...tooEarly, ...inOrder], []],
    [
      'another trace',
      [...tooEarly, agent('No.')],
      [candidate('b', [user('Renew loan 12.'), ...inOrder], { sound: true })],
    ],
  ])('a missing step is learned from %s', async (_, messages, others) => {
    const answer = await mocksOf(messages, others);
    expect([answer('renew_loan', loan), answer('renew_loan', loan)]).toEqual(
      Array(2).fill('Error: verify the member first'),
    );
    answer('verify_member', { pin_hint: 'cat' });
    expect(answer('renew_loan', loan)).toMatch(/^Error/);
    answer('verify_member', { pin_hint: 'owl' });
    expect(answer('renew_loan', loan)).toBe('renewed');
  });

  test('a look-up shows a change only after it, and a retry gets past an outage', async () => {
    const answer = await mocksOf([
      user('Close it.'),
      tool('get_loan', loan, 'Error: timed out'),
      tool('get_loan', loan, 'open'),
      tool('close_loan', loan, 'done'),
      tool('get_loan', loan, 'closed'),
    ]);
    expect([1, 2, 3].map(() => answer('get_loan', loan))).toEqual(['Error: timed out', 'open', 'open']);
    answer('close_loan', loan);
    expect(answer('get_loan', loan)).toBe('closed');
  });
});

test('other traces answer the calls that this one could have made, and say where from', async () => {
  const own = candidate('a', [user('What is due?'), tool('list_loans', {}, { loan_ids: [31, 32] }), agent('Two.')]);
  const stranger = candidate(
    'b',
    [
      user('Hello'),
      tool('get_loan', { loan_id: 31 }, { due: 'May' }),
      tool('get_loan', { loan_id: 99 }, { due: 'June' }),
      tool('get_balance', {}, { owed: 4 }),
      tool('close_loan', { loan_id: 32 }, 'done'),
      tool('get_loan', { loan_id: 32 }, 'closed'),
    ],
    { by: 'bo' },
  );
  const { tool_mocks } = (await cut(own, {}, [stranger])).context;
  const copied_from = { trace_id: 'b', trace_key: stranger.trace_key, user_key: stranger.user_key };
  expect(tool_mocks.get_loan.calls).toEqual([{ arguments: { loan_id: 31 }, returns: { due: 'May' }, copied_from }]);
  expect(tool_mocks.get_balance).toBeUndefined();
});

const found = (query, text) => ({ query, documents: [{ id: query, text }] });
const TWO_QUESTIONS = [
  user('How long can I keep a novel?'),
  agent('A week.'),
  user('And for films?'),
  agent('Two days.'),
];

test.each([
  [[found('novel loan period', 'Novels: a week.'), found('film loan period', 'Films: two days. Novels: a month.')], 1],
  [[found('keep novel', 'Novels: a week.'), found('how long novel', 'Novels: a month.')], 2],
  [[found('films', 'Films: two days.')], 0],
  [[found(undefined, 'x'), found(undefined, 'y')], 1],
])('a case has only the chunks up to its turn: %#', async (retrievals, atFirst) => {
  const source = candidate('a', TWO_QUESTIONS, { retrievals });
  expect((await cut(source, { turn: 1 })).context.retrieved_chunks).toHaveLength(atFirst);
  expect((await cut(source, { turn: 2 })).context.retrieved_chunks).toHaveLength(retrievals.length);
});

test('a later search is no part of the case, and what was recorded takes a line an item', async () => {
  const shelf = Array.from({ length: 50 }, (_, i) => ({ title: `Title\n${i}` }));
  const messages = [
    { role: 'system', content: 'A rule.\n'.repeat(80) },
    user('Novels?'),
    tool('search', { query: 'novels' }, shelf),
    agent('Many.'),
    user('Films?'),
    tool('search', { query: 'films' }, 'the later answer'),
  ];
  const text = renderCase(await cut(candidate('a', messages), { turn: 1 }));
  expect(text).not.toContain('the later answer');
  expect(text.split('\n').length).toBeLessThan(45);
});
