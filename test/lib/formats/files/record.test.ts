import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecord as readPart, wholeTrace } from '../../../../lib/formats/files/record.ts';
import { runs } from '../../../support/runs.ts';

function readRecord(payload) {
  const part = readPart(payload);
  return part.kind === 'trace' ? { ...part, trace: wholeTrace(payload) } : part;
}

const messages = [{ role: 'user', content: 'hello' }];
const read = (fields) => readRecord(Buffer.from(JSON.stringify({ messages, ...fields })));

test.each([
  '2026-12-01T09:30:00Z',
  '2026-12-01t09:30:00.000z',
  '2026-12-01 09:30:00',
  '2026-12-01 09:30:00 UTC',
  '2026-12-01T11:00:00+01:30',
  '2026-12-01 04:30:00.000000-05',
  '2026-12-01T15:00:00+05:30[Asia/Kolkata]',
  '2026/12/01 9:30',
  '20261201T093000Z',
  'Tue, 01 Dec 2026 09:30:00 GMT',
  'December 1, 2026 9:30 AM',
  1796117400,
  '1796117400.0',
  1796117400000,
  1796117400000000,
  1796117400000000000,
])('the time %s is read', (timestamp) => {
  expect(read({ timestamp }).trace.timestamp).toBe('2026-12-01T09:30:00.000Z');
});

test.each(['01/12/2026', '2026-02-30', 'Feb 30, 2026', '31 Nov 2026', 'yesterday', 45992.4, -1, true])(
  'the time %s is refused',
  (timestamp) => {
    expect(read({ timestamp })).toMatchObject({
      reason: 'invalid_record',
      detail: expect.stringMatching(/^timestamp/),
    });
  },
);

test('spelling, nulls and blanks change neither the trace nor the id made from it', () => {
  const clean = read({ outcome: 'failure', confidence: 0.4, user_id: '7', timestamp: '2026-12-01T09:30:00Z' });
  const messy = readRecord(
    Buffer.from(
      JSON.stringify({
        Timestamp: 1796117400,
        Messages: [{ Role: ' User', content: 'hello', tool_calls: null, name: null, refusal: null }],
        OUTCOME: ' Failure',
        confidence: '0,4',
        userId: 7,
        trace_id: null,
        topic: '',
        error: {},
        feedback: [],
        retrievals: [],
        metadata: {},
      }),
    ),
  );
  expect(JSON.stringify(messy.trace)).toBe(JSON.stringify(clean.trace));
  expect(clean.trace_id).toMatch(/^[0-9a-f]{32}$/);
  expect(read({ outcome: 'success' }).trace_id).not.toBe(clean.trace_id);
});

test.each([[[]], [[null]], [0], [false], [' '], [{ code: 0, message: '', details: [] }]])('%j is no error', (error) => {
  expect(read({ error }).trace).toEqual(read({}).trace);
});

test.each([[['timeout']], [500], [true], [{ code: 14, message: '' }]])('%j is an error', (error) => {
  expect(read({ error }).trace.error).toBeDefined();
});

test('nulls among messages and tool calls are passed over', () => {
  const call = { id: 'c', function: { name: 'find', arguments: '{}' } };
  expect(read({ messages: [null, { role: 'assistant', tool_calls: [call, null] }] }).trace).toEqual(
    read({ messages: [{ role: 'assistant', tool_calls: [call] }] }).trace,
  );
});

test('unknown fields go under metadata, and none is lost to a clash', () => {
  const { trace } = read({ region: 'eu', kind: 'chat', metadata: { region: 'us' } });
  expect(trace.metadata).toEqual({ region: 'us', _region: 'eu', kind: 'chat' });
});

test('a metadata key named __proto__ keeps its value', () => {
  const { trace } = readRecord(Buffer.from('{"error":"x","metadata":{"__proto__":1}}'));
  expect(trace.metadata).toEqual({ _proto_: 1 });
});

test('long integers keep their digits', () => {
  const text = '{"trace_id":12345678901234567891,"error":"x","metadata":{"n":9007199254740993,"f":1.5e300}}';
  const { trace } = readRecord(Buffer.from(text));
  expect(trace).toMatchObject({ trace_id: '12345678901234567891', metadata: { n: '9007199254740993', f: 1.5e300 } });
});

test("Python's NaN and Infinity are null, except inside text", () => {
  const { trace } = readRecord(Buffer.from('{"error":"NaN \\" NaN","confidence":NaN,"metadata":{"a":[-Infinity]}}'));
  expect(trace).toEqual({
    trace_id: trace.trace_id,
    error: { message: 'NaN " NaN' },
    messages: [],
    metadata: { a: [null] },
  });
});

test.each([
  ['# export', 'must start with {'],
  ['{"error":"x",}', 'a comma stands before the } at character 14'],
  ['{"error":secret}', 'text without double quotes'],
  ['{"error":"secr', 'cut short'],
])('the fault in %s is named', (text, cause) => {
  expect(readRecord(Buffer.from(text)).detail).toContain(cause);
});

test('tool arguments and results that were logged as values become JSON text', () => {
  const { trace } = read({
    messages: [
      { role: 'assistant', tool_calls: [{ id: 1, function: { name: 'find', arguments: { q: 1 } } }] },
      { role: 'tool', tool_call_id: 1, content: [{ price: 2 }] },
    ],
  });
  expect(trace.messages).toEqual([
    { role: 'assistant', content: null, tool_calls: [{ id: '1', function: { name: 'find', arguments: '{"q":1}' } }] },
    { role: 'tool', tool_call_id: '1', content: '[{"price":2}]' },
  ]);
});

test.each([
  [{ messages: [] }, 'a trace needs messages or an error'],
  [{ messages: 'secret' }, 'messages must be a list'],
  [{ messages: [{ content: 'secret' }] }, 'messages[0].role'],
  [{ outcome: 'secret' }, 'outcome must be one of'],
  [{ timestamp: '01/12/2026' }, 'the year last is ambiguous'],
  [{ timestamp: 0 }, 'from 1974 to 2199'],
  [{ confidence: 40 }, 'confidence must be a number from 0 to 1'],
  [{ feedback: [{ rating: 1 }] }, 'feedback[0].rating must be one of'],
  [{ kind: 'feedback', rating: 'negative' }, 'trace_id is missing'],
])('%j is refused with its cause and none of its content', (fields, cause) => {
  const { detail } = read(fields);
  expect(detail).toContain(cause);
  expect(detail).not.toContain('secret');
});

test('any value in any field is read or rejected, and reads the same a second time', () => {
  const field = fc.constantFrom(
    ...'trace_id timestamp outcome error messages tools retrievals feedback metadata x'.split(' '),
  );
  fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue({ maxDepth: 3 })), (fields) => {
      const first = read(fields);
      if (first.kind === 'reject') expect(first.reason).toBe('invalid_record');
      else expect(JSON.stringify(read(first.trace).trace)).toBe(JSON.stringify(first.trace));
    }),
    runs(2000, 4),
  );
});
