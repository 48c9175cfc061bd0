import { listOf } from '../../../lib/domain/fields.ts';
import { describeCalls, toolArguments, toolName, valuesMatch } from '../calls.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

/** Without a tool's name, it forbids every call. A forbidden id is forbidden as a number and as text. */
export const noToolCalled = defineKind(
  ['no_tool_called', 'tool_not_called'],
  fields({ tool: toolName.optional(), tools: listOf(toolName).optional(), arguments: toolArguments.optional() }),
  ({ tool, tools = [], arguments: forbidden }) => {
    const names = tool ? [tool, ...tools] : tools;
    return {
      tools: names.map((name) => ({ tool: name, arguments: forbidden })),
      irreversible: true,
      check({ tool_calls }) {
        const made = tool_calls
          .filter((call) => names.length === 0 || names.includes(call.name))
          .filter((call) => !forbidden || valuesMatch(forbidden, call.arguments, 'loose'));
        return made.length === 0 ? PASSED : failed(`called ${describeCalls(made)}`);
      },
    };
  },
);
