// Mock entries that a case copied from other traces.
import type { Case, CopiedFrom, MockCall } from './case.ts';

export interface CopiedEntry {
  readonly tool: string;
  readonly position: number;
  readonly from: CopiedFrom;
}

export function copiedEntries({ context }: Case): CopiedEntry[] {
  return Object.entries(context.tool_mocks).flatMap(([tool, { calls = [] }]) =>
    calls.flatMap(({ copied_from: from }, position) => (from ? { tool, position, from } : [])),
  );
}

/** The keys under which erasure finds the copy. */
export const keysOfCopy = ({ trace_key, user_key }: CopiedFrom): string[] =>
  [trace_key, user_key ?? ''].filter(Boolean);

export const copiedKeys = (content: Case): string[] => copiedEntries(content).flatMap(({ from }) => keysOfCopy(from));

export const ERASED_COPY = 'was copied from a trace that is erased; delete it, or run `case pull`';

/** The places of the entries that came from a trace or a user with one of these keys. */
export function erasedCopies(content: Case, erased: ReadonlySet<string>): (string | number)[][] {
  return copiedEntries(content)
    .filter(({ from }) => keysOfCopy(from).some((key) => erased.has(key)))
    .map(({ tool, position }) => ['context', 'tool_mocks', tool, 'calls', position]);
}

/** The case without some entries of its mocks. A tool that is left with no answer loses its mock. */
export function withoutEntries(content: Case, isUnwanted: (entry: MockCall) => boolean): Case {
  const mocks = Object.entries(content.context.tool_mocks).flatMap(([tool, { calls = [], ...mock }]) => {
    const kept = calls.filter((entry) => !isUnwanted(entry));
    if (kept.length > 0) return [[tool, { ...mock, calls: kept }]];
    return mock.returns === undefined ? [] : [[tool, mock]];
  });
  return { ...content, context: { ...content.context, tool_mocks: Object.fromEntries(mocks) } };
}
