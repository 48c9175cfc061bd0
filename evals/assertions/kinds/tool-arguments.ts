import { callMatches, describeCalls, describeWanted, match, toolArguments, toolName } from '../calls.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

/** Every call of the tool must match: a right refund does not excuse a wrong one beside it. */
export const toolArgumentsKind = defineKind(
  ['tool_arguments', 'tool_args'],
  fields({ tool: toolName, arguments: toolArguments, match }),
  (wanted) => ({
    tools: [wanted],
    isPastMending: ({ tool_calls }) => tool_calls.some((call) => call.name === wanted.tool),
    check({ tool_calls }) {
      const made = tool_calls.filter((call) => call.name === wanted.tool);
      if (made.length === 0) return failed(`${wanted.tool} was not called`);
      const wrong = made.filter((call) => !callMatches(wanted, call, wanted.match));
      return wrong.length === 0 ? PASSED : failed(`expected ${describeWanted(wanted)}; called ${describeCalls(wrong)}`);
    },
  }),
);
