import { z } from 'zod';
import type { Case, CaseAssertion } from '../../lib/domain/case.ts';
import { type AssertionKind, type Checker, failed, type Observed, PASSED, turnField } from './kind.ts';
import { latency, tokens } from './kinds/budgets.ts';
import { llmJudge, userCommand, userFunction } from './kinds/custom.ts';
import { citation, retrievedDocuments } from './kinds/sources.ts';
import { containsAll, containsAny, containsNone, jsonSchema, pattern, refusal } from './kinds/text.ts';
import { noToolCalled, toolArgumentsKind, toolCalled, toolCount, toolSequence } from './kinds/tools.ts';

export const ASSERTION_KINDS: readonly AssertionKind[] = [
  toolCalled,
  noToolCalled,
  toolArgumentsKind,
  toolSequence,
  toolCount,
  containsAll,
  containsAny,
  containsNone,
  pattern,
  jsonSchema,
  citation,
  refusal,
  retrievedDocuments,
  latency,
  tokens,
  userFunction,
  userCommand,
  llmJudge,
];

export interface Assertion extends Checker {
  readonly kind: string;
  /** Unique within its case, and the same in every run of it. */
  readonly name: string;
}

const BY_NAME = new Map(ASSERTION_KINDS.flatMap((kind) => kind.names.map((name) => [name, kind] as const)));
const KNOWN = ASSERTION_KINDS.map(({ names }) => names[0]).join(', ');

export function kindNamed(name: string): AssertionKind | undefined {
  return BY_NAME.get(name.toLowerCase().replaceAll('-', '_'));
}

/** Narrows a check to one turn. If that turn never came, nothing forbidden was done in it, and nothing required. */
function inTurn(checker: Checker, turn: number | 'last'): Checker {
  function narrow(observed: Observed): Observed | undefined {
    const { turns = [observed] } = observed;
    const count = turn === 'last' ? turns.length : turn;
    const chosen = turns[count - 1];
    return chosen && { ...chosen, ...(count > 1 && { turns: turns.slice(0, count) }) };
  }
  return {
    ...checker,
    // Until the trial ends, nobody knows which turn is the last.
    irreversible: checker.irreversible === true && turn !== 'last',
    isFailureFinal(observed) {
      const narrowed = narrow(observed);
      return turn !== 'last' && narrowed !== undefined && checker.isFailureFinal?.(narrowed) === true;
    },
    check(observed, checkContext) {
      const narrowed = narrow(observed);
      if (narrowed) return checker.check(narrowed, checkContext);
      return checker.irreversible ? PASSED : failed(`the conversation ended before turn ${turn}`);
    },
  };
}

function parseOne(given: CaseAssertion, path: readonly PropertyKey[]): Assertion | z.core.$ZodIssue[] {
  const known = kindNamed(given.kind);
  if (!known) return [{ code: 'custom', path: [...path, 'kind'], message: `${given.kind} is not one of ${KNOWN}` }];
  const parsed = known.schema.safeParse(given);
  if (!parsed.success) return parsed.error.issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
  const [kind] = known.names;
  const turn = turnField.parse(given.turn);
  const checker = turn === undefined ? parsed.data : inTurn(parsed.data, turn);
  return { ...checker, kind, name: String(given.name ?? (given.tool ? `${kind}(${given.tool})` : kind)) };
}

/**
 * Everything that a case asserts, `expected.must_mention` and `must_not` included.
 * The error's paths begin at the top of the case.
 */
export function parseAssertions({ assertions, expected }: Case): Assertion[] | z.ZodError {
  const implied = (name: 'must_mention' | 'must_not', kind: string) =>
    expected[name]?.length ? [parseOne({ kind, name, values: expected[name] }, ['expected', name])] : [];
  const parsed = [
    ...assertions.map((given, i) => parseOne(given, ['assertions', i])),
    ...implied('must_mention', 'contains_all'),
    ...implied('must_not', 'contains_none'),
  ];
  const issues = parsed.flatMap((one) => (Array.isArray(one) ? one : []));
  if (issues.length > 0) return new z.ZodError(issues);

  const uses = new Map<string, number>();
  return parsed.flatMap((one) => {
    if (Array.isArray(one)) return [];
    const use = (uses.get(one.name) ?? 0) + 1;
    uses.set(one.name, use);
    return use === 1 ? one : { ...one, name: `${one.name} #${use}` };
  });
}
