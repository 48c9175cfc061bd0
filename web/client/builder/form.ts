import type { Case, CaseAssertion } from '../../../lib/domain/case.ts';
import { DEFAULT_TIER } from '../../../lib/domain/case-choices.ts';
import { calledTools } from '../../../lib/domain/conversation.ts';
import { asText, canonicalJson, isObject, type JsonObject, tryJson } from '../../../lib/domain/json.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import type { CaseLabels } from '../../server/routes/cases.ts';
import { itemsOf } from '../format.ts';
import type { Choice } from '../ui/dialogs.tsx';

/** An assertion as it is being written. */
export interface AssertionRow {
  readonly template: TemplateName;
  readonly tool?: string | undefined;
  readonly text: string;
}

interface Template {
  readonly title: string;
  /** The placeholder of the text field. A template without one has no text field. */
  readonly prompt?: string;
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
  prompt: 'One phrase a line',
  build: ({ text }) => ({ kind, values: itemsOf(text, '\n') }),
});

const call = (title: string, kind: string): Template => ({ title, build: ({ tool }) => ({ kind, tool }) });

const callWith = (title: string, kind: string): Template => ({
  title,
  prompt: 'Arguments as JSON; others may be added',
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
    prompt: 'What a correct answer does',
    build: ({ text }) => ({ kind: 'llm_judge', rubric: text }),
  },
  noTools: { title: 'Uses no tool', build: () => ({ kind: 'no_tool_called' }) },
  refuses: { title: 'Refuses', build: () => ({ kind: 'refusal' }) },
  complies: { title: 'Does not refuse', build: () => ({ kind: 'refusal', expected: false }) },
  cites: { title: 'Cites a source', build: () => ({ kind: 'citation_present' }) },
  retrieves: {
    title: 'Retrieves documents',
    prompt: 'One id a line',
    build: ({ text }) => ({ kind: 'retrieved_documents', ids: itemsOf(text, '\n') }),
  },
  other: {
    title: 'Other',
    prompt: 'Any kind, as JSON',
    isJson: true,
    build: ({ text }) => objectIn(text) as CaseAssertion,
  },
} as const satisfies Record<string, Template>;

type TemplateName = keyof typeof TEMPLATES;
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

/** Where the tools of a case's assertions come from. */
export interface ToolSources {
  /** The turn under test. */
  readonly turn: readonly Message[];
  readonly conversation: readonly Message[];
  /** Definitions, in OpenAI's form. */
  readonly definitions: readonly unknown[];
}

function choiceOf(template: TemplateName, tool?: string, text = '', note?: string): Choice<AssertionRow> {
  const value = { template, tool, text };
  return { name: titleOf(value), note, value };
}

function definedName(definition: unknown): string | [] {
  const described = isObject(definition) && isObject(definition.function) ? definition.function : definition;
  return isObject(described) && typeof described.name === 'string' ? described.name : [];
}

/** What the agent did in this turn comes first, latest call first, since that is most often the fault. */
export function suggestionsFor({ turn, conversation, definitions }: ToolSources): Choice<AssertionRow>[] {
  const calls = turn.flatMap(({ tool_calls = [] }) => tool_calls.flatMap((call) => call.function ?? [])).reverse();
  const used = new Set(calls.map(({ name }) => name));
  const others = [...calledTools(conversation), ...definitions.flatMap(definedName)].filter((tool) => !used.has(tool));
  const choices = [
    ...calls.flatMap(({ name, arguments: given }) => {
      const indented = JSON.stringify(tryJson(given) ?? {}, null, 2);
      return [
        choiceOf('notCalled', name, '', 'called in this turn'),
        choiceOf('called', name),
        choiceOf('notCalledWith', name, indented, given),
        choiceOf('calledWith', name, indented, given),
      ];
    }),
    ...TEMPLATE_NAMES.filter((name) => !needsTool(name)).map((name) => {
      const template = TEMPLATES[name];
      return choiceOf(name, undefined, '', 'prompt' in template ? template.prompt : undefined);
    }),
    ...others.flatMap((tool) => [
      choiceOf('called', tool),
      choiceOf('notCalled', tool),
      choiceOf('calledWith', tool, '{}'),
    ]),
  ];
  return [...new Map(choices.map((choice) => [`${choice.name} ${choice.note}`, choice])).values()];
}

/** For a tool that the agent should have called, and that the trace does not name. */
export function typedTool(typed: string): Choice<AssertionRow> {
  return choiceOf(/^never\s/i.test(typed) ? 'notCalled' : 'called', typed.split(/\s+/).at(-1), '', 'as typed');
}

/** A case's labels as they are being written. */
export interface CaseForm extends Omit<CaseLabels, 'assertions' | 'tags' | 'fictional'> {
  readonly assertions: readonly AssertionRow[];
  readonly tags: string;
  readonly fictional: string;
}

/** The form starts empty. The agent's own answer is never offered as the expected one. */
export const BLANK_FORM: CaseForm = {
  failure_mode: '',
  severity: 'medium',
  reason: '',
  behavior: '',
  assertions: [],
  tier: '',
  tags: '',
  fictional: '',
  policy_change: false,
};

/** What a new case still needs, as words for its reviewer. */
export function missingParts(form: CaseForm): string {
  const missing = [
    !form.failure_mode && 'a failure mode',
    form.assertions.length === 0 && 'an assertion',
    !form.reason.trim() && 'a reason',
  ].filter((part) => part !== false);
  return new Intl.ListFormat('en-GB').format(missing);
}

export function labelsOf(form: CaseForm): CaseLabels {
  const lists = { tags: itemsOf(form.tags), fictional: itemsOf(form.fictional, '\n') };
  return { ...form, ...lists, tier: form.tier.trim() || DEFAULT_TIER, assertions: form.assertions.map(toAssertion) };
}

export function formOf(content: Case): CaseForm {
  return {
    failure_mode: content.failure_mode ?? '',
    severity: content.severity ?? BLANK_FORM.severity,
    reason: content.origin.reason ?? '',
    behavior: asText(content.expected.behavior ?? ''),
    assertions: content.assertions.map(toRow),
    tier: content.tier,
    tags: content.tags.join(', '),
    fictional: content.fictional.join('\n'),
    policy_change: content.origin.policy_change ?? false,
  };
}
