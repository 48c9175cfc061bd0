import type { Command } from 'commander';
import { type CaseFile, loadCases } from '../../evals/cases/files.ts';
import {
  findLeaks,
  type Leak,
  loadParaphraseModel,
  pathOf,
  unreadCases,
  unreadDocuments,
} from '../../evals/contamination.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { handle } from '../context.ts';
import { readCorpus } from '../corpus.ts';
import { EXIT } from '../failure.ts';
import { collect } from '../options.ts';
import { showProgress } from '../progress.ts';
import { count } from '../text.ts';

interface Options {
  readonly cases: string;
  readonly corpus?: string[];
  readonly model?: string;
}

function describeLeaks(leaks: readonly Leak[], cases: readonly CaseFile[], sources: number): string {
  const files = new Map(cases.map((file) => [file.case.id, file]));
  const paragraphs = leaks.map(({ case_id, kind, field, case_text, source, source_line, source_text }) => {
    const { file, lineOf } = files.get(case_id) as CaseFile;
    const line = lineOf(pathOf(field));
    return `${case_id}: ${kind}\n  ${file}:${line}\n    ${case_text}\n  ${source}:${source_line}\n    ${source_text}`;
  });
  const leaked = new Set(leaks.map((leak) => leak.case_id)).size;
  const found = leaked > 0 ? `${count(leaked, 'case')} leaked` : 'no leak found';
  return [...paragraphs, `Checked ${count(cases.length, 'case')} against ${count(sources, 'file')}: ${found}.`].join(
    '\n\n',
  );
}

export function define(command: Command): void {
  const check = command
    .command('check')
    .description('find cases whose input or expected answer appears in prompts or documents')
    .requiredOption('--cases <dir>', 'a folder of case files')
    .option('--corpus <path...>', 'files and folders of prompts and documents (default: contamination.corpus)', collect)
    .option('--model <name>', 'the embedding model, by name or as a folder (default: contamination.model)');

  handle<Options>(check, async ({ context, options }) => {
    const { contamination } = await context.config();
    const { cases, retired } = await loadCases(options.cases);
    if (cases.length === 0) throw new UsageError(`${options.cases} holds no case to check.`);
    const skipped: string[] = [];
    const corpus = await readCorpus(
      options.corpus ?? contamination.corpus,
      [...cases, ...retired].map(({ file }) => file),
      skipped,
    );
    if (!corpus) throw new UsageError('Name the prompts and documents with --corpus, or in contamination.corpus.');

    const model = await loadParaphraseModel(options.model ?? contamination.model);
    const progress = showProgress(cases.length);
    const hits = await findLeaks(
      cases.map((file) => file.case),
      corpus,
      model,
      (done) => progress.update(done, `${count(done, 'case')} checked`),
    ).finally(progress.stop);

    const unread = unreadCases(
      cases.map((file) => file.case),
      model,
    );
    const documents = unreadDocuments(skipped, corpus);
    const result = { cases: cases.length, hits, paraphrases_checked: model.embedder !== undefined && unread === 0 };
    context.print(result, () => describeLeaks(hits, cases, corpus.sources.length));
    if (model.unchecked) console.error(`goldpan: Reworded leaks went unchecked. ${model.unchecked}`);
    if (unread > 0) {
      console.error(
        `goldpan: The model cannot read ${count(unread, 'case')}, so their rewordings went unchecked. Name a multilingual one with --model.`,
      );
    }
    if (documents.length > 0) {
      console.error(
        `goldpan: ${count(documents.length, 'document')} went unchecked. Save each as text beside it, under the same name.`,
      );
    }
    if (hits.length > 0) return EXIT.checkFailed;
    return model.unchecked || documents.length > 0 ? EXIT.outage : EXIT.fine;
  });
}
