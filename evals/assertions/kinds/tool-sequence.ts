import { z } from 'zod';
import { choice, flag } from '../../../lib/domain/fields.ts';
import { callMatches, describeCalls, describeWanted, match, toolArguments, toolName } from '../calls.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

/** For each wanted call, the positions of the calls made that match it. */
type Options = readonly (readonly number[])[];

function inOrder(options: Options): boolean {
  let last = -1;
  return options.every((positions) => {
    last = positions.find((position) => position > last) ?? Infinity;
    return last !== Infinity;
  });
}

/** Augmenting paths: a loose expectation gives up a call that a stricter one needs. */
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

const schema = fields({
  tools: z.array(wantedCall).min(1),
  order: choice(['given', 'any']).default('given'),
  only: flag.default(false).describe('No other call may be made.'),
  match,
});

/** One call that was made satisfies one that is wanted, and no more. */
export const toolSequence = defineKind(
  ['tool_sequence', 'tool_calls'],
  schema,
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
