import type { Command } from 'commander';
import { caseTally, datasetLabel, jsonReport, labelOf, sanitise } from '../../evals/runner/reports/explain.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { RunSummary } from '../../lib/domain/run.ts';
import { listRuns } from '../../lib/store/curation/results.ts';
import { handle } from '../context.ts';
import {
  addReportOptions,
  describeCase,
  describeRun,
  describeVersions,
  loadRun,
  type ReportFiles,
  writeReports,
} from '../run-report.ts';
import { table } from '../text.ts';

function describeRuns(runs: readonly RunSummary[]): string {
  if (runs.length === 0) return 'No run is stored yet. `goldpan run` makes one.';
  const rows = runs.map((run) =>
    [
      run.run_id,
      datasetLabel(run),
      run.system_version,
      run.judge_version,
      run.finished_at ? caseTally(run) : 'not finished',
    ].map(sanitise),
  );
  return table(['Run', 'Dataset', 'System', 'Judge', 'Cases'], rows);
}

export function define(command: Command): void {
  const list = command
    .command('list', { isDefault: true })
    .description('list stored runs, newest first')
    .option('--dataset <name>', 'only runs of this dataset');
  handle<{ dataset?: string }>(list, async ({ context, options }) => {
    const runs = await listRuns((await context.existingStore()).database, options);
    context.print({ runs }, () => describeRuns(runs));
  });

  const show = command
    .command('show')
    .description("print a run's report again, or every trial of one case")
    .argument('<run>', "a run's id, or a file from `run --out`")
    .argument('[case]', "a case's id");
  addReportOptions(show);
  handle<ReportFiles, [string, string?]>(show, async ({ context, options, args: [which, caseId] }) => {
    const run = await loadRun(context, which);
    await writeReports(context, run, options);
    if (caseId === undefined) return context.print(jsonReport(run), () => describeRun(run));
    const result = run.results.find((one) => one.case_id === caseId);
    if (!result) throw new UsageError(`Run ${run.run_id} has no case ${caseId}.`);
    const text = (): string => `${describeCase(labelOf(result), result, result.trials)}\nRun ${describeVersions(run)}`;
    context.print({ ...run, results: [result] }, text);
  });
}
