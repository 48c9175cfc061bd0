// What the commands on cases and datasets share.
import type { Command } from 'commander';
import { type CaseProblem, describeProblems } from '../evals/cases/files.ts';
import type { Curator } from '../evals/cases/save.ts';
import { accountName } from '../lib/domain/account.ts';
import { SEVERITIES, severity } from '../lib/domain/case.ts';
import { hasStore } from '../lib/store/connection/data-folder.ts';
import type { Store } from '../lib/store/open.ts';
import type { Context } from './context.ts';
import { collect, parsedBy } from './options.ts';
import { count, printable } from './text.ts';

const WARNINGS_SHOWN = 10;

export interface FolderOption {
  readonly cases?: string;
}

export function withFolder(command: Command): Command {
  return command.option('--cases <dir>', 'the folder of case files (default: curation.cases, which is cases)');
}

export function withLabels(command: Command): Command {
  return command
    .option('--failure-mode <name>', 'such as wrong_tool_selection or bad_retrieval')
    .option('--severity <level>', SEVERITIES.join(', '), parsedBy(severity))
    .option('--tier <name>', 'which runs include it (default: core)')
    .option('--tag <name>', 'repeatable', collect)
    .option('--reviewer <name>', 'who judges the expected behaviour')
    .option('--reason <text>', 'what went wrong, and the rule to follow')
    .option('--policy <name>', 'the business policy that applies')
    .option('--policy-version <version>', 'its version (default: from curation.policies)');
}

export async function folderOf(context: Context, { cases }: FolderOption): Promise<string> {
  return cases ?? (await context.config()).curation.cases;
}

export async function curatorOf(context: Context, by: string = accountName()): Promise<Curator> {
  const store = await context.store();
  return { config: await context.configFor(store), store, by };
}

/** For a command that also works in a bare checkout, where it must not make a store. */
export async function storeIfAny(context: Context): Promise<Store | undefined> {
  return hasStore(context.dataFolder) ? context.store() : undefined;
}

export function printWarnings(warnings: readonly CaseProblem[]): void {
  if (warnings.length === 0) return;
  const shown = warnings.slice(0, WARNINGS_SHOWN).map((one) => ({ ...one, cause: `warning: ${one.cause}` }));
  const more = warnings.length - shown.length;
  console.error(printable(describeProblems(shown) + (more > 0 ? `\nand ${count(more, 'more warning')}` : '')));
}
