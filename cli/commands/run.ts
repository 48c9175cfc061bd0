import type { Command } from 'commander';
import { outcomeOf } from '../../evals/runner/gate.ts';
import type { RunPlan } from '../../evals/runner/plan.ts';
import { jsonReport } from '../../evals/runner/reports/json.ts';
import { runGate } from '../../evals/runner/run.ts';
import type { Run } from '../../lib/domain/run.ts';
import { type Context, handle } from '../context.ts';
import { type Progress, showProgress } from '../progress.ts';
import { addReportOptions, checkReportPaths, type ReportFiles, writeReports } from '../run-files.ts';
import { addPlanOptions, type PlanOptions, planOf } from '../run-plan.ts';
import { describeRun, EXIT_OF } from '../run-report.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A signal first saves the finished trials and ends the agent's processes, and then takes its course. */
async function runWithProgress(context: Context, plan: RunPlan): Promise<Run> {
  const store = await context.store();
  const environment = { store, privacy: (await context.configFor(store)).privacy };
  const stop = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void => stop.abort(signal);
  const seen = { passed: 0, failed: 0, errored: 0 };
  let [done, due] = [0, 0];
  let progress: Progress | undefined;
  for (const signal of STOP_SIGNALS) process.once(signal, onSignal);
  try {
    return await runGate(plan, {
      ...environment,
      signal: stop.signal,
      onStart(_run, trials) {
        due = trials;
        progress = showProgress(due);
      },
      onTrial(_caseId, { status }) {
        seen[status]++;
        progress?.update(++done, `${done} of ${due} trials: ${seen.failed} failed, ${seen.errored} errored`);
      },
    });
  } finally {
    progress?.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
    if (stop.signal.aborted) {
      console.error('Stopped. Run the same command with --resume to go on.');
      process.kill(process.pid, stop.signal.reason);
    }
  }
}

export function define(command: Command): void {
  command.argument('[version]', 'a frozen version, as NAME@VERSION');
  addPlanOptions(command);
  addReportOptions(command.optionsGroup('Reports:'));

  handle<PlanOptions & ReportFiles, [string?]>(command, async ({ context, options, args: [version] }) => {
    await checkReportPaths(options);
    const run = await runWithProgress(context, await planOf(context, version, options));
    await writeReports(context, run, options);
    context.print(jsonReport(run), () => describeRun(run));
    return EXIT_OF[outcomeOf(run)];
  });
}
