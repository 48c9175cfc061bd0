// Sound inputs with a few faults each. Random bytes would never get past a parser's first check.
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { expect } from 'vitest';
import { tryJson } from '../../../../lib/domain/json.ts';
import { IS_FUZZING } from '../../../support/runs.ts';

/** It is planted in inputs, and no message may show it. */
export const SECRET = 'zorvek@example.org';

export const expectNoLeak = (message) => expect(message).not.toMatch(/zorvek/i);

const nested = (depth) => (depth === 0 ? SECRET : [nested(depth - 1)]);

const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'toJSON', 'length', 'kind', '0', '', SECRET];
const ODD_VALUES = [
  ...[null, true, false, 0, -1, 0.5, 2 ** 32, 2 ** 53, 1e308, -1e308],
  ...[...ODD_KEYS, ' ', '\0', '\ud800', '{', '[]', '"', 'null', '1e999', '9999-99-99', 'x'.repeat(2000)],
  ...[[], {}, [null], [[]], [{}], [SECRET], { low: 0.5, high: 1e20 }, nested(90)],
].map((value) => JSON.stringify(value));

const pick = (list, n) => list[n % list.length];
const isContainer = (value) => typeof value === 'object' && value !== null;
const copy = (value) => JSON.parse(JSON.stringify(value ?? null));
const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });

export const placesIn = (holder) =>
  Object.keys(holder).flatMap((key) => [[holder, key], ...(isContainer(holder[key]) ? placesIn(holder[key]) : [])]);

/** Each changes `holder[key]`. `other` is a key and its value from any of the samples. */
const VALUE_EDITS = [
  (holder, key, n) => put(holder, key, JSON.parse(pick(ODD_VALUES, n))),
  (holder, key, n) => put(holder, key, JSON.parse(pick(ODD_VALUES, n))),
  (holder, key) => put(holder, key, SECRET),
  (holder, key) => put(holder, key, { toString: 1 }),
  (holder, key) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]),
  (holder, key) => put(holder, key, [holder[key], copy(holder[key])]),
  (holder, key) => put(holder, key, JSON.stringify(holder[key])),
  (holder, key, n) => Array.isArray(holder) || put(holder, pick(ODD_KEYS, n), copy(holder[key])),
  (holder, key, _n, [, value]) => put(holder, key, value),
  (holder, _key, _n, [key, value]) => (Array.isArray(holder) ? holder.push(value) : put(holder, key, value)),
];

const anyNumber = fc.noBias(fc.nat());
const edits = fc.array(fc.tuple(anyNumber, anyNumber, anyNumber), { minLength: 1, maxLength: 4 });

/** A JSON value with fields changed, lost, doubled or taken from another sample, inside JSON text too. */
export function mutatedValue(samples) {
  const donors = placesIn(copy(samples));
  function edit(value, [at, how, n]) {
    const root = [value];
    const [holder, key] = pick(placesIn(root), at);
    const inner = typeof holder[key] === 'string' && tryJson(holder[key]);
    const [donor, name] = pick(donors, n);
    if (isContainer(inner)) put(holder, key, JSON.stringify(edit(inner, [n, how, at])));
    else pick(VALUE_EDITS, how)(holder, key, n, [name, copy(donor[name])]);
    return root[0] ?? null;
  }
  return fc.tuple(anyNumber, edits).map(([n, list]) => list.reduce(edit, copy(pick(samples, n))));
}

const TOKENS = [...'{}[]"\':,;|\\\n\r\t\0 #&*!%-<>?@=.0', '\ufeff', '\u{1f600}', '1e999', '__proto__', SECRET];

/** Long enough that quadratic time shows as a hang. */
const STRETCH = IS_FUZZING ? 50_000 : 500;

/** Bytes that are cut, flipped, moved or stretched, or have one of the format's `tokens` put in. */
export function mutatedBytes(samples, tokens = []) {
  const words = [...TOKENS, ...tokens, ...tokens].map((token) => Buffer.from(token));
  function edit(bytes, [place, how, n]) {
    const at = place % (bytes.length + 1);
    const splice = (length, put) => Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + length)]);
    const from = n % (bytes.length + 1);
    if (how % 50 === 0) return splice(0, Buffer.alloc(STRETCH, pick(words, n)));
    return pick(
      [
        () => splice(0, pick(words, n)),
        () => splice(1, pick(words, n)),
        () => splice(1, Buffer.of(n % 256)),
        () => splice(1 + (n % 20), Buffer.of()),
        () => splice(0, bytes.subarray(from, from + (place % 60))),
        () => splice(0, Buffer.from(SECRET)),
        () => bytes.subarray(0, at),
      ],
      how,
    )();
  }
  return fc.tuple(anyNumber, edits).map(([n, list]) => list.reduce(edit, Buffer.from(pick(samples, n))));
}

/** A binary format holds lengths, so most damage that gets past them replaces bytes where they stand. */
export function damaged(sound) {
  const flips = fc.array(fc.tuple(fc.noBias(fc.nat(sound.length - 1)), fc.nat(255)), { maxLength: 4 });
  const flipped = flips.map((list) => Object.assign(Buffer.from(sound), Object.fromEntries(list)));
  return fc.oneof(flipped, flipped, mutatedBytes([sound]));
}

export const mutatedText = (samples, tokens) => mutatedBytes(samples, tokens).map(String);

const sandbox = createContext();
const call = new Script('work()');

/** A test's own time-out cannot stop a loop that never yields. This can, so a hang is reported with its input. */
export const ending =
  (check) =>
  (...inputs) => {
    sandbox.work = () => check(...inputs);
    call.runInContext(sandbox, { timeout: 20_000 });
  };
