import { z } from 'zod';
import { compareRuns } from '../../../evals/comparison.ts';
import { ruleOnVerdict } from '../../../evals/judges/overrule.ts';
import { configuredTarget, planRun, type RunPlan } from '../../../evals/runner/plan.ts';
import { findStoredRun } from '../../../evals/runner/results.ts';
import { suiteOfVersion } from '../../../evals/runner/suite.ts';
import type { Config } from '../../../lib/config/schema.ts';
import { flag } from '../../../lib/domain/fields.ts';
import type { Run } from '../../../lib/domain/run.ts';
import { HttpError } from '../../../lib/http/guard.ts';
import { type Logger, loggable } from '../../../lib/observability/logger.ts';
import type { Database } from '../../../lib/store/connection/database.ts';
import { listRuns, readRun, readTrials } from '../../../lib/store/curation/results.ts';
import type { Store } from '../../../lib/store/open.ts';
import { change, name, noInput, query } from '../route.ts';

const MAX_RUNS_AT_ONCE = 4;

export interface Progress {
  done: number;
  readonly due: number;
}

/** Runs that outlast the request that started them. */
export interface RunLauncher {
  /** Gives the run's id once its first trial can begin, or throws if the run cannot start. */
  start(plan: RunPlan, environment: { store: Store; config: Config }): Promise<string>;
  /** Null unless this process is at work on the run. */
  progressOf(runId: string): Progress | null;
  /** Stops every run. Their finished trials are kept. */
  close(): Promise<void>;
}

export function createLauncher(logger: Logger): RunLauncher {
  const stop = new AbortController();
  const running = new Set<Promise<unknown>>();
  const progress = new Map<string, Progress>();

  const start: RunLauncher['start'] = async (plan, { store, config }) => {
    const { runGate } = await import('../../../evals/runner/run.ts');
    if (running.size >= MAX_RUNS_AT_ONCE) throw new HttpError(429, `${running.size} runs are under way. Wait for one.`);
    return new Promise((resolve, reject) => {
      let id = '';
      const run = runGate(plan, {
        store,
        privacy: config.privacy,
        signal: stop.signal,
        onStart({ run_id }, due) {
          id = run_id;
          progress.set(id, { done: 0, due });
          resolve(id);
        },
        onTrial() {
          (progress.get(id) as Progress).done++;
        },
      })
        .catch((error) =>
          id ? logger.warn({ run_id: id }, `The run stopped: ${loggable(error).message}`) : reject(error),
        )
        .finally(() => {
          running.delete(run);
          progress.delete(id);
        });
      running.add(run);
    });
  };

  return {
    start,
    progressOf: (runId) => progress.get(runId) ?? null,
    async close() {
      stop.abort();
      await Promise.all(running);
    },
  };
}

/** Each trial may cost money, and more are a job for the command line. */
const MAX_TRIALS = 100;

const newRun = z.strictObject({
  version: name,
  target: name,
  system_version: name,
  trials: z.int().min(1).max(MAX_TRIALS).optional(),
});

const ruling = z.strictObject({ run: name, case_id: name, trial: z.int(), assertion: name, agrees: z.boolean() });

async function verdictsOf(database: Database, id: string): Promise<Run> {
  return readRun(database, await findStoredRun(database, id), false);
}

export const RUN_ROUTES = {
  runs: query(noInput, async ({ database, launcher }) =>
    (await listRuns(database)).map((run) => ({ ...run, progress: launcher.progressOf(run.run_id) })),
  ),

  run: query(z.object({ id: name }), async ({ database, launcher }, { id }) => {
    // Read first: a run that ends in between must not look as if it had been killed.
    const progress = launcher.progressOf(id);
    return { ...(await verdictsOf(database, id)), progress };
  }),

  'run/trials': query(
    z.object({ id: name, case_id: name }),
    async ({ database }, { id, case_id }) => (await readTrials(database, id, case_id)).get(case_id) ?? [],
  ),

  'run/rule': change('curate', ruling, ({ store, config, by }, given) =>
    ruleOnVerdict(store, config.privacy, { ...given, by }),
  ),

  'runs/compare': query(z.object({ a: name, b: name, split: flag.default(false) }), async ({ database }, ids) => {
    const [a, b] = await Promise.all([verdictsOf(database, ids.a), verdictsOf(database, ids.b)]);
    const areAlike =
      a.dataset_hash === b.dataset_hash && a.judge_version === b.judge_version && a.user_version === b.user_version;
    return { a, b, comparison: areAlike || ids.split ? compareRuns(a, b, { split: !areAlike }) : null };
  }),

  /** The request only names a target. Its address or command comes from the config. */
  'run/start': change('curate', newRun, async (context, { version, target, system_version, trials }) => {
    const { config, by } = context;
    const options = { ...configuredTarget(config, target), systemVersion: system_version, startedBy: by, trials };
    const plan = await planRun(options, config.run, () => suiteOfVersion(context.database, version));
    return { run_id: await context.launcher.start(plan, context) };
  }),
};
