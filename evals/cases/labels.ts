import { hash, randomBytes } from 'node:crypto';
import type { CurationConfig } from '../../lib/config/evals.ts';
import type { Case } from '../../lib/domain/case.ts';
import { policyOf } from './policy.ts';
import { caseOf } from './render.ts';

/** What a reviewer may say of a case as it is made. */
export interface Labels {
  readonly id?: string | undefined;
  readonly failureMode?: string | undefined;
  readonly severity?: string | undefined;
  readonly tier?: string | undefined;
  readonly tag?: readonly string[] | undefined;
  readonly reviewer?: string | undefined;
  readonly reason?: string | undefined;
  readonly policy?: string | undefined;
  readonly policyVersion?: string | undefined;
}

/** 48 bits and no counter, so that two branches cannot choose the same id. With a seed, the id repeats on purpose. */
export function newCaseId(seed: string | Buffer = randomBytes(16)): string {
  return `case-${hash('sha256', seed).slice(0, 12)}`;
}

export interface Parts {
  readonly origin: Case['origin'];
  readonly [field: string]: unknown;
}

export function labelledCase({ origin, ...parts }: Parts, labels: Labels, config: CurationConfig): Case {
  const today = new Date().toISOString().slice(0, 10);
  const policy = policyOf({ policy: labels.policy, agent: origin.agent }, config.policies);
  return caseOf({
    id: labels.id ?? newCaseId(),
    created: today,
    failure_mode: labels.failureMode,
    severity: labels.severity,
    tier: labels.tier,
    tags: labels.tag,
    origin: {
      ...origin,
      reviewed_by: labels.reviewer,
      reviewed_at: labels.reviewer && today,
      reason: labels.reason,
      policy: labels.policy ?? policy?.name,
      policy_version: labels.policyVersion ?? policy?.version,
    },
    ...parts,
  });
}
