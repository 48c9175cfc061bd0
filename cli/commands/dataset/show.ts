import type { Command } from 'commander';
import { loadCases } from '../../../evals/cases/files.ts';
import { sidesOf } from '../../../evals/datasets/changelog.ts';
import { diffFolder, diffVersions } from '../../../evals/datasets/diff.ts';
import { loadVersion, nameOf } from '../../../evals/datasets/versions.ts';
import type { FrozenVersion } from '../../../lib/domain/dataset.ts';
import { listVersions } from '../../../lib/store/curation/versions.ts';
import { handle } from '../../context.ts';
import { type FolderOption, folderOf, withFolder } from '../../curation.ts';
import { lines, table } from '../../text.ts';
import { describeChangelog, describeVersion, versionAsJson } from './text.ts';

export function defineList(command: Command): void {
  handle(command, async ({ context }) => {
    const versions = await listVersions((await context.existingStore()).database);
    const rows = versions.map((one) => [
      nameOf(one),
      one.job,
      one.cases,
      one.hash.slice(0, 12),
      one.frozen_at.slice(0, 10),
      one.erased > 0 ? `amended: ${one.erased} erased` : '',
    ]);
    context.print({ versions }, () =>
      rows.length > 0
        ? table(['version', 'job', 'cases', 'hash', 'frozen', ''], rows)
        : 'No dataset yet. `goldpan dataset freeze NAME` makes one.',
    );
  });
}

function describeInFull(version: FrozenVersion): string {
  const { frozen_at, frozen_by, note, corpus_version, paraphrases_checked, changelog, erased, cases } = version;
  const rows = cases.map((one) => [
    one.id,
    one.failure_mode ?? '',
    one.severity ?? '',
    one.tier,
    one.origin.source ?? '',
  ]);
  return lines(
    describeVersion(version),
    `Frozen at ${frozen_at} by ${frozen_by}${note ? `: ${note}` : ''}`,
    !corpus_version && 'It was not checked against a corpus.',
    !paraphrases_checked && 'Reworded duplicates and leaks went unchecked.',
    describeChangelog(changelog),
    ...erased.map(
      ({ id, erased_at, flagged }) => `  erased   ${id}: at ${erased_at}${flagged ? ', for a flagged value' : ''}`,
    ),
    `\n${table(['case', 'failure mode', 'severity', 'tier', 'source'], rows)}`,
  );
}

export function defineShow(command: Command): void {
  command.argument('<version>', 'NAME@VERSION, or NAME for the latest');

  handle<object, [string]>(command, async ({ context, args: [reference] }) => {
    const version = await loadVersion((await context.existingStore()).database, reference);
    context.print({ ...versionAsJson(version), members: version.members }, () => describeInFull(version));
  });
}

export function defineDiff(command: Command): void {
  withFolder(command).argument('<from>', 'NAME@VERSION').argument('[to]', 'NAME@VERSION (default: the case files)');

  handle<FolderOption, [string, string?]>(command, async ({ context, options, args: [first, second] }) => {
    const { database } = await context.existingStore();
    const from = await loadVersion(database, first);
    const other = second === undefined ? undefined : await loadVersion(database, second);
    const to = other ? nameOf(other) : await folderOf(context, options);
    const changes = other ? await diffVersions(database, from, other) : diffFolder(sidesOf(from), await loadCases(to));
    context.print(
      { from: nameOf(from), to, ...changes },
      () => `From ${nameOf(from)} to ${to}: ${describeChangelog(changes, Number.POSITIVE_INFINITY)}`,
    );
  });
}
