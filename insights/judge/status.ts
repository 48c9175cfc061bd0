import type { Config } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { spentToday } from '../../lib/store/insights/judge-budget.ts';
import { countDue, type VerdictCounts, verdictCounts } from '../../lib/store/insights/judge-verdicts.ts';
import { NO_JUDGE } from './judge.ts';
import { judgeVersion } from './verdict.ts';

export interface JudgeStatus {
  readonly judge_version: string;
  readonly requests_today: number;
  readonly daily_budget: number;
  /** Candidates that the judge would be sent now, if the budget allowed. */
  readonly waiting: number;
  /** Of this version. */
  readonly verdicts: readonly VerdictCounts[];
}

export async function judgeStatus(database: Database, config: Config): Promise<JudgeStatus> {
  if (!config.judge.base_url) throw new UsageError(NO_JUDGE);
  const judge_version = judgeVersion(config);
  return {
    judge_version,
    requests_today: (await spentToday(database)).requests,
    daily_budget: config.judge.daily_budget,
    waiting: await countDue(database, judge_version),
    verdicts: await verdictCounts(database, judge_version),
  };
}
