import type { Command } from 'commander';
import { retireCase, signOff, type Target } from '../../../evals/cases/edit.ts';
import { filesById } from '../../../evals/cases/transfer.ts';
import { RETIREMENT_REASONS, type Retirement, retirementReason } from '../../../lib/domain/case.ts';
import { type Context, handle } from '../../context.ts';
import { curatorOf, type FolderOption, folderOf, withFolder } from '../../curation.ts';
import { parsedBy } from '../../options.ts';

interface Options extends FolderOption {
  readonly by?: string;
}

/** The case's file if the folder has it, and otherwise the case in the store. */
async function targetOf(context: Context, options: FolderOption, id: string): Promise<Target> {
  return (await filesById(await folderOf(context, options), id)).get(id) ?? { id };
}

function report(context: Context, done: string, id: string, revision: number, target: Target): void {
  const file = 'file' in target ? target.file : null;
  context.print({ id, revision, file }, () => `${done} ${id} in ${file ?? 'the store'}.`);
}

export function defineRetire(command: Command): void {
  withFolder(command)
    .argument('<id>', "the case's id")
    .requiredOption('--reason <why>', RETIREMENT_REASONS.join(', '), parsedBy(retirementReason))
    .option('--note <text>', 'more on why')
    .option('--by <name>', 'who retires it (default: your account)');

  handle<Options & Pick<Retirement, 'reason' | 'note'>, [string]>(command, async ({ context, options, args: [id] }) => {
    const target = await targetOf(context, options, id);
    const { revision } = await retireCase(await curatorOf(context, options.by), target, options.reason, options.note);
    report(context, 'Retired', id, revision, target);
  });
}

export function defineSignOff(command: Command): void {
  withFolder(command).argument('<id>', "the case's id").requiredOption('--by <name>', "the policy's owner");

  handle<Options, [string]>(command, async ({ context, options, args: [id] }) => {
    const target = await targetOf(context, options, id);
    const { revision } = await signOff(await curatorOf(context, options.by), target);
    report(context, 'Signed off', id, revision, target);
  });
}
