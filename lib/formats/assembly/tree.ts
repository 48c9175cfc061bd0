import { groupBy } from '../../domain/collections.ts';
import { compareText } from '../../domain/json.ts';
import type { Span, SpanEvent } from '../../domain/span.ts';
import type { Dialect, SpanKind } from '../dialects/dialect.ts';
import { classify } from '../dialects/index.ts';
import { assignAttributes } from '../spans/long-texts.ts';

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
function withAgentsUnderTools(spans: Span[]): Span[] {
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

/** A whole span in its place in the trace. */
export interface Step {
  readonly span: Span;
  readonly kind: SpanKind | undefined;
  readonly dialect: Dialect | undefined;
  /** The nearest model call around this step, unless a tool lies between. */
  readonly modelCall: Step | undefined;
  /** Runs inside a tool call, as the work of another agent does. */
  readonly delegated: boolean;
  readonly depth: number;
}

/** A repeated event counts once, but one fragment may rightly hold two that are alike. */
function distinctEvents(fragments: readonly Span[]): SpanEvent[] {
  const events = new Map<string, SpanEvent>();
  for (const fragment of fragments) {
    for (const [text, alike] of groupBy(fragment.events, (event) => JSON.stringify(event))) {
      for (const [i, event] of alike.entries()) events.set(`${i}${text}`, event);
    }
  }
  return [...events.values()].sort((a, b) => a.time - b.time);
}

/** Where two fragments differ, the one that ended later knows better. */
function merged(fragments: Span[]): Span {
  const [only] = fragments;
  if (only && fragments.length === 1) return only;
  const whole = fragments
    .sort((a, b) => a.end - b.end)
    .reduce(
      (earlier, later) => ({
        ...later,
        parentId: later.parentId || earlier.parentId,
        root: later.root || earlier.root,
        name: later.name || earlier.name,
        start: later.start || earlier.start,
        failed: later.failed || earlier.failed,
        statusMessage: later.statusMessage || earlier.statusMessage,
        attributes: assignAttributes(earlier.attributes, later.attributes),
        resource: Object.assign(earlier.resource, later.resource),
      }),
      { ...(only as Span), attributes: {}, resource: {} },
    );
  const events = distinctEvents(fragments);
  return { ...whole, start: whole.start || (events[0]?.time ?? 0), events };
}

function stepUnder(parent: Step | undefined, span: Span): Step {
  const { kind, dialect } = classify(span) ?? {};
  const inTool = parent?.kind === 'tool';
  return {
    span,
    kind,
    dialect,
    modelCall: parent?.kind === 'model' ? parent : inTool ? undefined : parent?.modelCall,
    delegated: inTool || (parent?.delegated ?? false),
    depth: parent ? parent.depth + 1 : 0,
  };
}

/** The steps of a trace by starting time, from its fragments with any repeats. */
export function toSteps(fragments: readonly Span[]): Step[] {
  const spans = withAgentsUnderTools([...groupBy(fragments, (span) => span.id).values()].map(merged));
  const children = groupBy(spans, (span) => span.parentId);
  const ids = new Set(spans.map((span) => span.id));
  const hasParent = (span: Span): boolean => span.parentId !== '' && ids.has(span.parentId);
  const steps = new Map<Span, Step>();
  // Spans whose parents form a ring are reached last, from any one of them.
  for (const top of [...spans.filter((span) => !hasParent(span)), ...spans]) {
    const pending = steps.has(top) ? [] : [stepUnder(undefined, top)];
    for (let step = pending.pop(); step; step = pending.pop()) {
      steps.set(step.span, step);
      for (const child of (step.span.id && children.get(step.span.id)) || []) {
        if (!steps.has(child)) pending.push(stepUnder(step, child));
      }
    }
  }
  return [...steps.values()].sort(
    (a, b) =>
      a.span.start - b.span.start || a.depth - b.depth || a.span.end - b.span.end || compareText(a.span.id, b.span.id),
  );
}
