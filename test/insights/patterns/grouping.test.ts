import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agent, tool, user } from '../../../evals/demo/templates.ts';
import { causeOf } from '../../../insights/patterns/cause.ts';
import { errorText } from '../../../insights/patterns/error-text.ts';
import { createGrouping } from '../../../insights/patterns/grouping.ts';
import { assignIds } from '../../../insights/patterns/ids.ts';
import { taskTools } from '../../../insights/patterns/task-tools.ts';
import { groupBy } from '../../../lib/domain/collections.ts';
import { runs } from '../../support/runs.ts';

describe('the text of an error', () => {
  test.for([
    ['Error: flight HAT030 not available on date 2024-05-13', 'flight … not available on date …'],
    ['Error: total is 455, but paid $1,203.50', 'total is …, but paid …'],
    ["No mailbox for EMAIL_kdtmqxbrzw in 'Sales Team'", 'No mailbox for … in …'],
    ["ENOENT: no such file, open '/srv/a b/c.txt'", 'ENOENT: no such file, open …'],
    ['GET https://api.example.com/v1/x?id=4 returned 503', 'GET … returned 503'],
    ['Request failed: 404', 'Request failed: 404'],
    ['Payment failed: 403 USD is over the limit', 'Payment failed: … is over the limit'],
    ['held by Anna de Vries and Tom Long for 5 minutes', 'held by … and … for …'],
    ['Forbidden (403)', 'Forbidden (403)'],
    ['expected a total of 300, got 500', 'expected a total of …, got …'],
    ['Invalid Date Format', 'Invalid Date Format'],
    ['invalid IBAN for JFK, reason CARD_STOLEN', 'invalid IBAN for …, reason CARD_STOLEN'],
    ['Order 404 not found', 'Order … not found'],
    ['Error: 404 not found', '404 not found'],
    ['Zip code 94107 is not served from New York', 'Zip code … is not served from …'],
    ['{"error":{"code":429,"message":"Slow down, retry in 12s"},"request_id":"a1"}', '429: Slow down, retry in …'],
    ['{"ok":false,"error":"card_declined","card":"visa"}', 'card_declined'],
    ['{"isError":true,"content":[{"type":"text","text":"Table `users` is locked"}]}', 'Table … is locked'],
    ["{'error': 'rate limit reached'}", '{error: rate limit reached}'],
    ['Traceback (most recent call last):\n  File "a.py", line 3\nKeyError: \'city\'', 'KeyError: …'],
    ['<html><head><title>502 Bad Gateway</title></head></html>', '502 Bad Gateway'],
    ['ORA-00942: table does not exist', 'ORA-00942: table does not exist'],
    ['Fehler: Ungültige Adresse für Auftrag 77', 'Ungültige Adresse für Auftrag …'],
  ])('%s', ([result, text]) => expect(errorText(result)).toBe(text));

  test('is found in JSON of any shape or depth without an error', () => {
    const deep = `${'{"code":'.repeat(10_000)}1${'}'.repeat(10_000)}`;
    for (const result of [deep, '{"code":{"toString":1}}']) expect(errorText(result)).toMatch(/^\{code:/);
    fc.assert(
      fc.property(fc.jsonValue(), (value) => errorText(JSON.stringify({ error: value, code: value })).length <= 160),
      runs(100),
    );
  });

  test('is short for any text, and the same whatever the identifier', () => {
    fc.assert(
      fc.property(fc.string({ size: 'large', unit: 'grapheme' }), fc.uuid(), fc.nat(), (text, id, amount) => {
        expect(errorText(text).length).toBeLessThanOrEqual(160);
        expect(errorText(`Error: cannot move ${amount} to ${id}.`)).toBe('cannot move … to …');
      }),
      runs(100),
    );
  });
});

describe('the cause of a failure', () => {
  const fails = (name, error) => tool(name, {}, { error });
  const works = (name) => tool(name, {}, { status: 'ok' });
  const complaint = user('I want to speak to a human.');
  const cause = (messages, fields = {}) => causeOf({ messages: [user('Hello there.'), ...messages], ...fields });

  test('is a tool error before the complaint that follows it, or the errors that follow from it', () => {
    const found = cause([...fails('pay', 'declined'), ...fails('ship', 'unpaid'), agent('Sorry.'), complaint]);
    expect(found).toMatchObject({ signal: 'tool_error', tool: 'pay', error: 'declined', message: 2 });
  });

  test('is not an error that the agent got past', () => {
    const messages = [...fails('find', 'timed out'), ...works('find'), ...fails('pay', 'declined')];
    expect(cause(messages).tool).toBe('pay');
    expect(cause(messages.slice(0, 4), { error: { message: 'Out of memory' } }).signal).toBe('crash');
  });

  test('is what the agent did, before what the user said, and not a look-up that it got past', () => {
    expect(cause([agent(''), complaint]).signal).toBe('empty_answer');
    expect(cause([agent('Hello.'), user('This is useless! I want to speak to a human.')])).toMatchObject({
      signal: 'asks_for_person',
      is_symptom: true,
    });
    const messages = [
      ...fails('find_user', 'not found'),
      ...works('search_users'),
      ...works('cancel_order'),
      agent('Goodbye.'),
    ];
    expect(cause(messages, { outcome: 'failure' })).toMatchObject({ signal: '', changing_tool: 'cancel_order' });
  });

  test('is an identifier that nothing supplied, but last of all if the tool accepted it', () => {
    const track = (result) => tool('track_parcel', { parcel_id: 'PK-12345' }, result);
    expect(cause([...track({ status: 'ok' }), agent('')]).signal).toBe('empty_answer');
    expect(cause([...track({ status: 'ok' }), agent('It is on its way.')]).signal).toBe('invented_identifier');
  });

  test('names the tool of a result that has only a call id', () => {
    const [call, { name: _name, ...result }] = fails('pay', 'declined');
    expect(cause([call, result]).tool).toBe('pay');
  });

  test('without a signal, is the last tool that changed something', () => {
    const found = cause([...works('cancelOrder'), ...works('get_refund_status'), agent('Goodbye.')]);
    expect(found).toMatchObject({ signal: '', changing_tool: 'cancelOrder', message: 1 });
  });
});

describe('groups', () => {
  const TEXTS =
    'signal tool error changing_tool last_tool complaint topic found_topic cluster_id reviewer_mode judge_mode judge_reason';
  const BLANK = Object.fromEntries(TEXTS.split(' ').map((name) => [name, '']));
  const times = (count, fields) => Array.from({ length: count }, () => fields);
  const errors = (...texts) => texts.map((error) => ({ signal: 'tool_error', tool: 'shop', error }));

  /** The size and the first title of each group. */
  function groups(given, topics = {}, uses = []) {
    const failures = given.map((fields) => ({ ...BLANK, ...fields }));
    const grouping = createGrouping(new Map(Object.entries(topics)), taskTools(uses));
    for (const failure of failures) grouping.observe(failure);
    const found = groupBy(failures.map(grouping.groupOf), (group) => group?.key);
    return [...found.values()].map((members) => `${members.length} ${members[0]?.title ?? 'none'}`);
  }

  test('take out words that vary, and keep the errors of one tool apart', () => {
    const things = ['lamp', 'blue chair', 'desk', 'oak shelf', 'rug'];
    const varied = things.flatMap((thing) => [`item ${thing} not found`, `cannot ship ${thing} to this address`]);
    expect(
      groups(errors(...varied, 'user not found', 'User not found!', 'order not found', 'HTTP 404', 'HTTP 503')),
    ).toEqual([
      '5 shop fails: item … not found',
      '5 shop fails: cannot ship … to this address',
      '2 shop fails: user not found',
      '1 shop fails: order not found',
      '1 shop fails: HTTP 404',
      '1 shop fails: HTTP 503',
    ]);
  });

  test('join two long errors that differ in one word, but not three that share only a preamble', () => {
    const states = ['shipped', 'delivered'].map((state) => `the order is ${state} and cannot be changed`);
    expect(groups(errors(...states, 'the card was eaten'))).toEqual([
      '2 shop fails: the order is … and cannot be changed',
      '1 shop fails: the card was eaten',
    ]);
    const reasons = ['that seat is taken', 'your bag weighs more', 'boarding has ended early'];
    expect(groups(errors(...reasons.map((reason) => `while calling the booking api: ${reason}`)))).toHaveLength(3);
  });

  test('take out two words that vary at once', () => {
    const towns = ['leeds', 'york', 'bath', 'hull', 'derby', 'ely'];
    const routes = towns.flatMap((from) =>
      towns.filter((to) => to !== from).map((to) => `no trains from ${from} to ${to}`),
    );
    expect(groups(errors(...routes))).toEqual(['30 shop fails: no trains from … to …']);
  });

  test('take a word of failure for part of a value only where other values stand', () => {
    const goods = ['paint', 'used tyres', 'fireworks', 'perfume', 'frozen fish', 'large crates'];
    for (const frame of ['we cannot carry … on this lane', 'no stock of …']) {
      expect(groups(errors(...goods.map((one) => frame.replace('…', one))))).toEqual([`6 shop fails: ${frame}`]);
    }
    const reasons = ['stolen card', 'try later', 'call issuer', 'lost wallet', 'insufficient funds'];
    expect(groups(errors(...reasons.map((one) => `the bank payment failed: ${one}`)))).toHaveLength(2);
  });

  test('keep one task together across found topics, but not all that ends with a general tool', () => {
    const endings = {
      'import duty': 'file_customs',
      'held goods': 'file_customs',
      'opening hours': 'search',
      'damaged cargo': 'search',
      prices: 'search',
    };
    const uses = Object.entries(endings).map(([found_topic, last_tool]) => ({ found_topic, last_tool, traces: 50 }));
    const failures = uses.flatMap((use) => times(3, use));
    expect(groups(failures, {}, uses)).toEqual([
      '6 Fails silently after file_customs',
      ...times(3, '3 Fails silently'),
    ]);
  });

  test('split a signal by topic only where it is concentrated', () => {
    const topics = { a: 100, b: 100, c: 100, d: 100 };
    const empty = (counts) =>
      Object.keys(topics).flatMap((topic, i) => times(counts[i], { signal: 'empty_answer', topic }));
    expect(groups(empty([12, 8, 9, 6]), topics)).toHaveLength(1);
    expect(groups(empty([30, 2, 1, 2]), topics).map((group) => Number.parseInt(group, 10))).toEqual([30, 5]);
  });

  test("use the judge's sentence where no cause shows", () => {
    const reasons = [
      'It quoted the old refund policy.',
      'The agent quotes an old refund policy to NAME_kdtmqxbrzw.',
      'An outdated refund policy was quoted.',
    ].map((judge_reason) => ({ judge_reason }));
    const withError = { ...errors('declined')[0], ...reasons[0] };
    expect(groups([...reasons, withError])).toEqual(['3 It quoted the old refund policy.', '1 shop fails: declined']);
  });

  test('without a signal, go by complaint, changing tool, topic and request, and a label splits none', () => {
    expect(
      groups([
        ...[...'abcde'].map((topic) => ({ topic, complaint: 'It replied in English, not Spanish' })),
        ...times(2, { reviewer_mode: 'lost_context' }),
        ...['', '', 'crash', 'crash'].map((reviewer_mode) => ({
          topic: 'a',
          changing_tool: 'cancel_order',
          reviewer_mode,
        })),
        ...times(2, { topic: 'f', complaint: 'The price was out of date' }),
        ...['Useless', 'Not helpful'].map((complaint) => ({
          found_topic: 'late parcel',
          stratum: 'negative_feedback',
          complaint,
        })),
        ...times(2, { cluster_id: '7' }),
        { cluster_id: '8' },
      ]),
    ).toEqual([
      '5 Users say: It replied in English, not Spanish',
      '2 Lost context',
      '4 Fails silently after cancel_order',
      '2 Users say: The price was out of date',
      '2 Users rate it down',
      '2 The same request goes wrong repeatedly',
      '1 none',
    ]);
  });
});

describe('ids', () => {
  const ids = (overlaps, edited = []) =>
    Object.fromEntries(
      assignIds(
        new Map(Object.entries(overlaps).map(([key, had]) => [key, new Map(Object.entries(had))])),
        new Set(edited),
      ),
    );
  const { a, b } = ids({ a: { '': 1 }, b: { '': 1 } });

  test('follow the members when keys change or swap, and prefer a pattern that people edited', () => {
    expect(ids({ renamed: { [a]: 5, '': 9 } })).toEqual({ renamed: a });
    expect(ids({ a: { [b]: 5 }, b: { [a]: 5 } })).toEqual({ a: b, b: a });
    expect(ids({ a: { [a]: 5, [b]: 1 } }, [b])).toEqual({ a: b });
  });

  test('are never given to two groups, nor to a new failure under an old key', () => {
    const found = ids({ a: { '': 3 }, renamed: { [a]: 5 }, split: { [a]: 1 } });
    expect([found.renamed, new Set(Object.values(found)).size]).toEqual([a, 3]);
  });
});
