import type { Command } from 'commander';
import { outcomeOf } from '../../evals/runner/gate.ts';
import { planRun, type RunOptions, type RunPlan, TRIALS_TO_PROVE } from '../../evals/runner/plan.ts';
import { jsonReport } from '../../evals/runner/reports/explain.ts';
import { runGate } from '../../evals/runner/run.ts';
import { type Suite, suiteOfFolder, suiteOfVersion } from '../../evals/runner/suite.ts';
import { runConfig } from '../../lib/config/evals.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Run } from '../../lib/domain/run.ts';
import { type Context, handle } from '../context.ts';
import { parsedBy } from '../options.ts';
import { type Progress, showProgress } from '../progress.ts';
import {
  addReportOptions,
  checkReportPaths,
  describeRun,
  EXIT_OF,
  type ReportFiles,
  writeReports,
} from '../run-report.ts';

/** Splits on commas and on line breaks, so that the output of `git diff --name-only` can be passed as it is. */
function collectNames(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/[,\n]/).flatMap((name) => name.trim() || [])];
}

function addPlanOptions(command: Command): void {
  const setting = (flags: string, help: string, schema: (typeof runConfig.shape)['trials' | 'judge_pass_rate']) =>
    command.option(flags, `${help} (default: ${schema.parse(undefined)})`, parsedBy(schema));
  const { shape } = runConfig;
  command
    .optionsGroup('Cases:')
    .option('--cases <dir>', 'a folder of case files, in place of a frozen version')
    .option('--id <ids>', 'only these cases', collectNames)
    .option('--tier <tiers>', 'only these tiers', collectNames)
    .option('--tag <tags>', 'only cases with one of these tags', collectNames)
    .option('--changed <names>', 'only cases that depend on one of these files, tools or indexes', collectNames)
    .option('--prove <id>', `only this case, which must pass every trial (${TRIALS_TO_PROVE} unless --trials is given)`)
    .optionsGroup('Target, one of:')
    .option('--base-url <url>', 'an OpenAI-compatible endpoint; its key is GOLDPAN_API_KEY or OPENAI_API_KEY')
    .option('--agent-url <url>', 'an HTTP agent')
    .option('--command <line>', 'a command, started once for each turn')
    .option('--module <file>', 'a JavaScript or TypeScript module')
    .optionsGroup('System under test:')
    .requiredOption('--system-version <version>', 'what the results are filed under, such as a commit')
    .option('--model <name>', 'the model; needed with --base-url')
    .option('--system-prompt <file>', 'replaces the recorded system prompt')
    .option('--tools <file>', 'a JSON or YAML list of tool definitions, which replace the recorded ones')
    .option('--live-retrieval', 'leave the recorded chunks out')
    .option('--prompt-version <version>', 'default: a hash of the system prompt')
    .option('--retrieval-version <version>', 'the version of the index')
    .option('--pipeline-version <version>', 'the version of the data pipeline')
    .optionsGroup('Judge:')
    .option(
      '--judge-url <url>',
      'an OpenAI-compatible endpoint (default: --base-url); its key is GOLDPAN_JUDGE_API_KEY',
    )
    .option('--judge-model <name>', 'the model for llm_judge assertions');
  setting('--judge-pass-rate <rate>', 'share of trials in which a judged assertion must pass', shape.judge_pass_rate);
  command
    .optionsGroup('Simulated user:')
    .option('--user-url <url>', "an OpenAI-compatible endpoint (default: the judge's); its key is GOLDPAN_USER_API_KEY")
    .option('--user-model <name>', "the model that plays input.user (default: the judge's)")
    .optionsGroup('Trials:');
  setting('--trials <n>', 'trials of each case', shape.trials);
  setting('--concurrency <n>', 'trials in flight at once', shape.concurrency);
  setting('--timeout <seconds>', 'for one request or attempt', shape.timeout_seconds);
  setting('--retries <n>', 'further attempts after an error', shape.retries);
  setting('--max-steps <n>', 'steps before a trial fails', shape.max_steps);
  command.option(
    '--resume [run]',
    'finish a run that was killed or had errors (default: the latest with these options)',
  );
}

async function suiteOf(context: Context, version: string | undefined, folder: string | undefined): Promise<Suite> {
  const { policies } = (await context.config()).curation;
  // The store opens on other threads, while this one reads the folder.
  if (folder && !version) return (await Promise.all([suiteOfFolder(folder, policies), context.store()]))[0];
  if (version && !folder) return suiteOfVersion((await context.existingStore()).database, version);
  throw new UsageError('Give either a frozen version, as NAME@VERSION, or --cases DIR.');
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** On a signal, it saves the finished trials and ends the agent's processes, and then raises the signal again. */
async function runWithProgress(context: Context, plan: RunPlan): Promise<Run> {
  const store = await context.store();
  const environment = { store, privacy: (await context.configFor(store)).privacy };
  const stop = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void => stop.abort(signal);
  const seen = { passed: 0, failed: 0, errored: 0 };
  let [done, due] = [0, 0];
  let progress: Progress | undefined;
  for (const signal of STOP_SIGNALS) process.once(signal, onSignal);
  try {
    return await runGate(plan, {
      ...environment,
      signal: stop.signal,
      onStart(_run, trials) {
        due = trials;
        progress = showProgress(due);
      },
      onTrial(_caseId, { status }) {
        seen[status]++;
        progress?.update(++done, `${done} of ${due} trials: ${seen.failed} failed, ${seen.errored} errored`);
      },
    });
  } finally {
    progress?.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
    if (stop.signal.aborted) {
      console.error('Stopped. Run the same command with --resume to go on.');
      process.kill(process.pid, stop.signal.reason);
    }
  }
}

export function define(command: Command): void {
  command.argument('[version]', 'a frozen version, as NAME@VERSION');
  addPlanOptions(command);
  addReportOptions(command.optionsGroup('Reports:'));

  handle<RunOptions & ReportFiles & { cases?: string }, [string?]>(
    command,
    async ({ context, options, args: [version] }) => {
      await checkReportPaths(options);
      const plan = await planRun(options, (await context.config()).run, () => suiteOf(context, version, options.cases));
      const run = await runWithProgress(context, plan);
      await writeReports(context, run, options);
      context.print(jsonReport(run), () => describeRun(run));
      return EXIT_OF[outcomeOf(run)];
    },
  );
}
