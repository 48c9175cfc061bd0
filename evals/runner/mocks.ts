import type { ToolMock } from '../../lib/domain/case.ts';
import { type Match, valuesMatch } from '../assertions/calls.ts';

type MockCall = NonNullable<ToolMock['calls']>[number];

/**
 * Answers the tool calls of one trial, or gives undefined where no mock does.
 * Entries that fit the arguments come first, exact ones before subsets, in order and with the last repeating.
 * Then come entries without arguments, once each, and then `returns`.
 */
export function createMocks(mocks: Readonly<Record<string, ToolMock>>): (name: string, given: unknown) => unknown {
  const used = new Set<MockCall>();
  return (name, given) => {
    if (!Object.hasOwn(mocks, name)) return undefined;
    const { calls = [], returns } = mocks[name] ?? {};
    const fitting = (how: Match): MockCall | undefined => {
      const fits = calls.filter((call) => call.arguments && valuesMatch(call.arguments, given, how));
      return fits.find((call) => !used.has(call)) ?? fits.at(-1);
    };
    const entry = fitting('exact') ?? fitting('subset') ?? calls.find((call) => !call.arguments && !used.has(call));
    if (!entry) return returns;
    used.add(entry);
    return entry.returns;
  };
}
