import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OutageError, UsageError } from '../../../lib/domain/errors.ts';
import { readRecord, wholeTrace } from '../../../lib/formats/files/record.ts';
import { readSchema } from '../../../lib/kafka/avro.ts';
import { FILTERED, RAW } from '../../../lib/kafka/topics.ts';
import { framed } from '../../cluster/traffic.ts';
import { runs } from '../../support/runs.ts';
import { freshStore, pipelineOn } from '../../support/store.ts';
import { feedback, trace } from '../../support/traces.ts';
import { wireOf } from './wires.ts';

const SECRET = 'mia.li@example.com';
const schemaWith = (topic, ...fields) => {
  const schema = JSON.parse(readSchema(topic.schema));
  return { ...schema, fields: [...schema.fields, ...fields] };
};
const whole = ({ payload, ...part }) => (part.kind === 'trace' ? { ...part, trace: wholeTrace(payload) } : part);
const fromFile = (record) => whole(readRecord(Buffer.from(JSON.stringify(record))));

describe('the first topic', () => {
  const full = trace('t', {
    outcome: ' Failure',
    confidence: 0.4,
    error: { message: 'timeout' },
    messages: [
      { role: 'user', content: 'héllo 👋' },
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'find', arguments: '{"a":1}' } }] },
      { role: 'tool', tool_call_id: 'c', content: '' },
    ],
    retrievals: [{ query: 'q', documents: [{ id: 'd', text: 'text', score: 0.8, selected: false }] }],
    feedback: [{ rating: 'negative' }],
    metadata: { plan: 'gold', seats: 3, none: null },
  });

  test.for([
    ['a trace', full],
    ['a trace without an id', { messages: [{ role: 'user', content: 'hi' }] }],
    ['feedback', feedback('t', 'thumbs down', 'wrong')],
  ])('%s reads the same from Avro fields, from JSON text and from a file', async ([, record]) => {
    const wire = await wireOf(RAW);
    const json = JSON.stringify(record);
    const messages = [record, { json }].map((value) => wire.written(schemaWith(RAW), value));
    const parts = await wire.decode([...messages, wire.encode({ payload: Buffer.from(json) })]);
    for (const part of parts) {
      expect(whole(part)).toEqual(fromFile(record));
      expect(whole(readRecord(part.payload))).toEqual(fromFile(record));
    }
  });

  test('free-form fields come as JSON text, and fields are added to json', async () => {
    const wire = await wireOf(RAW);
    const [metadata, tools] = [{ a: { b: [1] } }, [{ type: 'function' }]];
    const value = {
      json: JSON.stringify(trace('t')),
      agent: 'other',
      metadata: JSON.stringify(metadata),
      tools: JSON.stringify(tools),
    };
    expect(whole(await wire.decodeOne(wire.written(schemaWith(RAW), value)))).toEqual(
      fromFile(trace('t', { agent: 'other', metadata, tools })),
    );
  });

  test('a time in nanoseconds is read, though it is too long for a number', async () => {
    const wire = await wireOf(RAW);
    const schema = {
      type: 'record',
      name: 'Own',
      fields: [
        { name: 'timestamp', type: 'long' },
        { name: 'error', type: 'string' },
      ],
    };
    const nanoseconds = Buffer.from('aaf48d94cbd08bed31', 'hex');
    const part = await wire.decodeOne(wire.withBody(schema, Buffer.concat([nanoseconds, Buffer.from('\x02x')])));
    expect(whole(part).trace.timestamp).toBe('2026-12-01T09:30:00.123Z');
  });

  test('guarantee 3: fields that a newer producer adds are kept under metadata, and filtered', async () => {
    const wire = await wireOf(RAW);
    const schema = schemaWith(
      RAW,
      { name: 'note', type: 'string' },
      { name: 'blob', type: 'bytes' },
      {
        name: 'either',
        type: [
          { type: 'map', values: 'string' },
          { type: 'record', name: 'R', fields: [] },
        ],
      },
    );
    const added = { note: SECRET, blob: Buffer.from(SECRET), either: { map: { to: SECRET } } };
    const part = await wire.decodeOne(wire.written(schema, trace('t', { outcome: 'failure', ...added })));
    expect(whole(part).trace.metadata).toEqual({ note: SECRET, blob: SECRET, either: { to: SECRET } });

    const { sink } = await (await pipelineOn(await freshStore()))([JSON.parse(part.payload)]);
    expect(Object.keys(JSON.parse(sink[0].value.candidate.trace).metadata)).toEqual(Object.keys(added));
    expect(JSON.stringify(sink) + sink[0].value.candidate.trace).not.toContain(SECRET);
  });

  test('any bytes give a record or a rejection, which quotes none of them', async () => {
    const wire = await wireOf(RAW);
    const sound = wire.written(schemaWith(RAW), { ...full, user_id: SECRET, outcome: SECRET });
    const damage = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.uint8Array({ maxLength: 9 })), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(damage, async (edits) => {
        const message = Buffer.from(sound);
        for (const [at, bytes] of edits) Buffer.from(bytes).copy(message, at);
        const result = await wire.decodeOne(message);
        expect(['trace', 'reject']).toContain(result.kind);
        expect(result.detail ?? '').not.toContain('example');
      }),
      runs(2000, 3),
    );
  });

  test.for(['string', 'null', 'double'])('a list that claims a trillion items of %s is rejected', async (items) => {
    const wire = await wireOf(RAW);
    for (const type of [
      { type: 'array', items },
      { type: 'map', values: items },
    ]) {
      const schema = { type: 'record', name: 'Own', fields: [{ name: 'list', type }] };
      const result = await wire.decodeOne(wire.withBody(schema, Buffer.from('808080808040', 'hex')));
      expect(result).toMatchObject({ kind: 'reject', reason: 'undecodable' });
    }
  });
});

