import { z } from 'zod';
import { choice, flag, listOf } from '../../../lib/domain/fields.ts';
import {
  callCount,
  callMatches,
  describeCalls,
  describeWanted,
  match,
  toolArguments,
  toolName,
  valuesMatch,
} from '../calls.ts';
import { defineKind, failed, fields, type Observed, PASSED } from '../kind.ts';

export const toolCalled = defineKind(
  ['tool_called'],
  fields({ tool: toolName, arguments: toolArguments.optional(), match }),
  (wanted) => ({
    tools: [wanted],
    check: ({ tool_calls }) =>
      tool_calls.some((call) => callMatches(wanted, call, wanted.match))
        ? PASSED
        : failed(`expected ${describeWanted(wanted)}; called ${describeCalls(tool_calls)}`),
  }),
);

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

/** Every call of the tool must match: a right refund does not excuse a wrong one beside it. */
export const toolArgumentsKind = defineKind(
  ['tool_arguments', 'tool_args'],
  fields({ tool: toolName, arguments: toolArguments, match }),
  (wanted) => ({
    tools: [wanted],
    isFailureFinal: ({ tool_calls }) => tool_calls.some((call) => call.name === wanted.tool),
    check({ tool_calls }) {
      const made = tool_calls.filter((call) => call.name === wanted.tool);
      if (made.length === 0) return failed(`${wanted.tool} was not called`);
      const wrong = made.filter((call) => !callMatches(wanted, call, wanted.match));
      return wrong.length === 0 ? PASSED : failed(`expected ${describeWanted(wanted)}; called ${describeCalls(wrong)}`);
    },
  }),
);

const countFields = fields({
  tool: toolName.optional(),
  count: callCount.optional(),
  min: callCount.optional(),
  max: callCount.optional(),
}).refine(
  ({ count, min, max }) => (count === undefined) !== ((min ?? max) === undefined),
  'needs either `count`, or `min` or `max`',
);

export const toolCount = defineKind(['tool_count', 'tool_call_count'], countFields, ({ tool, count, min, max }) => {
  const [least, most] = [count ?? min ?? 0, count ?? max ?? Infinity];
  const callsIn = ({ tool_calls }: Observed): number => tool_calls.filter((call) => !tool || call.name === tool).length;
  return {
    tools: tool ? [{ tool }] : [],
    isFailureFinal: (observed) => callsIn(observed) > most,
    check(observed) {
      const made = callsIn(observed);
      if (made >= least && made <= most) return PASSED;
      const wanted = count ?? (made < least ? `at least ${least}` : `at most ${most}`);
      return failed(`calls of ${tool ?? 'any tool'}: ${made}, expected ${wanted}`);
    },
  };
});

/** For each wanted call, the positions of the calls made that match it. */
type Options = readonly (readonly number[])[];

function inOrder(options: Options): boolean {
  let last = -1;
  return options.every((positions) => {
    last = positions.find((position) => position > last) ?? Infinity;
    return last !== Infinity;
  });
}

/** Bipartite matching by augmenting paths, so that a loose expectation gives up a call that a stricter one needs. */
function inAnyOrder(options: Options): boolean {
  const holders = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean =>
    (options[wanted] ?? []).some((position) => {
      if (tried.has(position)) return false;
      tried.add(position);
      const holder = holders.get(position);
      if (holder !== undefined && !place(holder, tried)) return false;
      holders.set(position, wanted);
      return true;
    });
  return options.every((_, wanted) => place(wanted, new Set()));
}

const wantedCall = z.preprocess(
  (value) => (typeof value === 'string' ? { tool: value } : value),
  z.strictObject({ tool: toolName, arguments: toolArguments.optional() }),
);

const sequenceFields = fields({
  tools: z.array(wantedCall).min(1),
  order: choice(['given', 'any']).default('given'),
  only: flag.default(false).describe('No other call may be made.'),
  match,
});

/** Each call that was made can satisfy only one expected call. */
export const toolSequence = defineKind(
  ['tool_sequence', 'tool_calls'],
  sequenceFields,
  ({ tools, order, only, match: how }) => ({
    tools,
    check({ tool_calls }) {
      const options = tools.map((wanted) => tool_calls.flatMap((call, i) => (callMatches(wanted, call, how) ? i : [])));
      const matched = order === 'any' ? inAnyOrder(options) : inOrder(options);
      if (matched && (!only || tool_calls.length === tools.length)) return PASSED;
      const wanted = tools.map(describeWanted).join(order === 'any' ? ' and ' : ', then ');
      return failed(`expected ${only ? 'only ' : ''}${wanted}; called ${describeCalls(tool_calls)}`);
    },
  }),
);
