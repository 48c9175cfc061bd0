import { z } from 'zod';
import { compareRuns } from '../../../evals/comparison/compare.ts';
import { judgeOf, readPrompt, targetOf } from '../../../evals/runner/choices.ts';
import { findStoredRun } from '../../../evals/runner/stored.ts';
import { suiteOfVersion } from '../../../evals/runner/suite.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { flag } from '../../../lib/domain/fields.ts';
import type { Run } from '../../../lib/domain/run.ts';
import type { Database } from '../../../lib/store/connection/database.ts';
import { listRuns, readRun, readTrials } from '../../../lib/store/curation/results.ts';
import { name, nothing } from '../inputs.ts';
import { change, query } from '../route.ts';

/** Each trial may cost money, and more are a job for the command line. */
const MAX_TRIALS = 100;

const newRun = z.strictObject({
  version: name,
  target: name,
  system_version: name,
  trials: z.int().min(1).max(MAX_TRIALS).optional(),
});

async function verdictsOf(database: Database, id: string): Promise<Run> {
  return readRun(database, await findStoredRun(database, id), false);
}

export const RUN_ROUTES = {
  runs: query(nothing, async ({ database, launcher }) =>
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

  'runs/compare': query(z.object({ a: name, b: name, split: flag.default(false) }), async ({ database }, ids) => {
    const [a, b] = await Promise.all([verdictsOf(database, ids.a), verdictsOf(database, ids.b)]);
    const areAlike = a.dataset_hash === b.dataset_hash && a.judge_version === b.judge_version;
    return { a, b, comparison: areAlike || ids.split ? compareRuns(a, b, { split: !areAlike }) : null };
  }),

  /** The request only names a target. Its address or command comes from the config. */
  'run/start': change('curate', newRun, async (visit, { version, target, system_version, trials }) => {
    const { run: settings, workbench } = visit.config;
    const named = new Map(Object.entries(workbench.targets)).get(target);
    if (!named) throw new UsageError('That target is not among workbench.targets in the config.');
    const { base_url, agent_url, judge_url, judge_model, system_prompt } = named;
    const choices = { ...named, baseUrl: base_url, agentUrl: agent_url, judgeUrl: judge_url, judgeModel: judge_model };
    const plan = {
      suite: await suiteOfVersion(visit.database, version),
      target: targetOf(choices),
      judge: judgeOf(choices),
      model: named.model,
      systemPrompt: system_prompt === undefined ? undefined : await readPrompt(system_prompt),
      systemVersion: system_version,
      startedBy: visit.by,
      settings: { ...settings, trials: trials ?? settings.trials },
    };
    return { run_id: await visit.launcher.start(plan, visit) };
  }),
};