describe('the registry', () => {
  test('is asked once for each schema id', async () => {
    const wire = await wireOf(RAW);
    const message = wire.written(schemaWith(RAW), trace('t'));
    await wire.decode([message, message]);
    await wire.decode([message]);
    expect(wire.registry.lookups).toBe(1);
  });

  test('an unknown id is bad data, unless the registry knows no id at all', async () => {
    const wire = await wireOf(RAW);
    const message = framed(77, Buffer.from('x'));
    expect(await wire.decodeOne(message)).toMatchObject({ reason: 'undecodable' });
    wire.registry.idOf = () => Promise.reject(new UsageError('not found'));
    await expect(wire.decodeOne(message)).rejects.toThrow(OutageError);
  });
});

describe('after the filter', () => {
  async function filtered() {
    const { sink } = await (await pipelineOn(await freshStore()))([trace('t', { outcome: 'failure' })]);
    return [await wireOf(FILTERED), sink[0].value];
  }

  test('guarantee 3: a field that this release does not know is not read', async () => {
    const [wire, value] = await filtered();
    const schema = schemaWith(FILTERED, { name: 'notes', type: { type: 'array', items: 'string' } });
    expect(await wire.decodeOne(wire.written(schema, { ...FILTERED.toAvro(value), notes: [SECRET] }))).toEqual(value);
  });

  test('a record that would stop a stage or fail an insert is rejected', async () => {
    const [wire, value] = await filtered();
    const sound = FILTERED.toAvro(value);
    const unsound = [
      { facts: { ...sound.facts, timestamp: SECRET } },
      { facts: { ...sound.facts, user_turns: -1 } },
      { decision: { ...sound.decision, revision: { ...sound.decision.revision, content_hash: SECRET } } },
      { candidate: { ...sound.candidate, trace: SECRET } },
      { candidate: { ...sound.candidate, trace: '{"messages":[null]}' } },
    ].map((change) => wire.written(schemaWith(FILTERED), { ...sound, ...change }));
    const results = await wire.decode([...unsound, wire.written(schemaWith(RAW), trace('t'))]);
    expect(results.map(({ reason }) => reason)).toEqual(Array(6).fill('undecodable'));
    expect(JSON.stringify(results)).not.toContain(SECRET);
  });

  test('a value that does not fit its schema is a bug, whose message does not quote it', async () => {
    const [wire, value] = await filtered();
    expect(() => wire.encode({ ...value, facts: { ...value.facts, outcome: SECRET } })).toThrow(
      /^A record does not fit filtered-trace.2.avsc, in facts\.$/,
    );
  });
});

test('a message with more items than a record may hold is rejected before they are read', async () => {
  const wire = await wireOf(RAW);
  const schema = { type: 'record', name: 'R', fields: [{ name: 'flags', type: { type: 'map', values: 'boolean' } }] };
  // Five million entries under one key, of which a single one would be left.
  const body = Buffer.concat([Buffer.from('80ade204', 'hex'), Buffer.alloc(10_000_001)]);
  const { reason } = await wire.decodeOne(wire.withBody(schema, body));
  expect(reason).toBe('too_large');
});

test('a list in blocks is read, unless a block misstates its size, which could send a skip anywhere', async () => {
  const wire = await wireOf(RAW);
  const fields = [
    { name: 'flags', type: { type: 'array', items: 'boolean' } },
    { name: 'error', type: 'string' },
  ];
  // A block of two items, with its size in bytes.
  const read = (size) =>
    wire.decodeOne(wire.withBody({ type: 'record', name: 'R', fields }, Buffer.from(`03${size}0100000278`, 'hex')));
  expect(whole(await read('04')).trace.metadata).toEqual({ flags: [true, false] });
  expect(await read('03')).toMatchObject({ kind: 'reject', reason: 'undecodable' });
});
