import type { Policy } from '../../lib/config/policy.ts';
import { withSuccessRate } from './rules.ts';

/** Everything that can make the same archive give other rows. Each change of it takes the next configuration number. */
export function revisionSettings(
  { sampling, mapping }: Policy,
  successRate: number | undefined,
  filter: string,
): object {
  return { sampling: withSuccessRate(sampling, successRate), mapping, filter };
}
