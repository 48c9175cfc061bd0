import { groupBy } from '../../domain/group.ts';
import type { Span } from '../spans/span.ts';

/** In microseconds: how long a tool that only runs an agent may take before and after it. */
const SLACK = 50_000;

const isOperation = ({ attributes }: Span, name: string): boolean => attributes['gen_ai.operation.name'] === name;
const slotOf = ({ end }: Span): number => Math.floor(end / SLACK);

/** Starting later rules out the agent that called the tool. */
function fills(agent: Span, tool: Span): boolean {
  const [before, after] = [agent.start - tool.start, tool.end - agent.end];
  return before > 0 && after >= 0 && before + after <= SLACK && agent.end - agent.start > SLACK;
}

/**
 * Some instrumentations hang an agent that runs as a tool on the workflow, and not on that tool's span.
 * Only their times show that the two are one piece of work.
 */
export function withAgentsUnderTools(spans: Span[]): Span[] {
  const tools = groupBy(
    spans.filter((span) => isOperation(span, 'execute_tool')),
    slotOf,
  );
  return spans.map((span) => {
    if (!isOperation(span, 'invoke_agent')) return span;
    const near = [slotOf(span), slotOf(span) + 1].flatMap((slot) => tools.get(slot) ?? []);
    const isNested = near.some((tool) => tool.id === span.parentId);
    const tool = isNested ? undefined : near.find((tool) => fills(span, tool));
    return tool ? { ...span, parentId: tool.id } : span;
  });
}
