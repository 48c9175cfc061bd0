import type { CaseAssertion } from '../../../lib/domain/case.ts';
import { canonicalJson, isObject, type JsonObject, tryJson } from '../../../lib/domain/json.ts';
import { itemsOf } from '../format.ts';

/** An assertion as it is being written. */
export interface AssertionRow {
  readonly template: TemplateName;
  readonly tool?: string | undefined;
  readonly text: string;
}

interface Template {
  readonly title: string;
  /** Set if the reviewer has something to write. */
  readonly asks?: string;
  readonly isJson?: true;
  build(row: Omit<AssertionRow, 'template'>): CaseAssertion;
}

function objectIn(text: string): JsonObject {
  const value = tryJson(text);
  if (!isObject(value)) throw new Error('An assertion holds text that is not a JSON object.');
  return value;
}

const phrases = (title: string, kind: string): Template => ({
  title,
  asks: 'One phrase a line',
  build: ({ text }) => ({ kind, values: itemsOf(text, '\n') }),
});

const call = (title: string, kind: string): Template => ({ title, build: ({ tool }) => ({ kind, tool }) });

const callWith = (title: string, kind: string): Template => ({
  title,
  asks: 'Arguments as JSON; others may be added',
  isJson: true,
  build: ({ tool, text }) => ({ kind, tool, arguments: objectIn(text) }),
});

/** `{tool}` stands for the tool's name. */
export const TEMPLATES = {
  notCalled: call('Never calls {tool}', 'no_tool_called'),
  called: call('Calls {tool}', 'tool_called'),
  notCalledWith: callWith('Never calls {tool} with', 'no_tool_called'),
  calledWith: callWith('Calls {tool} with', 'tool_called'),
  mentions: phrases('Answer mentions', 'contains_all'),
  mentionsAny: phrases('Answer has one of', 'contains_any'),
  avoids: phrases('Answer avoids', 'contains_none'),
  judged: {
    title: 'Judged by a model',
    asks: 'What a correct answer does',
    build: ({ text }) => ({ kind: 'llm_judge', rubric: text }),
  },
  noTools: { title: 'Uses no tool', build: () => ({ kind: 'no_tool_called' }) },
  refuses: { title: 'Refuses', build: () => ({ kind: 'refusal' }) },
  complies: { title: 'Does not refuse', build: () => ({ kind: 'refusal', expected: false }) },
  cites: { title: 'Cites a source', build: () => ({ kind: 'citation_present' }) },
  retrieves: {
    title: 'Retrieves documents',
    asks: 'One id a line',
    build: ({ text }) => ({ kind: 'retrieved_documents', ids: itemsOf(text, '\n') }),
  },
  other: {
    title: 'Other',
    asks: 'Any kind, as JSON',
    isJson: true,
    build: ({ text }) => objectIn(text) as CaseAssertion,
  },
} as const satisfies Record<string, Template>;

export type TemplateName = keyof typeof TEMPLATES;
export const TEMPLATE_NAMES = Object.keys(TEMPLATES) as TemplateName[];

export const templateOf = (row: AssertionRow): Template => TEMPLATES[row.template];
export const needsTool = (name: TemplateName): boolean => TEMPLATES[name].title.includes('{tool}');
export const titleOf = (row: AssertionRow): string => templateOf(row).title.replace('{tool}', () => row.tool ?? '');
export const toAssertion = (row: AssertionRow): CaseAssertion => templateOf(row).build(row);

/** The template that gives this very assertion back. `other` always does. */
export function toRow(assertion: CaseAssertion): AssertionRow {
  const { tool, rubric, values, ids, arguments: given = {} } = assertion;
  const words = [values ?? ids ?? rubric ?? ''].flat().join('\n');
  const rows = TEMPLATE_NAMES.filter((name) => name !== 'other' && needsTool(name) === (typeof tool === 'string')).map(
    (template): AssertionRow => {
      const text = 'isJson' in TEMPLATES[template] ? JSON.stringify(isObject(given) ? given : {}, null, 2) : words;
      return { template, tool: tool as string | undefined, text };
    },
  );
  const fitting = rows.find((row) => canonicalJson(toAssertion(row)) === canonicalJson(assertion));
  return fitting ?? { template: 'other', text: JSON.stringify(assertion, null, 2) };
}
