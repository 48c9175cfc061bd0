import { calledTools } from '../../domain/conversation.ts';
import { groupBy } from '../../domain/group.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { fieldOf, readWith } from '../dialects/index.ts';
import { answerMessages } from '../messages/exchange.ts';
import { answerIn, questionIn } from '../messages/plain.ts';
import { offeredTools } from '../messages/tools.ts';
import type { Step } from './tree.ts';

/** What one step was told, and what it said. */
export interface Exchange {
  readonly step: Step;
  readonly prompt: Message[];
  readonly completion: Message[];
}

const orElse = <Item>(items: Item[], others: () => Item[]): Item[] => (items.length > 0 ? items : others());

export function promptOf({ span }: Step): Message[] {
  return orElse(readWith('prompt', span), () => questionIn(fieldOf(span, 'input')));
}

export function completionOf({ span, kind }: Step): Message[] {
  const readOutput = kind === 'model' ? answerMessages : answerIn;
  return orElse(readWith('completion', span), () => readOutput(fieldOf(span, 'output')));
}

export const exchangeOf = (step: Step): Exchange => ({ step, prompt: promptOf(step), completion: completionOf(step) });

export const hasContent = ({ prompt, completion }: Exchange): boolean => prompt.length + completion.length > 0;

const callsIn = ({ prompt, completion }: Exchange): number => calledTools([...prompt, ...completion]).length;

/** Two instrumentations often record one call, one span inside the other. The fuller record holds. */
function fuller(outer: Exchange, inner: Exchange): Exchange {
  const outerIsFuller = (callsIn(outer) - callsIn(inner) || outer.prompt.length - inner.prompt.length) > 0;
  const [best, other] = outerIsFuller ? [outer, inner] : [inner, outer];
  return {
    step: inner.step,
    prompt: orElse(best.prompt, () => other.prompt),
    completion: orElse(best.completion, () => other.completion),
  };
}

/** Each call to a model once, in order. A model span around several others is only their wrapper. */
export function modelExchanges(steps: readonly Step[]): Exchange[] {
  const calls = steps.filter((step) => step.kind === 'model');
  const inside = groupBy(calls, (step) => step.modelCall);
  const found = new Map<Step, Exchange[]>();
  const within = (step: Step | undefined): Exchange[] =>
    inside.get(step)?.flatMap((call) => found.get(call) ?? []) ?? [];
  for (const step of calls.toSorted((a, b) => b.depth - a.depth)) {
    const inner = within(step);
    const own = inner.length > 1 ? [] : [exchangeOf(step)].filter(hasContent);
    found.set(step, own[0] && inner[0] ? [fuller(own[0], inner[0])] : [...own, ...inner]);
  }
  return within(undefined);
}

function toolsOf({ span }: Step): JsonObject[] {
  return orElse(readWith('tools', span), () => {
    const logged = [fieldOf(span, 'input'), fieldOf(span, 'output')];
    return logged.flatMap((value) => (/tool|functions/.test(String(value)) ? offeredTools(value) : []));
  });
}

/** Every tool that was offered to a model, once. */
export function offeredIn(steps: readonly Step[]): JsonObject[] {
  const tools = new Map<unknown, JsonObject>();
  for (const step of steps) {
    if (step.kind !== 'model' && step.kind !== 'agent') continue;
    for (const tool of step.kind === 'model' ? toolsOf(step) : readWith('tools', step.span)) {
      const name = (tool.function as JsonObject | undefined)?.name ?? tool.type;
      if (!tools.has(name)) tools.set(name, tool);
    }
  }
  return [...tools.values()];
}
