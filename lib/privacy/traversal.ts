// Leads a pass through a trace record, so that the record keeps its schema and each value is read in its setting.

import type { PrivacyHit } from '../domain/flow.ts';
import { isObject, type JsonObject } from '../domain/json.ts';
import type { TraceRecord } from '../domain/trace.ts';
import { asPersonName, type Declaration, type Field, fieldName, marksPerson, TRACE_FIELDS } from './fields.ts';
import { NAMING_KEYS } from './passages.ts';
import type { Replacer } from './replace.ts';
import { examine, type Located, Search, type Source, type Tools } from './search.ts';
import { splice } from './text/spans.ts';
import type { Filtered } from './types.ts';

const ROLE_FIELDS = new Map(
  ['system', 'developer', 'user', 'assistant', 'tool'].map((role) => [role, `messages.${role}`]),
);

/** The schema's fields, by the path of their parent and then by key. */
const DECLARED = new Map<string, Map<string, { path: string; treatment: Declaration['treatment'] }>>();
for (const [path, { treatment }] of Object.entries(TRACE_FIELDS)) {
  const dot = path.lastIndexOf('.');
  const parent = path.slice(0, Math.max(dot, 0));
  DECLARED.set(parent, (DECLARED.get(parent) ?? new Map()).set(path.slice(dot + 1), { path, treatment }));
}

/** What is left of a dropped field that the schema requires. */
const EMPTIED: Record<string, unknown> = {
  messages: [],
  'messages.content': null,
  'messages.tool_calls.function.arguments': '{}',
  'retrievals.documents': [],
};

function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map((part) => textOf(part?.text)).join('\n');
  return typeof content === 'string' ? content : '';
}

export function addTrace(pass: Pass, trace: TraceRecord): Later<TraceRecord> {
  const { fields } = pass.tools;
  let lastQuestion = '';

  function record(holder: JsonObject, path: string, field: Field): Later {
    let own = field;
    let question: string | undefined;
    if (path === 'messages') {
      own = fields.root(ROLE_FIELDS.get(holder.role as string) ?? 'messages.other');
      if (holder.role === 'user') question = lastQuestion;
      if (holder.role === 'assistant') lastQuestion = textOf(holder.content) || lastQuestion;
    }
    return object(Object.keys(holder).map((key) => entry(holder, key, path, own, question)));
  }

  function entry(holder: JsonObject, key: string, parentPath: string, parent: Field, question?: string): Entry {
    const declared = DECLARED.get(parentPath)?.get(key);
    const value = holder[key];
    if (declared === undefined) {
      return pass.entry(holder, key, parentPath === '' ? fields.root('metadata') : parent);
    }
    const { path, treatment } = declared;
    if (treatment === 'harmless' || (path === 'messages.role' && ROLE_FIELDS.has(value as string)))
      return [key, () => value];
    const isToolName = path === 'messages.name' && holder.role !== 'user';
    if (typeof value === 'string' && (treatment === 'label' || isToolName)) {
      const field = fields.root(parentPath === '' ? key : 'labels');
      return [key, label(value, path, field)];
    }
    const field = fieldOf(path, key, parent);
    const filtered = DECLARED.has(path) ? nested(value, path, field) : pass.value(value, field, question);
    return [key, pass.unlessDropped(field, filtered, EMPTIED[path])];
  }

  function nested(value: unknown, path: string, field: Field): Later {
    if (Array.isArray(value)) return list(value.map((item) => nested(item, path, field)));
    return isObject(value) ? record(value, path, field) : pass.value(value, field);
  }

  function fieldOf(path: string, key: string, parent: Field): Field {
    if (path === key) return fields.root(key);
    if (path === 'messages.tool_calls.function.arguments') return fields.root('tool_arguments');
    if (path === 'messages.name') return fields.child(parent, 'user_name');
    return path === 'messages.content' ? parent : fields.child(parent, key);
  }

  function label(text: string, path: string, field: Field): Later {
    const later = pass.text({ text, kind: 'text', field, isLabel: true });
    if (path !== 'trace_id') return path.includes('.') ? later : pass.unlessDropped(field, later);
    // Replaced whole, so that the id does not depend on which part was recognised, and two ids never become one.
    return () => (later() === text ? text : pass.replacer.unique(text, 'trace'));
  }

  return record(trace, '', fields.root('metadata')) as Later<TraceRecord>;
}

// One pass of the filter over a value: examine every string, number and key, then build the filtered copy.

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

/** Further fields of one trace are counted under their label. */
const MAX_NAMED_FIELDS = 200;

/** Counts what one pass replaced. */
export class Tally {
  readonly identities = new Set<string>();
  readonly personalKeys = new Set<string>();
  readonly #hits = new Map<Field, Map<string, number>>();

  hit(field: Field, category: string): void {
    const counts = this.#hits.get(field) ?? new Map<string, number>();
    this.#hits.set(field, counts.set(category, (counts.get(category) ?? 0) + 1));
  }

  byName(scannedFields: ReadonlyMap<Field, { count: number }>): {
    hits: PrivacyHit[];
    scanned: Record<string, number>;
  } {
    const scanned: Record<string, number> = {};
    let named = 0;
    for (const [field, { count }] of scannedFields) {
      const name = named++ < MAX_NAMED_FIELDS ? this.#nameOf(field) : field.label;
      scanned[name] = (scanned[name] ?? 0) + count;
    }
    const hits: PrivacyHit[] = [];
    for (const [field, counts] of this.#hits) {
      const name = this.#nameOf(field);
      for (const [category, count] of counts)
        hits.push({ field: name in scanned ? name : field.label, category, count });
    }
    return { hits: sumHits(hits), scanned };
  }

  #nameOf(field: Field): string {
    const isPersonal = (key: string): boolean => this.personalKeys.has(key);
    return this.personalKeys.size > 0 && field.keys.some(isPersonal)
      ? fieldName(field.label, field.keys, isPersonal)
      : field.name;
  }
}

export function sumHits(hits: readonly PrivacyHit[]): PrivacyHit[] {
  const sums = new Map<string, PrivacyHit>();
  for (const hit of hits) {
    const key = `${hit.field} ${hit.category}`;
    sums.set(key, { ...hit, count: hit.count + (sums.get(key)?.count ?? 0) });
  }
  return [...sums.values()];
}
