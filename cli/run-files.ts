import { access, constants, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { markdownReport } from '../evals/runner/reports/markdown.ts';
import { findStoredRun, readRunFile } from '../evals/runner/stored.ts';
import { UsageError } from '../lib/domain/errors.ts';
import type { Run } from '../lib/domain/run.ts';
import { writeOutput } from '../lib/formats/export/write.ts';
import { readRun } from '../lib/store/curation/results.ts';
import { recordCopies } from '../lib/store/curation/versions.ts';
import type { Context } from './context.ts';
import { storeIfAny } from './curation.ts';

const REPORTS = {
  out: (run: Run) => `${JSON.stringify(run)}\n`,
  junit: async (run: Run) => (await import('../evals/runner/reports/junit.ts')).junitReport(run),
  markdown: markdownReport,
};

export type ReportFiles = Partial<Record<keyof typeof REPORTS, string>>;

export function addReportOptions(command: Command): void {
  command
    .option('--out <file>', 'write the whole run as JSON, which `compare` reads')
    .option('--junit <file>', 'write a JUnit report')
    .option('--markdown <file>', 'write a report for a pull request');
}

/** Before a run, so that a slip in a path does not come to light after the trials are paid for. */
export async function checkReportPaths({ out, junit, markdown }: ReportFiles): Promise<void> {
  for (const path of [out, junit, markdown].filter((given) => given !== undefined)) {
    const existing = await stat(path).catch(() => undefined);
    if (existing?.isDirectory()) throw new UsageError(`${path} is a folder. Name a file for the report.`);
    await mkdir(dirname(path), { recursive: true });
    await access(existing ? path : dirname(path), constants.W_OK);
  }
}

/** The store notes which cases the file holds, so that `forget` can list it. */
export async function writeReport(
  context: Context,
  path: string,
  text: string,
  cases: readonly { case_id: string }[],
): Promise<void> {
  await writeOutput(path, [text]);
  const store = await storeIfAny(context);
  if (store)
    await recordCopies(
      store.database,
      cases.map(({ case_id }) => ({ kind: 'run_file', path, case_id })),
    );
}

export async function writeReports(context: Context, run: Run, files: ReportFiles): Promise<void> {
  for (const [name, render] of Object.entries(REPORTS)) {
    const path = files[name as keyof ReportFiles];
    if (!path) continue;
    // A suite of no tests would pass for a green one.
    if (name === 'junit' && run.finished_at === null) throw new UsageError(`Run ${run.run_id} has not finished.`);
    await writeReport(context, path, await render(run), run.results);
  }
}

/** A file needs no store. */
export async function loadRun(context: Context, idOrFile: string): Promise<Run> {
  if (await stat(idOrFile).catch(() => undefined)) return readRunFile(idOrFile);
  if (/[./]/.test(idOrFile)) throw new UsageError(`There is no file ${idOrFile}.`);
  const { database } = await context.existingStore();
  return readRun(database, await findStoredRun(database, idOrFile), true);
}
