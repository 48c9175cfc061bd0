import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { describeProblems, readCaseFolder } from '../../../evals/cases/files.ts';
import { loadParaphraseModel } from '../../../evals/contamination/paraphrases.ts';
import { type FreezeOptions, freeze } from '../../../evals/datasets/freeze.ts';
import { retirementReason } from '../../../lib/domain/case.ts';
import { JOBS } from '../../../lib/domain/dataset.ts';
import { choice } from '../../../lib/domain/fields.ts';
import { handle } from '../../context.ts';
import { readCorpus } from '../../corpus.ts';
import { curatorOf, type FolderOption, folderOf, printWarnings, withFolder } from '../../curation.ts';
import { EXIT } from '../../failure.ts';
import { collect, parsedBy, positive } from '../../options.ts';
import { count, lines } from '../../text.ts';
import { describeChangelog, describeVersion, versionAsJson } from './text.ts';

interface Options extends FolderOption, Pick<FreezeOptions, 'job' | 'tier' | 'tag' | 'days' | 'note' | 'reason'> {
  readonly fromStore?: boolean;
  readonly corpus?: string[];
  readonly by?: string;
}

export function defineFreeze(command: Command): void {
  withFolder(command)
    .argument('<name>', "the dataset's name")
    .addOption(new Option('--from-store', "take the store's cases that are ready, and no files").conflicts('cases'))
    .option('--job <job>', `${JOBS.join(', ')} (default: as before, or core)`, parsedBy(choice(JOBS)))
    .option('--tier <name>', 'only cases of this tier; repeatable', collect)
    .option('--tag <name>', 'only cases with this tag; repeatable', collect)
    .option('--days <number>', "a rolling dataset's window (default: curation.rolling_days)", positive)
    .option('--corpus <path...>', 'prompts and documents to check for leaks (default: contamination.corpus)', collect)
    .option('--reason <why>', 'why deleted case files are gone (default: removed)', parsedBy(retirementReason))
    .option('--note <text>', 'a note for the changelog')
    .option('--by <name>', 'who freezes it (default: your account)');

  handle<Options, [string]>(command, async ({ context, options, args: [dataset] }) => {
    const { contamination } = await context.config();
    const path = await folderOf(context, options);
    const hasFiles = !options.fromStore && (options.cases !== undefined || existsSync(path));
    const folder = hasFiles ? { ...(await readCaseFolder(path)), path } : undefined;
    const files = [...(folder?.cases ?? []), ...(folder?.retired ?? [])].map(({ file }) => file);
    const corpus = await readCorpus(options.corpus ?? contamination.corpus, files);
    const [curator, model] = await Promise.all([
      curatorOf(context, options.by),
      loadParaphraseModel(contamination.model),
    ]);
    const result = await freeze(curator, { ...options, dataset, folder, corpus, model });
    printWarnings(result.warnings);
    if (model.unchecked) console.error(`goldpan: Reworded duplicates and leaks went unchecked. ${model.unchecked}`);

    if (result.outcome === 'refused') {
      const { problems } = result;
      const error = `Nothing was frozen: ${count(problems.length, 'problem')}.`;
      context.print({ dataset, error, problems }, () => `${describeProblems(problems)}\n\n${error}`);
      return EXIT.checkFailed;
    }
    const { version, manifest, outcome } = result;
    const unchanged = outcome === 'unchanged';
    context.print({ ...versionAsJson(version), unchanged, manifest }, () =>
      lines(
        unchanged ? `Nothing has changed since ${describeVersion(version)}` : `Froze ${describeVersion(version)}`,
        !unchanged && describeChangelog(version.changelog),
        !corpus && 'No corpus was given, so the cases were not checked for leaks.',
        !model.unchecked &&
          !version.paraphrases_checked &&
          'The model could not read every case, so some rewordings went unchecked.',
        manifest && `Commit ${manifest} with the case files.`,
      ),
    );
    return EXIT.fine;
  });
}
