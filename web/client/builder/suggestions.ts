import { calledTools } from '../../../lib/domain/conversation.ts';
import { isObject, tryJson } from '../../../lib/domain/json.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import type { Choice } from '../ui/Picker.tsx';
import { type AssertionRow, needsTool, TEMPLATE_NAMES, TEMPLATES, type TemplateName, titleOf } from './assertions.ts';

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
      return choiceOf(name, undefined, '', 'asks' in template ? template.asks : undefined);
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
