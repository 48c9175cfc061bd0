import type { Command } from 'commander';
import { healthReport } from '../../evals/health/health.ts';
import { createReviewContext } from '../../evals/review/context.ts';
import { handle } from '../context.ts';
import { EXIT } from '../failure.ts';
import { healthText } from '../health-report.ts';

export function define(command: Command): void {
  command.addHelpText(
    'after',
    '\nExits with 1 if a check is past its threshold, which the config sets under `health`.',
  );
  handle(command, async ({ context }) => {
    const store = await context.existingStore();
    const report = await healthReport(createReviewContext(store, await context.configFor(store)));
    context.print(report, () => healthText(report));
    return report.healthy ? EXIT.fine : EXIT.checkFailed;
  });
}
