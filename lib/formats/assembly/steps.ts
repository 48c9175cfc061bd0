import { textOf } from '../../domain/conversation.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { fieldOf } from '../dialects/index.ts';
import { withoutUndefined } from '../spans/values.ts';
import { outerExchange } from './conversation.ts';
import { errorOf } from './errors.ts';
import { toolNameOf } from './tool-runs.ts';
import type { Step } from './tree.ts';

export const milliseconds = (microseconds: number): number => Math.max(0, microseconds) / 1000;

/** The timed steps of a trace. They hold only such content as the conversation leaves out. */
export function describeSteps(steps: readonly Step[], messages: readonly Message[], traceStart: number): JsonObject[] {
  const outer = outerExchange(steps);

  function unlessSaid(message: Message | undefined): string | undefined {
    const text = message ? textOf(message).trim() : '';
    return text === '' || messages.some((said) => textOf(said).includes(text)) ? undefined : text;
  }

  function contentOf(step: Step): JsonObject {
    if (step === outer?.step)
      return { input: unlessSaid(outer.prompt.at(-1)), output: unlessSaid(outer.completion.at(-1)) };
    const isHidden = step.kind === 'tool' && step.delegated;
    return isHidden ? { input: fieldOf(step.span, 'input'), output: fieldOf(step.span, 'output') } : {};
  }

  return steps.flatMap((step) => {
    const { span, kind } = step;
    const content = withoutUndefined({ ...contentOf(step), error: errorOf(span)?.message });
    const isWork = kind !== undefined && kind !== 'agent' && kind !== 'support';
    if (!isWork && Object.keys(content).length === 0) return [];
    return withoutUndefined({
      kind,
      name: kind === 'tool' ? toolNameOf(step) : span.name,
      start_ms: milliseconds(span.start - traceStart),
      duration_ms: milliseconds(span.end - span.start),
      model: kind === 'model' ? fieldOf(span, 'model') : undefined,
      ...content,
    });
  });
}
