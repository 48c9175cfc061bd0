import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Framer, parseFrame } from '../../../../lib/formats/files/framer.ts';
import { runs } from '../../../support/runs.ts';

function frame(text, chunkSize = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(text);
  const framer = new Framer();
  const frames = [];
  for (let at = 0; at < bytes.length; at += chunkSize) frames.push(...framer.push(bytes.subarray(at, at + chunkSize)));
  return [...frames, ...framer.end()]
    .flatMap(parseFrame)
    .map(({ line, result }) => [line, result.kind === 'json' ? result.value : result.reason]);
}

const scalar = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('{', '"', '\\', ']\n{'), fc.integer());
const { object } = fc.letrec((tie) => ({
  object: fc.dictionary(fc.string(), tie('value'), { maxKeys: 3, noNullPrototype: true }),
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('object')),
}));
const records = fc.array(object, { maxLength: 6 });
const chunkSize = fc.integer({ min: 1, max: 300 });

const LAYOUTS = {
  lines: (list) => list.map((r) => JSON.stringify(r)).join('\n'),
  'Windows lines': (list) => `\uFEFF${list.map((r) => `${JSON.stringify(r)}\r\n\r\n`).join('')}`,
  'joined files': (list) => `${list.map((r) => `\uFEFF${JSON.stringify(r)}`).join('')}\n`,
  array: (list) => JSON.stringify(list),
  'indented array': (list) => JSON.stringify(list, null, 2),
  'unindented array': (list) => JSON.stringify(list, null, 1).replace(/^ +/gm, ''),
  'indented objects': (list) => list.map((r) => JSON.stringify(r, null, '\t')).join('\n'),
};

test.each(Object.keys(LAYOUTS))('%s gives the same records wherever the chunks end', (layout) => {
  fc.assert(
    fc.property(records, chunkSize, (list, size) => {
      expect(frame(LAYOUTS[layout](list), size).map(([, value]) => value)).toEqual(list);
    }),
    runs(200, 1),
  );
});

test('a line cut short anywhere costs no other line', () => {
  fc.assert(
    fc.property(object, fc.nat(), chunkSize, (victim, cut, size) => {
      const text = JSON.stringify(victim);
      const broken = text.slice(0, 1 + (cut % (text.length - 1))).toWellFormed();
      expect(frame(`{"a":1}\n${broken}\n{"b":2}\n`, size)).toEqual([
        [1, { a: 1 }],
        [2, 'invalid_json'],
        [3, { b: 2 }],
      ]);
    }),
    runs(500, 2),
  );
});

test('any bytes end, with the same result wherever the chunks end', () => {
  const soup = fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n a1'), maxLength: 60 });
  fc.assert(
    fc.property(soup, chunkSize, (text, size) => {
      expect(frame(text, size)).toEqual(frame(text));
    }),
    runs(3000, 3),
  );
});

describe('broken records', () => {
  test('each broken line is one record', () => {
    expect(frame('Export of "May"\n{oops} {"x":1}\n[1,2]\n{"a":1}')).toEqual([
      [1, 'invalid_json'],
      [2, 'invalid_json'],
      [3, [1, 2]],
      [4, { a: 1 }],
    ]);
  });

  test('a broken item of an array is reported at its line', () => {
    expect(frame('[\n {\n  "a": "open\n },\n {"b": [1,\n {"c": 3}\n]')).toEqual([
      [2, 'invalid_json'],
      [5, 'invalid_json'],
      [6, { c: 3 }],
    ]);
  });

  test('an array that never closes is reported', () => {
    expect(frame('[{"a":1},\n')).toEqual([
      [1, { a: 1 }],
      [2, 'invalid_json'],
    ]);
  });

  test('records past the limits are refused, and the next is read', () => {
    const deep = `{"a":${'['.repeat(3e6)}${']'.repeat(3e6)}}`;
    const large = `{"a":"${'x'.repeat(33 * 2 ** 20)}"}`;
    const justTooDeep = `{"a":${'['.repeat(100)}${']'.repeat(100)}}`;
    expect(frame(`${deep}\n${large}\n${justTooDeep}\n{"b":1}`, 2 ** 20)).toEqual([
      [1, 'too_deep'],
      [2, 'too_large'],
      [3, 'too_deep'],
      [4, { b: 1 }],
    ]);
  });
});
