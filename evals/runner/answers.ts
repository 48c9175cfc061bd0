// Picks the entry of a mock that answers a call. docs/targets.md gives the rules.
import type { MockCall, PriorCall, ToolMock } from '../../lib/domain/case.ts';
import { asText, isObject } from '../../lib/domain/json.ts';
import { likeness, stemsIn } from '../../lib/similarity/likeness.ts';
import { type Match, valuesMatch } from '../assertions/calls.ts';

export interface MadeCall {
  readonly name: string;
  readonly arguments: unknown;
}

/** When the entry's `after` was last met: 0 if it has none, and -1 if it is not met. */
function metAt({ after }: MockCall, made: readonly MadeCall[]): number {
  if (after === undefined) return 0;
  const { tool, arguments: wanted = {} }: Exclude<PriorCall, string> =
    typeof after === 'string' ? { tool: after } : after;
  const position = made.findLastIndex((call) => call.name === tool && valuesMatch(wanted, call.arguments, 'loose'));
  return position < 0 ? -1 : position + 1;
}

function highest<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const best = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, i) => scores[i] === best);
}

/** The entries that fit but for their `may_differ`, and of those the closest in the words of these arguments. */
function closest(entries: readonly MockCall[], given: unknown): MockCall[] {
  const fitting = entries.filter(({ arguments: recorded = {}, may_differ }) => {
    const minded = Object.entries(recorded).filter(([name]) => !may_differ?.includes(name));
    return may_differ && valuesMatch(Object.fromEntries(minded), given, 'loose');
  });
  return highest(fitting, ({ arguments: recorded, may_differ = [] }) => {
    const wordsOf = (values: unknown): Set<string> =>
      stemsIn(may_differ.map((name) => asText((isObject(values) && values[name]) || '')).join(' '));
    return likeness(wordsOf(recorded), wordsOf(given));
  });
}

/**
 * Answers the tool calls of one trial, or gives undefined where no mock does. `earlier` are the calls in the case's
 * messages. A call that got no answer did not happen, so it meets no `after`.
 */
export function createMocks(
  mocks: Readonly<Record<string, ToolMock>>,
  earlier: readonly MadeCall[] = [],
): (name: string, given: unknown) => unknown {
  const used = new Set<MockCall>();
  const made = [...earlier];

  function entryFor(calls: readonly MockCall[], given: unknown): MockCall | undefined {
    const times = new Map(calls.map((call) => [call, metAt(call, made)]));
    const open = calls.filter((call) => times.get(call) !== -1);
    const latest = (entries: readonly MockCall[]): MockCall[] => highest(entries, (call) => times.get(call) ?? 0);
    const next = (entries: readonly MockCall[]): MockCall | undefined =>
      latest(entries).find((call) => !used.has(call)) ?? latest(entries).at(-1);
    const fitting = (how: Match): MockCall[] =>
      open.filter((call) => call.arguments && valuesMatch(call.arguments, given, how));
    const withoutArguments = open.filter((call) => !call.arguments && (call.after || !used.has(call)));
    const recorded = fitting('subset').filter((call) => !call.stand_in || call.after);
    return (
      next(fitting('exact')) ??
      next(recorded) ??
      next(closest(open, given)) ??
      next(fitting('subset')) ??
      next(withoutArguments)
    );
  }

  return (name, given) => {
    if (!Object.hasOwn(mocks, name)) return undefined;
    const { calls = [], returns } = mocks[name] ?? {};
    const entry = entryFor(calls, given);
    if (entry) used.add(entry);
    const answer = entry ? entry.returns : returns;
    if (answer !== undefined) made.push({ name, arguments: given });
    return answer;
  };
}
