import { codeAt } from './words.ts';

const SLOT_BITS = 14;
/** A fingerprint reads about this many characters, spread over the text. */
const SAMPLES = 32;

function fingerprintOf(text: string): number {
  const step = (text.length / SAMPLES) | 1;
  let fingerprint = text.length;
  for (let index = text.length - 1; index >= 0; index -= step) {
    fingerprint = Math.imul(fingerprint ^ codeAt(text, index), 0x9e3779b1);
  }
  return fingerprint;
}

/**
 * Remembers the results for texts that come more than once, up to `capacity` characters of them. Most texts come
 * once, and a `Map` would hash each in full and keep the garbage collector busy moving it.
 */
export function memoise<Result>(compute: (text: string) => Result, capacity: number): (text: string) => Result {
  let seen: Int32Array | undefined;
  let entries: ({ readonly text: string; readonly result: Result } | undefined)[] = [];
  let size = 0;
  return (text) => {
    if (seen === undefined) {
      seen = new Int32Array(1 << SLOT_BITS);
      entries = new Array(1 << SLOT_BITS).fill(undefined);
    }
    const fingerprint = fingerprintOf(text);
    const slot = fingerprint >>> (32 - SLOT_BITS);
    const entry = entries[slot];
    if (entry?.text === text) return entry.result;
    const growth = text.length - (entry?.text.length ?? 0);
    if (seen[slot] !== fingerprint || text.length > capacity / 4) {
      seen[slot] = fingerprint;
      return compute(text);
    }
    size += growth;
    if (size > capacity) {
      entries.fill(undefined);
      size = text.length;
    }
    const own = detached(text);
    const result = compute(own);
    entries[slot] = { text: own, result };
    seen[slot] = 0;
    return result;
  };
}

/** A copy that does not keep alive the larger string that `text` was cut from. */
export function detached(text: string): string {
  // V8 copies a short piece when it cuts it.
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
