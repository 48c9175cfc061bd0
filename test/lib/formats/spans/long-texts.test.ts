import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDropList, NO_DROP_LIST } from '../../../../lib/formats/files/drop-list.ts';
import { partsOfSpans } from '../../../../lib/formats/files/parts.ts';
import { timeOf } from '../../../../lib/formats/otlp/fields.ts';
import { readOtlpRequest } from '../../../../lib/formats/otlp/request.ts';
import { readSpans } from '../../../../lib/formats/spans/payload.ts';
import { decodeOtlp } from '../../../../lib/formats/spans/protobuf.ts';
import { protobufRequest, tracesRequest } from '../../../support/otlp.ts';
import { runs } from '../../../support/runs.ts';

const spanWith = (pairs) => ({
  traceId: 'ab'.repeat(16),
  spanId: 'cd'.repeat(8),
  parentSpanId: '',
  attributes: pairs.map(([key, stringValue]) => ({ key, value: { stringValue } })),
});

function archived(request, dropList = NO_DROP_LIST) {
  const [part] = partsOfSpans(readOtlpRequest(request).spans, dropList);
  return readSpans([part.payload]).spans[0].attributes;
}

const decoded = (span) => decodeOtlp('TracesRequest', protobufRequest([span]));

test('texts of any length are archived alike from protobuf and JSON, and the last under a name holds', () => {
  const text = fc
    .tuple(fc.string({ unit: 'grapheme' }), fc.constantFrom(1, 1100))
    .map(([some, times]) => some.repeat(times));
  const pairs = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), text));
  fc.assert(
    fc.property(pairs, (given) => {
      const expected = Object.fromEntries(given);
      expect(archived(decoded(spanWith(given)))).toEqual(expected);
      expect(archived(tracesRequest([spanWith(given)]))).toEqual(expected);
    }),
    runs(100),
  );
});

test('guarantee 4: the drop list reaches into a long text', () => {
  const notes = 'x'.repeat(2000);
  const span = spanWith([
    ['input', JSON.stringify({ ssn: '219-09-9999', notes })],
    ['ssn', notes],
  ]);
  expect(archived(decoded(span), createDropList(['ssn']))).toEqual({ input: JSON.stringify({ notes }) });
});

test('a time in protobuf keeps its every microsecond', () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 2n ** 62n), (nanoseconds) => {
      const long = { low: Number(BigInt.asIntN(32, nanoseconds)), high: Number(nanoseconds >> 32n) };
      expect(timeOf(long)).toBe(Number(nanoseconds / 1000n));
    }),
    runs(500),
  );
});
