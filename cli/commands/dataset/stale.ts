import type { Command } from 'commander';
import { loadCases } from '../../../evals/cases/files.ts';
import { staleCases } from '../../../evals/datasets/stale.ts';
import { loadVersion } from '../../../evals/datasets/versions.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { handle } from '../../context.ts';
import { type FolderOption, folderOf, withFolder } from '../../curation.ts';
import { EXIT } from '../../failure.ts';
import { count, lines, table } from '../../text.ts';

interface Options extends FolderOption {
  readonly policy?: string;
  readonly policyVersion?: string;
}

export function defineStale(command: Command): void {
  withFolder(command)
    .argument('[version]', 'NAME@VERSION, or NAME for the latest (default: the case files)')
    .option('--policy-version <version>', 'the version in force (default: from curation.policies)')
    .option('--policy <name>', 'the policy that --policy-version is of (default: every one)');

  handle<Options, [string?]>(command, async ({ context, options, args: [reference] }) => {
    const cases =
      reference === undefined
        ? (await loadCases(await folderOf(context, options))).cases.map((file) => file.case)
        : (await loadVersion((await context.existingStore()).database, reference)).cases;
    const { policy, policyVersion: version } = options;
    const names = policy ? [policy] : cases.map(({ origin }) => origin.policy ?? origin.agent ?? 'default');
    const given = version ? Object.fromEntries(names.map((name) => [name, { version }])) : undefined;
    const policies = given ?? (await context.config()).curation.policies;
    if (!given && Object.keys(policies).length === 0) {
      throw new UsageError('Say which policy is in force, in curation.policies or with --policy-version.');
    }
    const { stale, unknown } = staleCases(cases, policies);
    context.print({ cases: cases.length, stale, unknown }, () =>
      lines(
        stale.length > 0 && `${table(['case', 'policy', 'written for', 'in force'], stale.map(Object.values))}\n`,
        `${stale.length} of ${count(cases.length, 'case')} written against a superseded policy.`,
        unknown.length > 0 && `${count(unknown.length, 'case states', 'cases state')} no version of a known policy.`,
      ),
    );
    return stale.length > 0 ? EXIT.checkFailed : EXIT.fine;
  });
}
