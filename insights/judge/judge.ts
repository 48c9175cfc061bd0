// Sends the candidates that are due to the production judge, and stores what it says.
import pMap from 'p-map';
import type { Config } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Judgement } from '../../lib/domain/model-label.ts';
import { CallError } from '../../lib/http/post.ts';
import { spentToday } from '../../lib/store/insights/judge-budget.ts';
import {
  candidateToJudge,
  type DueCandidate,
  dueCandidates,
  writeJudgement,
} from '../../lib/store/insights/judge-verdicts.ts';
import type { Store } from '../../lib/store/open.ts';
import { BudgetSpentError, openModel } from './model.ts';
import { judgeTrace, judgeVersion } from './verdict.ts';

/** After this many candidates for each request under way, the order is read again, so that riskier ones can cut in. */
const ROUNDS_IN_A_BATCH = 10;
/** So many in a row point to the model or the settings, and the rest of the budget is better kept. */
const MAX_PROBLEMS_IN_A_ROW = 10;

/** Five of every full hundred requests are left for the titles of patterns. */
export const verdictBudget = ({ judge }: Config): number =>
  judge.daily_budget - 5 * Math.floor(judge.daily_budget / 100);

export const NO_JUDGE = 'No production judge is configured. Set judge.base_url and judge.model in goldpan.yaml.';

export interface JudgeOptions {
  /** The most candidates to send. */
  readonly limit?: number | undefined;
  readonly stop?: AbortSignal;
  onJudged?(judgement: Judgement): void;
}

/** Why the judge stopped. */
export type Ending = 'done' | 'budget' | 'limit';

/**
 * Goes on until no candidate is due or the budget is spent. Each verdict is stored as it comes, so a pass that is cut
 * short loses only the requests under way. Throws `CallError` if the endpoint is of no use for now.
 */
export async function judgeCandidates(store: Store, config: Config, options: JudgeOptions = {}): Promise<Ending> {
  const { database } = store;
  const { concurrency } = config.judge;
  const [budget, judge_version] = [verdictBudget(config), judgeVersion(config)];
  const model = openModel(store, config, budget, options.stop);
  if (!model) throw new UsageError(NO_JUDGE);
  let left = options.limit ?? Infinity;
  let problemsInARow = 0;
  const failures: unknown[] = [];

  const judgeOne = async ({ trace_key, attempts }: DueCandidate): Promise<void> => {
    const candidate = await candidateToJudge(database, trace_key);
    if (!candidate) return;
    const { judgement, error } = await judgeTrace(JSON.parse(candidate.trace), model, config);
    await writeJudgement(database, candidate, { ...judgement, judge_version, attempts: attempts + 1 });
    options.onJudged?.(judgement);
    problemsInARow = error ? problemsInARow + 1 : 0;
    if (error && problemsInARow >= MAX_PROBLEMS_IN_A_ROW) {
      throw new CallError(`${problemsInARow} candidates in a row got no verdict: ${error.message}`, {
        said: error.said,
      });
    }
  };

  /** Undefined if there may be more to do. */
  async function judgeBatch(): Promise<Ending | undefined> {
    // No more than the budget allows, or a request that books sooner could take the place of a riskier one.
    const allowed = budget - (await spentToday(database)).requests;
    if (allowed <= 0) return 'budget';
    const due = await dueCandidates(database, judge_version, Math.min(left, allowed, concurrency * ROUNDS_IN_A_BATCH));
    if (due.length === 0) return 'done';
    // After a failure no request starts, and those under way are paid for, so they finish.
    await pMap(due, (one) => (failures.length > 0 ? undefined : judgeOne(one).catch((error) => failures.push(error))), {
      concurrency,
    });
    const failure = failures.find((error) => !(error instanceof BudgetSpentError));
    if (failure) throw failure;
    if (failures.length > 0) return 'budget';
    left -= due.length;
    return left > 0 ? undefined : 'limit';
  }

  while (true) {
    options.stop?.throwIfAborted();
    // One process at a time, so that no candidate is paid for twice.
    const ending = await database.exclusive('judge', judgeBatch);
    if (ending) return ending;
  }
}
