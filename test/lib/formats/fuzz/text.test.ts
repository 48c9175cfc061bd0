// The readers of text inside the privacy filter, and of settings that hold secrets.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../../../lib/domain/errors.ts';
import { readTokens } from '../../../../lib/http/guard.ts';
import { readKafkaSettings } from '../../../../lib/kafka/settings.ts';
import { visitJson } from '../../../../lib/privacy/passages.ts';
import { decodeString, decodeText } from '../../../../lib/privacy/text/decode.ts';
import { runs } from '../../../support/runs.ts';
import { filter, ONE_FOR_EACH } from '../../privacy/support.ts';
import { ending, expectNoLeak, mutatedText, SECRET } from './mutate.ts';
import { FULL_RECORD } from './samples.ts';

const holds = (input, check, count) => fc.assert(fc.property(input, ending(check)), runs(count));

const ESCAPES = ['\\u', '\\u0040', '\\\\', '%25', '%40', '%e2%82', '&#', '&#x1f600;', '&#999999;', '\u200b', '\ufdfa'];
const JSON_TEXT = JSON.stringify(FULL_RECORD);
const TEXTS = [...Object.values(ONE_FOR_EACH), JSON_TEXT, encodeURIComponent(JSON_TEXT), JSON.stringify(JSON_TEXT)];

test.each([decodeText, decodeString])('decoder %#: each character points back into the source, in order', (decode) => {
  function check(source) {
    const { text, offsets } = decode(source);
    if (offsets === null) return expect(text).toBe(source);
    expect(offsets[text.length]).toBe(source.length);
    expect(offsets.subarray(1, text.length + 1).every((offset, i) => offset >= offsets[i])).toBe(true);
  }
  holds(mutatedText(TEXTS, ESCAPES), check, 500);
});

test('one level of escapes is undone as JSON.parse would undo it', () => {
  const texts = fc.string({ unit: 'binary' }).filter((text) => !/[\b\f]/.test(text));
  holds(texts, (text) => expect(decodeString(JSON.stringify(text).slice(1, -1)).text).toBe(text), 300);
});

test('JSON in text is visited within its bounds', () => {
  function check(text) {
    let isWithin = true;
    const visit = (start, end) => {
      isWithin &&= start >= 0 && start <= end && end <= text.length;
    };
    const end = visitJson(text, 0, null, { key: visit, string: visit, number: visit, value: visit });
    expect(isWithin && Math.abs(end) <= text.length).toBe(true);
  }
  holds(mutatedText([JSON_TEXT, "{'a': [True, None, -1.5e3]}"]), check, 500);
});

test('any text is filtered, and what is found lies within it, in order', () => {
  function check(text) {
    const edges = [0, ...filter.scan(text).flatMap(({ start, end }) => [start, end]), text.length];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    expect(filter.filterValue(text).value).toBeTypeOf('string');
  }
  holds(mutatedText(TEXTS, [...ESCAPES, 'a.', '1 ', '1-', 'A ', 'Mr ', 'a@', 'a=', '{"a":', 'http://']), check, 1000);
});

test.each([
  ['tokens', `agent:ingest:${SECRET},team:read+curate:${SECRET}2`, readTokens],
  [
    "a registry's address",
    `https://me:${encodeURIComponent(SECRET)}@registry.example.org:8081/`,
    (SCHEMA_REGISTRY_URL) => readKafkaSettings({ KAFKA_BROKERS: 'broker:9092', SCHEMA_REGISTRY_URL }),
  ],
])('%s: read, or refused without being quoted', (_name, sound, read) => {
  function check(text) {
    try {
      read(text);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      expectNoLeak(error.message);
    }
  }
  holds(mutatedText([sound], ['+', '/']), check, 300);
});
