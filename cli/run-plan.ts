import type { Command } from 'commander';
import { type Choices, judgeOf, readPrompt, targetOf } from '../evals/runner/choices.ts';
import type { RunPlan } from '../evals/runner/plan.ts';
import { type Suite, suiteOfFolder, suiteOfVersion } from '../evals/runner/suite.ts';
import { runConfig } from '../lib/config/evals.ts';
import { UsageError } from '../lib/domain/errors.ts';
import type { Context } from './context.ts';
import { parsedBy } from './options.ts';

const TRIALS_TO_PROVE = 5;

export type PlanOptions = Choices &
  Partial<
    Record<'cases' | 'prove' | 'systemPrompt' | `${'system' | 'prompt' | 'retrieval' | 'pipeline'}Version`, string>
  > &
  Partial<Record<'id' | 'tier' | 'tag' | 'changed', string[]>> &
  Partial<Record<'trials' | 'concurrency' | 'timeout' | 'retries' | 'maxSteps' | 'judgePassRate', number>> & {
    readonly liveRetrieval?: boolean;
    readonly resume?: string | boolean;
  };

/** Lines too, so that the output of `git diff --name-only` serves as it is. */
function names(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/[,\n]/).flatMap((name) => name.trim() || [])];
}

export function addPlanOptions(command: Command): void {
  const setting = (flags: string, help: string, schema: (typeof runConfig.shape)['trials' | 'judge_pass_rate']) =>
    command.option(flags, `${help} (default: ${schema.parse(undefined)})`, parsedBy(schema));
  const { shape } = runConfig;
  command
    .optionsGroup('Cases:')
    .option('--cases <dir>', 'a folder of case files, in place of a frozen version')
    .option('--id <ids>', 'only these cases', names)
    .option('--tier <tiers>', 'only these tiers', names)
    .option('--tag <tags>', 'only cases with one of these tags', names)
    .option('--changed <names>', 'only cases that depend on one of these files, tools or indexes', names)
    .option('--prove <id>', `only this case, which must pass every trial (${TRIALS_TO_PROVE} unless --trials is given)`)
    .optionsGroup('Target, one of:')
    .option('--base-url <url>', 'an OpenAI-compatible endpoint; its key is GOLDPAN_API_KEY or OPENAI_API_KEY')
    .option('--agent-url <url>', 'an HTTP agent')
    .option('--command <line>', 'a command, started once a trial')
    .option('--module <file>', 'a JavaScript or TypeScript module')
    .optionsGroup('System under test:')
    .requiredOption('--system-version <version>', 'what the results are filed under, such as a commit')
    .option('--model <name>', 'the model; needed with --base-url')
    .option('--system-prompt <file>', 'replaces the recorded system prompt')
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
  command.optionsGroup('Trials:');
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

export async function planOf(context: Context, version: string | undefined, options: PlanOptions): Promise<RunPlan> {
  const { run: configured } = await context.config();
  const { prove, systemVersion = '' } = options;
  if (systemVersion.trim() === '') throw new UsageError('--system-version must not be blank.');
  return {
    target: targetOf(options),
    judge: judgeOf(options),
    systemPrompt: options.systemPrompt === undefined ? undefined : await readPrompt(options.systemPrompt),
    suite: await suiteOf(context, version, options.cases),
    selection:
      prove === undefined
        ? { ids: options.id, tiers: options.tier, tags: options.tag, changed: options.changed }
        : { ids: [prove] },
    prove: prove !== undefined,
    systemVersion,
    model: options.model,
    promptVersion: options.promptVersion,
    retrievalVersion: options.retrievalVersion,
    pipelineVersion: options.pipelineVersion,
    liveRetrieval: options.liveRetrieval,
    resume: options.resume,
    settings: {
      ...configured,
      trials: options.trials ?? (prove ? Math.max(TRIALS_TO_PROVE, configured.trials) : configured.trials),
      concurrency: options.concurrency ?? configured.concurrency,
      timeout_seconds: options.timeout ?? configured.timeout_seconds,
      retries: options.retries ?? configured.retries,
      max_steps: options.maxSteps ?? configured.max_steps,
      judge_pass_rate: options.judgePassRate ?? configured.judge_pass_rate,
    },
  };
}
