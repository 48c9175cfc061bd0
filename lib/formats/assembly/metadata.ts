import type { JsonObject } from '../../domain/json.ts';
import { DIALECTS, fieldOf } from '../dialects/index.ts';
import type { Span } from '../spans/span.ts';
import { asObject, asText } from '../spans/values.ts';

/** OpenTelemetry's own namespaces describe the plumbing, and headers among them may hold credentials. */
const PLUMBING =
  'goldpan http url server client net network peer user_agent rpc db messaging code thread exception error otel ' +
  'telemetry process host os container k8s cloud faas service.instance openai';

const KNOWN_PREFIXES = [
  ...PLUMBING.split(' ').map((name) => `${name}.`),
  ...DIALECTS.flatMap((dialect) => dialect.namespaces),
];
const KNOWN_NAMES = new Set(DIALECTS.flatMap((dialect) => Object.values(dialect.fields).flat()));
const OWN_PREFIXES = DIALECTS.flatMap((dialect) => dialect.metadataPrefixes ?? []);

const startsWithAny = (prefixes: readonly string[]): RegExp =>
  new RegExp(`^(?:${prefixes.map((prefix) => prefix.replaceAll('.', '\\.')).join('|')})`);
const KNOWN = startsWithAny(KNOWN_PREFIXES);
const OWN = startsWithAny(OWN_PREFIXES);

/** Frameworks' notes to themselves. */
const BOOKKEEPING = /^(?:langgraph_|ls_|checkpoint_|LANGSMITH_|LANGCHAIN_|__)/;

/** Metadata describes a trace. Anything longer is content, which the conversation already holds. */
const MAX_VALUE_LENGTH = 2000;
const MAX_ENTRIES = 200;

/**
 * The team's own attributes, and those that the mapping asks for by name.
 * Where spans differ, the one that ended last holds.
 */
export function metadataOf(spans: readonly Span[], wanted: ReadonlySet<string>): JsonObject {
  const entries = new Map<string, unknown>();
  function keep(name: string, value: unknown): void {
    const fits =
      entries.size < MAX_ENTRIES && (asText(value) ?? '').length <= MAX_VALUE_LENGTH && !BOOKKEEPING.test(name);
    if (!entries.has(name) && (fits || wanted.has(name))) entries.set(name, value);
  }
  const latestFirst = spans.toSorted((a, b) => b.end - a.end);
  const resources = new Set(spans.map((span) => span.resource));
  for (const attributes of [...latestFirst.map((span) => span.attributes), ...resources]) {
    for (const name in attributes) {
      if (OWN.test(name)) keep(name.replace(OWN, ''), attributes[name]);
      else if (!KNOWN.test(name) && !KNOWN_NAMES.has(name)) keep(name, attributes[name]);
      if (wanted.has(name)) keep(name, attributes[name]);
    }
    for (const [name, value] of Object.entries(asObject(fieldOf({ attributes }, 'metadata')))) {
      if (value !== null && JSON.stringify(value).length <= MAX_VALUE_LENGTH) keep(name, value);
    }
  }
  return Object.fromEntries(entries);
}
