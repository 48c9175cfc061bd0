import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hintOf, hintsOf, mentionsOf, possibleIdentifiers } from '../../../lib/privacy/mentions.ts';
import { runs } from '../../support/runs.ts';

const SEED = -12345;
const IDS = [
  'u-1',
  'a@b.org',
  'zoë_9',
  '42',
  'auth0|7f',
  '+4471',
  'jo ann',
  'corp\\jd',
  "o'neil@b.org",
  'иван:7',
  'ab==',
];
const hints = hintsOf(
  IDS.map((id) => hintOf(id, SEED)),
  SEED,
);
const found = (text, encoding = 'utf8') => [...possibleIdentifiers(Buffer.from(text, encoding), hints)].sort();
const searches = IDS.map((id) => mentionsOf(id));

test('the quick pass over a new trace misses no mention that the search of `forget` finds', () => {
  const spellings = [
    ...IDS.map((id) => JSON.stringify(id).slice(1, -1)),
    ...['U-1', 'a%40b.org', 'a\\u0040b\\.org', 'a&#64;b.org', 'ZO\\u00cb_9', 'u\u2011１', '\\u0075-1'],
    ...['user 42', 'Kunde: 42', '用户42', 'auth0%7C7F', 'Jo\u00a0Ann', 'J\\u006f Ann', 'jo %41nn', 'ИВАН:7'],
  ];
  const around = [...' .-@_"\\,;/n0é是。«%&\0\n', '\\n', '\\\\t', '\\"', '%20', '&amp;', '\u00a0'];
  const texts = fc.array(fc.oneof(fc.constantFrom(...spellings), fc.constantFrom(...around)), { maxLength: 6 });
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = pieces.join('');
      expect(found(text)).toEqual(expect.arrayContaining(IDS.filter((_, i) => searches[i](text))));
    }),
    runs(2000, 6),
  );
});

test('it reads a UTF-16 file, and hands on no other word', () => {
  expect(found('{"to":"a@b.org","order":"W-1234","by":"u-10"}', 'utf16le')).toEqual(['a@b.org']);
});
