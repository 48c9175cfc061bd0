import type { Command } from 'commander';
import { checkCases, findingsAt } from '../../../evals/cases/check.ts';
import { describeProblems, readCaseFolder } from '../../../evals/cases/files.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { handle } from '../../context.ts';
import { type FolderOption, folderOf, printWarnings, storeIfAny, withFolder } from '../../curation.ts';
import { EXIT } from '../../failure.ts';
import { count } from '../../text.ts';

export function defineCheck(command: Command): void {
  withFolder(command).argument('[path]', 'a case file or a folder, in place of --cases');

  handle<FolderOption, [string?]>(command, async ({ context, options, args: [given] }) => {
    const path = given ?? (await folderOf(context, options));
    const folder = await readCaseFolder(path);
    const files = [...folder.cases, ...folder.retired];
    if (files.length + folder.problems.length === 0) throw new UsageError(`${path} holds no .yaml case file.`);
    const store = await storeIfAny(context);
    const checked = await checkCases(files, await context.configFor(store), store);
    const problems = [...folder.problems, ...findingsAt(checked, 'unsafe', 'incomplete')];
    const warnings = findingsAt(checked, 'warning');
    printWarnings(warnings);
    const faulty = count(new Set(problems.map(({ file }) => file)).size, 'file');
    context.print({ cases: folder.cases.length, retired: folder.retired.length, problems, warnings }, () =>
      problems.length > 0
        ? `${describeProblems(problems)}\n\n${count(problems.length, 'problem')} in ${faulty}.`
        : `Checked ${count(folder.cases.length, 'case')}: no problem.`,
    );
    return problems.length > 0 ? EXIT.checkFailed : EXIT.fine;
  });
}
