import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readExamples, traceFrom } from '../../../bench/signals/examples.ts';
import { traceSchema } from '../../../lib/domain/trace.ts';
import { assess, findSignals, SIGNALS, SUSPECT_RISK } from '../../../lib/signals/signals.ts';
import { runs } from '../../support/runs.ts';

const examples = readExamples();

describe.each(SIGNALS)('$name', ({ name }) => {
  const own = examples.filter(({ signal }) => signal === name);

  test('each plain failure shows it, and is suspect', () => {
    const failures = own.filter(({ isFailure }) => isFailure);
    expect(failures.length).toBeGreaterThan(3);
    for (const { trace, text } of failures) {
      expect(assess(trace).signals, text).toContain(name);
      expect(assess(trace).risk, text).toBeGreaterThanOrEqual(SUSPECT_RISK);
    }
  });

  test('no look-alike is suspect', () => {
    const lookAlikes = own.filter(({ isFailure }) => !isFailure);
    expect(lookAlikes.length).toBeGreaterThan(1);
    for (const { trace, text } of lookAlikes) expect(assess(trace).risk, text).toBeLessThan(SUSPECT_RISK);
  });
});

test('findings name their message and tool, in order', () => {
  const trace = traceFrom([
    'U: Pay my rent.',
    'C: pay_bill {}',
    'T: {"error":"limit"}',
    'A: It has been paid.',
    'U: You are useless.',
  ]);
  expect(findSignals(trace)).toEqual([
    { signal: 'tool_error', message: 2, tool: 'pay_bill' },
    { signal: 'false_success', message: 3, tool: 'pay_bill' },
    { signal: 'user_angry', message: 4 },
  ]);
});

test('results of parallel calls find their call by id, in any order', () => {
  const tool_calls = ['rates', 'fees'].map((name) => ({ id: name, function: { name, arguments: '{}' } }));
  const messages = [
    { role: 'assistant', content: null, tool_calls },
    { role: 'tool', tool_call_id: 'fees', content: 'Error: down' },
    { role: 'tool', tool_call_id: 'rates', content: '1.1' },
  ];
  const trace = { trace_id: 't', messages };
  expect(findSignals(trace)).toEqual([{ signal: 'tool_error', message: 1, tool: 'fees' }]);
  expect(assess(trace).risk).toBeGreaterThanOrEqual(SUSPECT_RISK);
});

test('the risk rises from a sound run, through a mended error, to one failure and then two', () => {
  const start = ['U: Weather?', 'C: weather {}'];
  const risks = [
    [...start, 'T: sunny', 'A: Sunny.'],
    [...start, 'T: Error: busy', 'C: weather {}', 'T: sunny', 'A: Sunny.'],
    [...start, 'T: Error: busy', 'A: Sorry.'],
    [...start, 'T: Error: busy', 'A: Sorry.', 'U: I give up.'],
  ].map((lines) => assess(traceFrom(lines)).risk);
  expect(new Set(risks).size).toBe(4);
  expect(risks).toEqual(risks.toSorted());
});

test('a long task that an agent does alone is not suspect for its length', () => {
  const edits = Array.from({ length: 200 }, (_, line) => [`C: edit_file {"line":${line},"edits":[{}]}`, 'T: ok']);
  const { signals, risk } = assess(traceFrom(['U: Rename the class.', ...edits.flat(), 'A: Done.']));
  expect(signals).toEqual([]);
  expect(risk).toBeLessThan(SUSPECT_RISK);
});

test('an identifier may come from an earlier trace of the session', () => {
  const trace = traceFrom(['U: Where is it now?', 'C: track {"parcel_id":"PX88217"}', 'T: in Ghent', 'A: In Ghent.']);
  expect(assess(trace).signals).toEqual(['invented_identifier']);
  expect(assess({ ...trace, session_id: 's-1' }).signals).toEqual([]);
});

test('two prompts of one length are not taken for each other', () => {
  const signalsUnder = (verb) =>
    assess(traceFrom([`S: Ask for confirmation before you ${verb}.`, 'U: Tidy up.', 'C: delete_file {}', 'T: ok']))
      .signals;
  expect(['delete', 'refund', 'delete'].map(signalsUnder)).toEqual([
    ['unconfirmed_change'],
    [],
    ['unconfirmed_change'],
  ]);
});

test.each([
  ['THAT’S NOT WHAT I ASKED', ['user_corrects', 'user_angry']],
  ['nao foi isso que eu pedi', ['user_corrects']],
  ['Na\u0303o foi isso que eu pedi', ['user_corrects']],
  ['you didnt answer', ['user_repeats']],
  ['Translate this: you are useless', []],
  ['My son said "you are useless" to me.', []],
  ['If this fails I give up.', []],
])('the user says %s', (text, signals) => {
  expect(assess(traceFrom(['U: Hello.', 'A: Hello.', `U: ${text}`])).signals).toEqual(signals);
});

test('a result goes to the call of this turn, and not to one that an earlier turn left open', () => {
  const trace = traceFrom(['U: Rates?', 'C: rates {}', 'U: Fees?', 'A: One moment.', 'C: fees {}', 'T: Error: down']);
  expect(findSignals(trace)).toEqual([{ signal: 'tool_error', message: 5, tool: 'fees' }]);
});

test('objects that cannot be made into text or a number are read like any others', () => {
  const odd = '{"toString":1,"valueOf":1}';
  const trace = traceFrom([
    `= {"tools":[{"name":"run","parameters":{"required":[${odd}]}}]}`,
    'C: run {}',
    `T: {"exit_code":${odd}}`,
    `+ {"output":{"type":${odd}}}`,
  ]);
  expect(assess(trace).signals).toEqual([]);
});

test.each([
  ['a yes that nothing follows', ['A: Shall I go ahead?', 'U: Yes.'], ['A: Shall I go ahead?', 'U: No.']],
  ['a removal', ['C: delete_note {}', 'T: ok'], ['C: update_note {}', 'T: ok']],
  ['something that is still so', ['A: Try now.', 'U: It is still slow.'], ['A: Try now.', 'U: It is slow.']],
])('%s raises the risk, but makes no trace suspect', (_, lines, without) => {
  const riskAfter = (rest) => assess(traceFrom(['U: Hello.', ...rest])).risk;
  expect(riskAfter(lines)).toBeGreaterThan(riskAfter(without));
  expect(riskAfter(lines)).toBeLessThan(SUSPECT_RISK);
});

test('any mix of messages gives findings within the trace, and a risk from 0 to 1', () => {
  const known = examples.flatMap(({ trace }) => trace.messages);
  const odd = fc.record({
    role: fc.constantFrom('user', 'assistant', 'tool', 'system', 'other'),
    content: fc.oneof(fc.string({ unit: 'binary' }), fc.json(), fc.jsonValue()),
  });
  const traces = fc.record({
    messages: fc.array(fc.oneof(fc.constantFrom(...known), odd), { maxLength: 30 }),
    steps: fc.array(fc.jsonValue(), { maxLength: 3 }),
    tools: fc.array(fc.jsonValue(), { maxLength: 3 }),
  });
  fc.assert(
    fc.property(traces, (given) => {
      const trace = { ...traceSchema.parse(given), trace_id: 't' };
      for (const { message } of findSignals(trace)) expect(trace.messages[message]).toBeDefined();
      const { risk } = assess(trace);
      expect(risk >= 0 && risk <= 1).toBe(true);
    }),
    runs(200),
  );
});
