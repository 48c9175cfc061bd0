import type { Command } from 'commander';
import { type Learning, learn } from '../../insights/risk/learn.ts';
import { handle } from '../context.ts';
import { count, lines, paragraphs, table } from '../text.ts';

function learningText(learning: Learning): string {
  const { status, message, version, candidates, failures, successes, known_from, examples, quality } = learning;
  const sources = [
    `${known_from.outcomes.toLocaleString('en-US')} from outcomes`,
    `${known_from.feedback.toLocaleString('en-US')} from feedback`,
    `${known_from.labels.toLocaleString('en-US')} from people's labels`,
  ];
  return paragraphs(
    quality &&
      lines(
        `Known: ${count(failures, 'failure')} and ${count(successes, 'success', 'successes')} (${sources.join(', ')}).`,
        `Trained on ${count(examples, 'candidate')}, and cross-validated in ${quality.folds} folds.`,
      ),
    quality &&
      table(
        ['ranking', 'AUC'],
        [
          ['learned', quality.auc.toFixed(3)],
          ['signals alone', quality.signals_auc.toFixed(3)],
          ['chance, at its best', quality.chance_auc.toFixed(3)],
        ],
      ),
    status === 'learned'
      ? `${message} Version ${version} now gives the risk of ${count(candidates, 'candidate')}, and orders the queue.`
      : lines(
          `${message} The queue keeps ${version ? `the order of version ${version}` : "the signals' order"}.`,
          'Add labels with `goldpan review next`, or with `goldpan review import FILE`.',
        ),
  );
}

export function define(command: Command): void {
  handle(command, async ({ context }) => {
    const learning = await learn((await context.existingStore()).database);
    context.print(learning, () => learningText(learning));
  });
}
