import type { Command } from 'commander';
import { createRedactor } from '../../evals/runner/redact.ts';
import { type Ending, judgeCandidates } from '../../insights/judge/judge.ts';
import { type JudgeStatus, judgeStatus } from '../../insights/judge/status.ts';
import { OutageError } from '../../lib/domain/errors.ts';
import { CallError, unfilteredAccount } from '../../lib/http/post.ts';
import { filterOf } from '../../lib/store/privacy/filter.ts';
import { handle } from '../context.ts';
import { EXIT } from '../failure.ts';
import { positive } from '../options.ts';
import { showProgress } from '../progress.ts';
import { count, lines, paragraphs, printable, spaced, table } from '../text.ts';
import { defineAlign, defineRuling } from './judge-checks.ts';

function statusText({ judge_version, requests_today, daily_budget, waiting, verdicts }: JudgeStatus): string {
  const rows = verdicts.map(({ verdict, problem, candidates, labelled_failure, labelled_fine }) => [
    problem ? `no verdict (${spaced(problem)})` : verdict,
    candidates,
    labelled_failure,
    labelled_fine,
  ]);
  return paragraphs(
    rows.length > 0 && table(['the model said', 'candidates', 'a person said failure', 'a person said fine'], rows),
    lines(
      `The judge ${judge_version} has used ${requests_today} of today's ${count(daily_budget, 'request')}.`,
      waiting > 0 && `${count(waiting, 'candidate is', 'candidates are')} waiting.`,
    ),
  );
}

function defineRun(command: Command): void {
  command.option('--limit <n>', 'send at most this many candidates', positive);

  handle<{ limit?: number }>(command, async ({ context, options: { limit } }) => {
    const store = await context.existingStore();
    const config = await context.configFor(store);
    const progress = showProgress(0);
    let [judged, problems] = [0, 0];
    let stopped: Ending;
    try {
      stopped = await judgeCandidates(store, config, {
        limit,
        onJudged({ problem }) {
          if (problem) problems++;
          else judged++;
          progress.update(judged, `Judged ${count(judged, 'candidate')}`);
        },
      });
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const cause = createRedactor(await filterOf(config.privacy, store)()).text(unfilteredAccount(error));
      const hint = error.fault === 401 && "The judge's key is GOLDPAN_PRODUCTION_JUDGE_API_KEY.";
      throw new OutageError(printable(lines(`Stopped after ${count(judged, 'verdict')}: ${cause}`, hint)));
    } finally {
      progress.stop();
    }
    const status = await judgeStatus(store.database, config);
    context.print({ judged, problems, stopped, ...status }, () =>
      paragraphs(
        lines(
          `Judged ${count(judged, 'candidate')}.`,
          problems > 0 && `${count(problems, 'candidate')} got no verdict.`,
          stopped === 'budget' && status.waiting > 0 && "Today's budget is spent. It starts again at midnight, UTC.",
        ),
        statusText(status),
      ),
    );
    return problems > 0 && judged === 0 ? EXIT.outage : EXIT.fine;
  });
}

function defineStatus(command: Command): void {
  handle(command, async ({ context }) => {
    const status = await judgeStatus((await context.existingStore()).database, await context.config());
    context.print(status, () => statusText(status));
  });
}

export function define(command: Command): void {
  defineRun(
    command.command('run').description('send the riskiest candidates to the production judge, within its budget'),
  );
  defineStatus(command.command('status').description("count the production judge's verdicts and requests"));
  defineRuling(command.command('confirm').description("agree with a judge's verdict in a run"), true);
  defineRuling(command.command('overrule').description("reverse a judge's verdict in a run"), false);
  defineAlign(command.command('align').description("score a run's judge against people's verdicts"));
}
