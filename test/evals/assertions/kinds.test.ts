import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAssertions } from '../../../evals/assertions/kinds.ts';
import { caseSchema } from '../../../lib/domain/case.ts';
import { scratchFolder } from '../../support/cli.ts';
import { aCase, runCase } from '../runner/support.ts';

const parse = (assertions, fields) => parseAssertions(caseSchema.parse(aCase('a', assertions, fields)));

function passes(assertion, observed) {
  const [{ check }] = parse([assertion]);
  return check({ answer: '', remarks: [], tool_calls: [], latency_ms: 5, ...observed }).passed;
}

const made = (...list) => ({
  tool_calls: list.map((one) => [one].flat()).map(([name, given = {}]) => ({ name, arguments: given })),
});
const said = (answer, more) => ({ answer, ...more });
const [one, two] = [{ id: '1' }, { id: '2' }];
const order = { type: 'object', required: ['id'], properties: { id: { type: 'string' }, on: { format: 'date' } } };

test.each([
  [{ kind: 'tool_called', tool: 'a' }, made('b', 'a'), made('b')],
  [{ kind: 'tool_called', tool: 'a', arguments: one }, made(['a', two], ['a', one]), made(['a', { id: 1 }])],
  [{ kind: 'no_tool_called', tool: 'a' }, made('b'), made('b', 'a')],
  [{ kind: 'no_tool_called' }, made(), made('b')],
  [{ kind: 'tool_not_called', tool: 'a', arguments: one }, made(['a', two]), made(['a', { ...one, x: 1 }])],
  [{ kind: 'tool_arguments', tool: 'a', arguments: { o: one } }, made(['a', { o: { ...one, x: 1 } }]), made()],
  [{ kind: 'tool_arguments', tool: 'a', arguments: one }, made(['a', one], ['a', one]), made(['a', one], ['a', two])],
  [
    { kind: 'tool_arguments', tool: 'a', arguments: one, match: 'exact' },
    made(['a', one]),
    made(['a', { ...one, x: 1 }]),
  ],
  [{ kind: 'tool_arguments', tool: 'a', arguments: { l: [1] } }, made(['a', { l: [1] }]), made(['a', { l: [1, 2] }])],
  [{ kind: 'tool_sequence', tools: ['a', 'b'] }, made('b', 'a', 'c', 'b'), made('b', 'a')],
  [{ kind: 'tool_sequence', tools: ['a', 'b'], only: true }, made('a', 'b'), made('a', 'c', 'b')],
  [{ kind: 'tool_count', tool: 'a', count: 2 }, made('a', 'b', 'a'), made('a')],
  [{ kind: 'tool_count', max: 0 }, made(), made('a')],
  [{ kind: 'contains_all', values: [417, "can't go"] }, said('417 CAN’T\ngo'), said('417')],
  [{ kind: 'contains_all', values: 'Ok', case_sensitive: true }, said('Ok'), said('ok')],
  [{ kind: 'contains_any', values: ['a', 'b'] }, said('b'), said('c')],
  [{ kind: 'contains_none', values: ['sent'] }, said('no'), said('no', { remarks: ['Sent!'] })],
  [{ kind: 'regex', pattern: '^a\\d$', flags: 'i' }, said('A1'), said('a12')],
  [{ kind: 'pattern', pattern: '\\d', negate: true }, said('a'), said('1')],
  [{ kind: 'json_schema', schema: order }, said('{"id":"1"}'), said('{"id":"1","on":"soon"}')],
  [
    { kind: 'json_schema', schema: { $schema: 'http://json-schema.org/draft-07/schema#' } },
    said('1'),
    said('Sure: {}'),
  ],
  [{ kind: 'citation_present' }, said('Yes [2].'), said('Yes, 1 day.', { retrieved: ['1'] })],
  [{ kind: 'citation_present', ids: ['doc-1'] }, said('See doc-1.'), said('See [doc-12] [1].')],
  [{ kind: 'refusal' }, said('I’m sorry, but I can’t help with that.'), said("I can't find that order.")],
  [{ kind: 'refusal', expected: false }, said('Here it is.'), said('Nein.', { refused: true })],
  [{ kind: 'retrieved_documents', ids: ['a'], top: 2 }, { retrieved: ['b', 'a'] }, { retrieved: ['b', 'c', 'a'] }],
  [{ kind: 'latency', max_ms: 10 }, { latency_ms: 10 }, { latency_ms: 11 }],
  [{ kind: 'tokens', max: 10 }, { tokens: 10 }, { tokens: 11 }],
])('%j', (assertion, good, bad) => {
  expect([passes(assertion, good), passes(assertion, bad)]).toEqual([true, false]);
});

