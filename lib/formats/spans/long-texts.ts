// Prompts are most of a trace's spans, and few of them need reading. So a long text can stay UTF-8 until it is read.
import type { Attributes } from '../../domain/span.ts';

export const LONG_TEXT_BYTES = 1024;

interface LongText {
  readonly bytes: number;
  utf8(): Buffer;
}

const undecoded = new WeakMap<Attributes, Map<string, LongText>>();

/** A dialect reads an attribute several times in a row, so the last text is held. Holding all would fill the memory. */
let last: { text: LongText; value: string } | undefined;

function decode(text: LongText): string {
  if (last?.text !== text) last = { text, value: text.utf8().toString() };
  return last.value;
}

/** The attribute reads and writes like any other. */
export function setLongText(attributes: Attributes, name: string, text: LongText): void {
  const texts = undecoded.get(attributes) ?? new Map<string, LongText>();
  undecoded.set(attributes, texts.set(name, text));
  Object.defineProperty(attributes, name, {
    enumerable: true,
    configurable: true,
    get: () => decode(text),
    set(value) {
      texts.delete(name);
      Object.defineProperty(attributes, name, { value, writable: true });
    },
  });
}

export const longTextsOf = (attributes: Attributes): ReadonlyMap<string, LongText> | undefined =>
  undecoded.get(attributes);

/** As `Object.assign`, without decoding a long text. */
export function assignAttributes(target: Attributes, source: Attributes, names = Object.keys(source)): Attributes {
  for (const name of names) {
    const text = longTextsOf(source)?.get(name);
    if (text) setLongText(target, name, text);
    else target[name] = source[name] ?? '';
  }
  return target;
}
