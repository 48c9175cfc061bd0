// Leads a pass through a trace record, so that the record keeps its schema and each value is read in its setting.
import { isObject, type JsonObject } from '../domain/json.ts';
import type { TraceRecord } from '../domain/trace.ts';
import type { Field } from './fields.ts';
import { type Entry, type Later, list, object, type Pass } from './pass.ts';
import { type Declaration, TRACE_FIELDS } from './trace-fields.ts';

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
