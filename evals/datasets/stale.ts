import type { CurationConfig } from '../../lib/config/evals.ts';
import type { Case } from '../../lib/domain/case.ts';
import { policyOf } from '../cases/policy.ts';

interface Staleness {
  readonly stale: {
    readonly id: string;
    readonly policy: string;
    readonly written_for: string;
    readonly current: string;
  }[];
  /** Cases that state no version, or a policy that is not configured. */
  readonly unknown: string[];
}

export function staleCases(
  cases: readonly Pick<Case, 'id' | 'origin'>[],
  policies: CurationConfig['policies'],
): Staleness {
  const result: Staleness = { stale: [], unknown: [] };
  for (const { id, origin } of cases) {
    const policy = policyOf(origin, policies);
    if (!policy || !origin.policy_version) result.unknown.push(id);
    else if (origin.policy_version !== policy.version) {
      result.stale.push({ id, policy: policy.name, written_for: origin.policy_version, current: policy.version });
    }
  }
  return result;
}
