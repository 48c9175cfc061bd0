import type { Command } from 'commander';
import { compareRuns, comparisonOutcome, markdownComparison } from '../../evals/comparison.ts';
import { handle } from '../context.ts';
import { describeComparison, EXIT_OF, loadRun, writeReport } from '../run-report.ts';

interface Options {
  readonly split?: boolean;
  readonly markdown?: string;
}

export function define(command: Command): void {
  command
    .argument('<before>', "the baseline: a run's id, or a file from `run --out`")
    .argument('<after>', 'the run under review')
    .option('--split', 'across dataset versions or judges: compare the cases that test the same')
    .option('--markdown <file>', 'write a report for a pull request');

  handle<Options, [string, string]>(command, async ({ context, options, args: [before, after] }) => {
    const comparison = compareRuns(await loadRun(context, before), await loadRun(context, after), options);
    if (options.markdown)
      await writeReport(context, options.markdown, markdownComparison(comparison), comparison.flips);
    const flips = comparison.flips.map(({ before: _before, after: _after, ...flip }) => flip);
    context.print({ ...comparison, flips }, () => describeComparison(comparison));
    return EXIT_OF[comparisonOutcome(comparison)];
  });
}
