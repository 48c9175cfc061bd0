import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { MEGABYTE } from '../../../../lib/domain/limits.ts';
import { createDropList } from '../../../../lib/formats/files/drop-list.ts';
import { readBatches } from '../../../../pipeline/batches.ts';
import { span, tracesRequest } from '../../../support/otlp.ts';

const notes = { kvlistValue: { values: [{ key: 'notes', value: { stringValue: 'dropped' } }] } };

test.for([notes, { arrayValue: { values: [notes] } }, { stringValue: '{"notes": "dropped"}' }])(
  'guarantee 4: a dropped field within an attribute is not kept with a rejected OTLP request (%#)',
  (value) => {
    const request = tracesRequest([{ ...span('t', 'chat'), attributes: [{ key: 'customer', value }] }]);
    const kept = `${createDropList(['customer.notes']).fromPayload(Buffer.from(JSON.stringify(request)))}`;
    expect([kept.includes('customer'), kept.includes('dropped')]).toEqual([true, false]);
  },
);

test('records that are too large to hold are still told apart', async () => {
  const lines = ['a', 'b', 'a'].map((letter) => Buffer.from(`${letter.repeat(33 * MEGABYTE)}\n`));
  const ids = [];
  for await (const { rejected } of readBatches(
    [{ name: 'f', open: () => Readable.from(lines) }],
    { drop: [] },
    () => {},
  ))
    ids.push(...rejected.map(({ original }) => Buffer.from(original).toString('hex')));
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 0]);
});
