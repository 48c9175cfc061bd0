import { hash, randomBytes } from 'node:crypto';
import { UsageError } from '../../lib/domain/errors.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import type { RunSummary } from '../../lib/domain/run.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { listRuns } from '../../lib/store/curation/results.ts';
import type { Selection } from './select.ts';
import type { Session, SessionOptions } from './session.ts';
import { findStoredRun } from './stored.ts';
import type { GateCase, Suite } from './suite.ts';

export interface RunPlan extends SessionOptions {
  readonly suite: Suite;
  readonly selection?: Selection;
  readonly systemVersion: string;
  readonly startedBy?: string;
  /** For a target that is not a model itself. */
  readonly model?: string | undefined;
  /** By default a hash of the system prompt under test. */
  readonly promptVersion?: string | undefined;
  readonly retrievalVersion?: string | undefined;
  readonly pipelineVersion?: string | undefined;
  /** A run's id, or true for the latest run of this same plan. */
  readonly resume?: string | boolean | undefined;
}

/** Goes up when the same output may get another verdict, so that no run is resumed under other rules. */
const GRADING = 2;

const shortHash = (text: string): string => hash('sha256', text).slice(0, 12);

/** Sorts by time, and is short enough to type. */
function newRunId(startedAt: string): string {
  return `${startedAt.slice(0, 19).replace(/[-:]/g, '').replace('T', 't')}-${randomBytes(3).toString('hex')}`;
}

function promptVersionOf(systemPrompt: string | undefined, cases: readonly GateCase[]): string {
  if (systemPrompt !== undefined) return `sha256:${shortHash(systemPrompt)}`;
  const [recorded, ...others] = new Set(cases.map((one) => one.case.context.system_prompt_version));
  return recorded && others.length === 0 ? `recorded:${recorded}` : 'recorded';
}

/** The run as it stands before its first trial. */
export function summaryOf(plan: RunPlan, cases: readonly GateCase[], session: Session): RunSummary {
  const { suite, settings, systemPrompt, target, prove } = plan;
  const setup = {
    ...suite.version,
    gating: suite.version.gating || prove === true,
    system_version: plan.systemVersion,
    judge_version: session.judgeVersion,
    model: 'model' in target ? target.model : (plan.model ?? ''),
    prompt_version: plan.promptVersion ?? promptVersionOf(systemPrompt, cases),
    retrieval_version: plan.retrievalVersion ?? (plan.liveRetrieval ? 'live' : 'recorded'),
    pipeline_version: plan.pipelineVersion ?? '',
    trials: settings.trials,
    judge_pass_rate: prove ? 1 : settings.judge_pass_rate,
    live_retrieval: plan.liveRetrieval ?? false,
  };
  const ids = cases.map((one) => one.case.id);
  const started_at = new Date().toISOString();
  return {
    run_id: newRunId(started_at),
    passed: 0,
    failed: 0,
    errored: 0,
    known_failures: 0,
    flaky: 0,
    cases: cases.length,
    ...setup,
    // The address is left out of the hash, since a server that was started again may have another port.
    setup_hash: shortHash(canonicalJson([GRADING, setup, ids, systemPrompt, settings.parameters, settings.max_steps])),
    target: session.targetDescription,
    started_at,
    started_by: plan.startedBy ?? '',
    finished_at: null,
  };
}

/** The earlier run to go on with. Trials of two different set-ups are never mixed. */
export async function runToResume(database: Database, fresh: RunSummary, which: string | true): Promise<RunSummary> {
  const [earlier] =
    which === true
      ? await listRuns(database, { setupHash: fresh.setup_hash, limit: 1 })
      : [await findStoredRun(database, which)];
  if (earlier?.setup_hash === fresh.setup_hash)
    return { ...fresh, run_id: earlier.run_id, started_at: earlier.started_at };
  throw new UsageError(
    `Cannot resume: ${earlier ? `run ${earlier.run_id} did not have` : 'no stored run had'} these cases, versions, ` +
      'prompt, judge, number of trials and grading rules. Give the same options, or leave out --resume.',
  );
}