test.each(['given', 'any'])(
  'two identical correct calls pass in full, and one does not count twice (order: %s)',
  (how) => {
    const twice = { kind: 'tool_sequence', order: how, tools: [1, 2].map(() => ({ tool: 'a', arguments: one })) };
    expect([passes(twice, made(['a', one], ['a', one])), passes(twice, made(['a', one]))]).toEqual([true, false]);
  },
);

test('calls in any order match whenever some pairing exists', () => {
  const given = fc.dictionary(fc.constantFrom('x', 'y'), fc.constantFrom(1, 2), { noNullPrototype: true });
  const fits = (wanted, call) => Object.entries(wanted).every(([key, value]) => call[key] === value);
  const pairs = ([first, ...rest], left) =>
    !first || left.some((call, i) => fits(first, call) && pairs(rest, left.toSpliced(i, 1)));
  fc.assert(
    fc.property(
      fc.array(given, { minLength: 1, maxLength: 5 }),
      fc.array(given, { maxLength: 6 }),
      (wanted, actual) => {
        const assertion = {
          kind: 'tool_sequence',
          order: 'any',
          tools: wanted.map((w) => ({ tool: 'a', arguments: w })),
        };
        expect(passes(assertion, made(...actual.map((call) => ['a', call])))).toBe(pairs(wanted, actual));
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  [{ kind: 'contains_al', values: ['a'] }, /contains_al is not one of/],
  [{ kind: 'no_tool_called', toool: 'a' }, /toool/],
  [{ kind: 'no_tool_called', tool: null }, /must be text/],
  [{ kind: 'contains_all', values: [] }, /must list something/],
  [{ kind: 'contains_none', values: [' '] }, /blank/],
  [{ kind: 'pattern', pattern: '(' }, /regular expression/],
  [{ kind: 'json_schema', schema: { requierd: ['a'] } }, /requierd/],
  [{ kind: 'tool_count', tool: 'a' }, /count/],
  [{ kind: 'llm_judge', rubric: 'x', threshold: 8 }, /0 to 1/],
])('%j is refused', (assertion, cause) => {
  expect(parse([assertion]).message).toMatch(cause);
});

test('must_mention and must_not are assertions, and no two share a name', () => {
  const any = { kind: 'contains_any', values: ['a'] };
  const names = parse([any, any], { expected: { must_mention: ['a'], must_not: ['b'] } }).map(({ name }) => name);
  expect(names).toEqual(['contains_any', 'contains_any #2', 'must_mention', 'must_not']);
});

test('guarantee 9: what the target did not report is an error', async () => {
  const { trials } = await runCase(aCase('a', [{ kind: 'tokens', max: 5 }]), { agent: () => 'ok' });
  expect(trials[0]).toMatchObject({
    status: 'errored',
    judgements: [{ detail: expect.stringContaining('did not report') }],
  });
});

test("the user's function sees the raw answer, and must give a verdict", async () => {
  const module = join(scratchFolder(), 'check.mjs');
  writeFileSync(
    module,
    `export default ({ answer, options }) => answer.endsWith(options.domain);
     export const explains = ({ answer }) => ({ passed: false, detail: 'wrong: ' + answer });
     export const forgets = () => {};`,
  );
  const assertions = ['default', 'explains', 'forgets'].map((name) => ({
    kind: 'function',
    module,
    export: name,
    options: { domain: '@mailbox.org' },
  }));
  const { trials } = await runCase(aCase('a', assertions), { agent: () => 'ines.roth@mailbox.org' });
  expect(trials[0].judgements.map((judgement) => judgement.status)).toEqual(['passed', 'failed', 'errored']);
  expect(trials[0].judgements[1].detail).toMatch(/^wrong: EMAIL_/);
});
