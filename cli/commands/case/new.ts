import type { Command } from 'commander';
import { draftFromCandidate } from '../../../evals/cases/cut.ts';
import { describeProblems } from '../../../evals/cases/files.ts';
import { type Labels, labelledCase } from '../../../evals/cases/labels.ts';
import type { Curator } from '../../../evals/cases/save.ts';
import { addCases } from '../../../evals/cases/transfer.ts';
import { type Case, safeName } from '../../../lib/domain/case.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { choice } from '../../../lib/domain/fields.ts';
import { handle } from '../../context.ts';
import { curatorOf, type FolderOption, folderOf, withFolder, withLabels } from '../../curation.ts';
import { parsedBy, positive } from '../../options.ts';

interface Options extends FolderOption, Labels {
  readonly turn?: number;
  readonly input?: string;
  readonly source?: string;
}

async function draft({ store, config }: Curator, traceId: string | undefined, options: Options): Promise<Case> {
  const { input, source = 'hand_written' } = options;
  if (traceId !== undefined) return draftFromCandidate(store, config.curation, traceId, options);
  const parts = { origin: { source }, input: { messages: [{ role: 'user', content: input }] } };
  return labelledCase(parts, options, config.curation);
}

export function defineNew(command: Command): void {
  withLabels(withFolder(command))
    .argument('[trace]', "a candidate's trace id")
    .option('--turn <number>', 'the user turn to cut at, from 1 (default: the last that was answered)', positive)
    .option('--input <text>', "the user's message, for a case without a trace")
    .option(
      '--source <name>',
      'with --input: hand_written (default) or adversarial',
      parsedBy(choice(['hand_written', 'adversarial'])),
    )
    .option('--id <id>', 'an id of your own (default: a random one)', parsedBy(safeName));

  handle<Options, [string?]>(command, async ({ context, options, args: [traceId] }) => {
    if ((traceId === undefined) === !options.input || (traceId !== undefined && options.source)) {
      throw new UsageError("Give either a candidate's trace id, or --input and perhaps --source.");
    }
    const curator = await curatorOf(context, options.reviewer);
    const added = await addCases(curator, await folderOf(context, options), [await draft(curator, traceId, options)]);
    for (const { case: content, file, status, problems } of added) {
      const { turn } = content.origin;
      const wrote = `Wrote ${file}${turn ? `, cut at turn ${turn}` : ''}. Still to do:`;
      context.print({ id: content.id, file, turn, status, problems }, () => `${wrote}\n${describeProblems(problems)}`);
    }
  });
}
