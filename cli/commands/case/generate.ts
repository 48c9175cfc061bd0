import type { Command } from 'commander';
import type { GenerateOptions } from '../../../evals/cases/generate.ts';
import { unseen } from '../../../evals/cases/question.ts';
import { addCases } from '../../../evals/cases/transfer.ts';
import { modelKey } from '../../../evals/runner/credentials.ts';
import { readSources } from '../../../lib/similarity/sources.ts';
import { handle } from '../../context.ts';
import { curatorOf, type FolderOption, folderOf, withFolder } from '../../curation.ts';
import { EXIT } from '../../failure.ts';
import { collect, positive } from '../../options.ts';
import { count, printable } from '../../text.ts';

interface Options extends FolderOption, Omit<GenerateOptions, 'client'> {
  readonly corpus: string[];
  readonly baseUrl: string;
}

export function defineGenerate(command: Command): void {
  withFolder(command)
    .requiredOption('--corpus <path...>', 'files and folders of documents', collect)
    .requiredOption('--base-url <url>', 'an OpenAI-compatible endpoint; its key is GOLDPAN_API_KEY or OPENAI_API_KEY')
    .requiredOption('--model <name>', 'the model that writes the drafts')
    .option('--count <number>', 'how many drafts, at most one a passage', positive, 10)
    .option('--tier <name>', 'which runs include them (default: core)')
    .option('--tag <name>', 'repeatable', collect);

  handle<Options>(command, async ({ context, options }) => {
    // The HTTP client takes a tenth of a second to load, which the other `case` commands need not pay.
    const [{ generateCases }, { createChatClient }] = await Promise.all([
      import('../../../evals/cases/generate.ts'),
      import('../../../lib/http/chat.ts'),
    ]);
    const client = createChatClient({ ...options, apiKey: modelKey() });
    const sources = await readSources(options.corpus, {});
    const [curator, folder] = [await curatorOf(context), await folderOf(context, options)];
    const { cases, failures } = await generateCases(curator, sources, { ...options, client });
    const files = (await addCases(curator, folder, await unseen(curator, folder, cases))).map(({ file }) => file);
    for (const failure of new Set(failures)) console.error(printable(failure));
    context.print(
      { generated: files.length, failed: failures.length, files },
      () =>
        `Wrote ${count(files.length, 'draft')} to ${folder}. Each needs a reviewer and a reason before it can be frozen.`,
    );
    return failures.length > 0 ? EXIT.outage : EXIT.fine;
  });
}
