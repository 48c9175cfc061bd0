import { z } from 'zod';
import { userFunction } from '../../evals/assertions/kinds/user-function.ts';
import { kindNamed } from '../../evals/assertions/parse.ts';
import { type CaseAssertion, SEVERITIES } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import { name, prose } from './inputs.ts';

const MAX_ITEMS = 1000;

/** All that the page may say of a case. Its provenance, reviewer and sign-off are the server's to write. */
export const caseLabels = z.strictObject({
  failure_mode: name,
  severity: z.enum(SEVERITIES),
  reason: prose,
  behavior: prose,
  assertions: z.array(z.looseObject({ kind: name })).max(MAX_ITEMS),
  tier: name,
  tags: z.array(name).max(MAX_ITEMS),
  fictional: z.array(name).max(MAX_ITEMS),
  policy_change: z.boolean(),
});

export type CaseLabels = z.output<typeof caseLabels>;

/** A `function` assertion names code that the server would run, so only a case file may bring one in. */
export function refuseNewCode(wanted: readonly CaseAssertion[], stored: readonly CaseAssertion[]): void {
  const known = new Set(stored.map(canonicalJson));
  if (wanted.some((assertion) => kindNamed(assertion.kind) === userFunction && !known.has(canonicalJson(assertion)))) {
    throw new UsageError('An assertion that runs a function can only be written in a case file.');
  }
}
