// One pass of the filter over a value: examine every string, number and key, then build the filtered copy.
import { isObject, type JsonObject } from '../domain/json.ts';
import { examine, type Source, type Tools } from './examine.ts';
import { asPersonName, type Field, marksPerson } from './fields.ts';
import { NAMING_KEYS } from './passages.ts';
import type { Replacer } from './replace.ts';
import { type Located, Search } from './search.ts';
import { Tally } from './tally.ts';
import { splice } from './text/spans.ts';
import type { Filtered } from './types.ts';

/** Gives the filtered form of a value. It may be called only once all values of the pass have been added. */
export type Later<Value = unknown> = () => Value;

export type Entry = readonly [key: string | Later<string>, value: Later];

export class Pass {
  readonly tools: Tools;
  readonly search: Search;
  readonly replacer: Replacer;
  readonly #tally = new Tally();
  readonly #synthetic = new Map<string, string>();

  constructor(tools: Tools, replacer: Replacer) {
    this.tools = tools;
    this.search = new Search(tools, true);
    this.replacer = replacer;
  }

  text(source: Source): Later<string> {
    const examination = examine(this.tools, source);
    this.search.learn(examination);
    return () => {
      const located = this.search.locate(examination);
      if (located.length === 0) return wellFormed(source.text);
      const keys = new Map<string, string>();
      return wellFormed(splice(source.text, located, (span) => this.#replace(span, keys)));
    };
  }

  value(value: unknown, field: Field, question?: string): Later {
    if (typeof value === 'string') return this.text({ text: value, kind: 'text', field, question });
    if (typeof value === 'number' || typeof value === 'bigint') {
      const text = String(value);
      const later = this.text({ text, kind: 'number', field });
      return () => {
        const filtered = later();
        return filtered === text ? value : isJsonInteger(filtered) ? Number(filtered) : filtered;
      };
    }
    if (Array.isArray(value)) return list(value.map((item) => this.value(item, field, question)));
    return isObject(value)
      ? object(Object.keys(value).map((key) => this.entry(value, key, field, question)))
      : () => value;
  }

  /** A key that is not part of the schema, with its value. */
  entry(holder: JsonObject, key: string, parent: Field, question?: string): Entry {
    const sibling =
      key === 'value' ? [...NAMING_KEYS].map((name) => holder[name]).find((name) => typeof name === 'string') : key;
    const { fields } = this.tools;
    const child = fields.child(parent, sibling ?? key);
    const isPersonName =
      key === 'name' &&
      child.meaning === key &&
      Object.keys(holder).some((other) => marksPerson(fields.child(parent, other)));
    const field = isPersonName ? asPersonName(child) : child;
    const value = this.value(holder[key], field, question);
    return [this.text({ text: key, kind: 'key', field: parent }), this.unlessDropped(field, value)];
  }

  /** A dropped value has been examined all the same, so what it revealed goes from other fields. */
  unlessDropped(field: Field, value: Later, instead?: unknown): Later {
    if (field.whole !== 'drop') return value;
    return () => {
      this.#tally.hit(field, 'dropped');
      return instead;
    };
  }

  result<Value>(value: Value): Filtered<Value> {
    return { value, ...this.#tally.byName(this.search.scanned), identities: [...this.#tally.identities] };
  }

  #replace({ value, category, passage }: Located, keys: Map<string, string>): string {
    const { field, kind, depth } = passage;
    if (kind === 'dropped') {
      if (passage.text !== 'null') this.#tally.hit(field, category);
      return 'null';
    }
    this.#tally.hit(field, category);
    if (category === 'email' || category === 'account') this.#tally.identities.add(value);
    const replacement = this.replacer.replace(value, category, field, this.#synthetic);
    if (kind === 'key') {
      this.#tally.personalKeys.add(passage.text);
      // Two keys of one object that would come out the same get pseudonyms made from their whole spelling.
      const slot = `${passage.object} ${replacement}`;
      if (!keys.has(slot)) keys.set(slot, passage.text);
      return keys.get(slot) === passage.text ? replacement : this.replacer.unique(passage.text, category);
    }
    if (kind !== 'number' || depth === 0 || isJsonInteger(replacement)) return replacement;
    const quote = `${'\\'.repeat(2 ** (depth - 1) - 1)}"`;
    return quote + replacement + quote;
  }
}

/** The test is several times quicker than the repair. */
function wellFormed(text: string): string {
  return /[\ud800-\udfff]/.test(text) ? text.toWellFormed() : text;
}

function isJsonInteger(text: string): boolean {
  return /^[1-9]\d*$/.test(text) && Number.isSafeInteger(Number(text));
}

export function list(items: readonly Later[]): Later<unknown[]> {
  return () => items.map((item) => item());
}

export function object(entries: readonly Entry[]): Later<JsonObject> {
  return () => {
    const result: JsonObject = {};
    let repeats = 1;
    for (const [key, later] of entries) {
      const value = later();
      if (value === undefined) continue;
      const name = typeof key === 'string' ? key : key();
      let free = name === '__proto__' ? '_proto_' : name;
      while (Object.hasOwn(result, free)) free = `${name}_${++repeats}`;
      result[free] = value;
    }
    return result;
  };
}
