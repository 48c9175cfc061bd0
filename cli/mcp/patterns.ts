import { z } from 'zod';
import { listPatterns, patternDetail } from '../../insights/patterns/index.ts';
import { name } from '../../web/server/route.ts';
import { limit, tool } from './tool.ts';

export const PATTERN_TOOLS = {
  list_patterns: tool({
    description:
      'The ways in which the agent fails in production, by estimated number of traces. Each has its trend, the prompt ' +
      'version or model that it comes with, and the cases that guard it. Start here.',
    input: z.strictObject({
      state: z.enum(['open', 'muted', 'resolved', 'all']).optional().describe('By default, those that need work.'),
      limit: limit(20, 100),
    }),
    effect: 'reads',
    async answer({ store }, options) {
      const { patterns, total } = await listPatterns(store, options);
      const note = total === 0 ? 'There is none. `goldpan discover` and `goldpan serve` find patterns.' : undefined;
      return { patterns: patterns.map(({ series: _series, ...pattern }) => pattern), total, note };
    },
  }),

  read_pattern: tool({
    description: 'One pattern over time, with examples that differ from each other and the message that fails in each.',
    input: z.strictObject({ id: name, examples: limit(6, 30) }),
    effect: 'reads',
    async answer({ store }, { id, examples }) {
      const pattern = await patternDetail(store, id, { examples });
      return { ...pattern, examples: pattern.examples.filter(({ holdout }) => !holdout) };
    },
  }),
};
