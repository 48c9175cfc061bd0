import { z } from 'zod';
import { nameOf } from '../../evals/datasets/versions.ts';
import { outcomeOf } from '../../evals/runner/gate.ts';
import { configuredTarget, planRun } from '../../evals/runner/plan.ts';
import { caseTally, caveatsOf, explainCase, problemCases, versionsOf } from '../../evals/runner/reports/explain.ts';
import { runGate } from '../../evals/runner/run.ts';
import { type Suite, suiteOfStoredCases, suiteOfVersion } from '../../evals/runner/suite.ts';
import type { Config } from '../../lib/config/schema.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Run } from '../../lib/domain/run.ts';
import { clip } from '../../lib/domain/text.ts';
import { listVersions } from '../../lib/store/curation/versions.ts';
import { name } from '../../web/server/route.ts';
import { A_MODEL } from './cases.ts';
import { PAGE_CHARACTERS, type Tool, tool } from './tool.ts';

/** Each trial may cost money. */
const MAX_TRIALS = 20;
const EXPLAINED = 10;

function reportOf(run: Run): object {
  const problems = problemCases(run.results).map((result, place) => ({
    case_id: result.case_id,
    status: result.status,
    detail: place < EXPLAINED ? clip(explainCase(result), PAGE_CHARACTERS / EXPLAINED) : undefined,
  }));
  const versions = Object.fromEntries(versionsOf(run));
  return {
    run_id: run.run_id,
    outcome: outcomeOf(run),
    cases: caseTally(run),
    versions,
    problems,
    notes: caveatsOf(run),
  };
}

const listDatasets = tool({
  description: 'The frozen versions of datasets, which `run_gate` can run.',
  input: z.strictObject({}),
  effect: 'reads',
  async answer({ store }) {
    const versions = await listVersions(store.database);
    return { versions: versions.map((one) => ({ version: nameOf(one), job: one.job, cases: one.cases })) };
  },
});

/** The caller only chooses among the config's targets. It gives no address, command, module or path. */
export function gateTools({ workbench }: Config): Record<string, Tool> {
  const targets = Object.keys(workbench.targets);
  let isRunning = false;

  const runGateTool = tool({
    description:
      'Replays cases against the agent with mocked tools, stores the run, and explains what failed. Give a frozen ' +
      '`version`, or `case_ids` from the store, drafts included, or both to run a part of the version.',
    input: z.strictObject({
      target: (targets.length > 0 ? z.enum(targets) : name).optional().describe('Needed only if there are several.'),
      version: name.optional().describe('NAME@VERSION, or NAME for the newest.'),
      case_ids: z.array(name).min(1).max(1000).optional(),
      system_version: name.describe('What the results are filed under, such as a commit.'),
      trials: z.int().min(1).max(MAX_TRIALS).optional().describe('Of each case.'),
    }),
    effect: 'runs',
    async answer({ store, config, signal, progress }, { target, version, case_ids, system_version, trials }) {
      if (targets.length === 0)
        throw new UsageError('No target is configured. A person must add one under workbench.targets.');
      const chosen = target ?? (targets.length === 1 ? targets[0] : undefined);
      if (!chosen) throw new UsageError(`Give a target: ${targets.join(', ')}.`);
      function loadSuite(): Promise<Suite> {
        if (version) return suiteOfVersion(store.database, version);
        if (case_ids) return suiteOfStoredCases(store.database, case_ids);
        throw new UsageError('Give a version or case_ids.');
      }
      const options = { systemVersion: system_version, startedBy: A_MODEL, id: case_ids, trials };
      const plan = await planRun({ ...configuredTarget(config, chosen), ...options }, config.run, loadSuite);
      if (isRunning) throw new UsageError('A run is under way. Wait for it.');
      isRunning = true;
      let [done, due] = [0, 0];
      const run = runGate(plan, {
        store,
        privacy: config.privacy,
        signal,
        onStart(_run, count) {
          due = count;
        },
        onTrial: () => progress(++done, due),
      });
      return reportOf(
        await run.finally(() => {
          isRunning = false;
        }),
      );
    },
  });

  return { list_datasets: listDatasets, run_gate: runGateTool };
}
