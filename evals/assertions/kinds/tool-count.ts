import { callCount, toolName } from '../calls.ts';
import { defineKind, failed, fields, type Observed, PASSED } from '../kind.ts';

const schema = fields({
  tool: toolName.optional(),
  count: callCount.optional(),
  min: callCount.optional(),
  max: callCount.optional(),
}).refine(
  ({ count, min, max }) => (count === undefined) !== ((min ?? max) === undefined),
  'needs either `count`, or `min` or `max`',
);

export const toolCount = defineKind(['tool_count', 'tool_call_count'], schema, ({ tool, count, min, max }) => {
  const [least, most] = [count ?? min ?? 0, count ?? max ?? Infinity];
  const callsIn = ({ tool_calls }: Observed): number => tool_calls.filter((call) => !tool || call.name === tool).length;
  return {
    tools: tool ? [{ tool }] : [],
    isPastMending: (observed) => callsIn(observed) > most,
    check(observed) {
      const made = callsIn(observed);
      if (made >= least && made <= most) return PASSED;
      const wanted = count ?? (made < least ? `at least ${least}` : `at most ${most}`);
      return failed(`calls of ${tool ?? 'any tool'}: ${made}, expected ${wanted}`);
    },
  };
});
