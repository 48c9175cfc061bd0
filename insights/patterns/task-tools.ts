// Finds the tools that each stand for one task, so that its failures stay together however users word it.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import type { ToolUse } from '../../lib/store/patterns/members.ts';

/** A tool that ends more of the traffic, such as a search, serves many tasks. */
const MOST_OF_THE_TRAFFIC = 0.4;

const tracesOf = (uses: readonly ToolUse[]): number => sumOf(uses, ({ traces }) => traces);

/** Those that are mostly called in found topics whose traces mostly end with them. */
export function taskTools(uses: readonly ToolUse[]): Set<string> {
  const topicSizes = new Map([...groupBy(uses, (use) => use.found_topic)].map(([name, own]) => [name, tracesOf(own)]));
  const leadsItsTopic = ({ found_topic, traces }: ToolUse): boolean =>
    found_topic !== '' && 2 * traces > (topicSizes.get(found_topic) ?? 0);
  const most = tracesOf(uses) * MOST_OF_THE_TRAFFIC;
  const tasks = [...groupBy(uses, (use) => use.last_tool)].filter(
    ([tool, own]) => tool !== '' && tracesOf(own) <= most && 2 * tracesOf(own.filter(leadsItsTopic)) > tracesOf(own),
  );
  return new Set(tasks.map(([tool]) => tool));
}
