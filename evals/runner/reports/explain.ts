// What every report says, as plain text. Each format only has to keep it from being read as markup.

import type { CaseResult, Run, RunSummary, Step, TrialResult } from '../../../lib/domain/run.ts';
import { NO_JUDGE } from '../gate.ts';

export const NOT_THE_PRODUCTION_RATE =
  'Cases are a stratified sample that over-weights failures, so a score on them is not the production rate.';

const UNCHECKED_JUDGE = "The judge has not been checked against people's verdicts: see goldpan judge align.";

const LONGEST_ENTRY = 1500;

/** Removes control characters, direction overrides, and the prefixes that CI runners take for commands. */
export function sanitise(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/##(?=(vso)?\[)/g, '# #');
}

/** Further lines get a bar, so that an answer cannot pass for a line of the report. */
function entry(label: string, text: string): string {
  const cut = text.length > LONGEST_ENTRY ? `${text.slice(0, LONGEST_ENTRY)} …` : text;
  return `${label}: ${cut.trim()}`.replace(/\r\n?|\n/g, '\n  | ');
}

function stepEntry(step: Step): string {
  if (step.type === 'message') return entry('Agent', step.text || '(no text)');
  if (step.type === 'user') return entry('User', step.text);
  if (step.type === 'retrieval') return entry('Retrieved', step.ids.join(', ') || '(nothing)');
  return entry('Tool', `${step.name} ${step.arguments} -> ${step.mocked ? step.result : 'no mock, not executed'}`);
}

function explainTrial({ trial, status, trajectory, error, judgements }: TrialResult): string {
  const findings = judgements
    .filter((judgement) => judgement.status === 'failed' || judgement.status === 'errored')
    .map(({ assertion, status: how, detail }) =>
      entry(`${how === 'failed' ? 'Failed' : 'Error in'} ${assertion}`, detail),
    );
  const lines = [...trajectory.map(stepEntry), ...(error ? [entry('Error', error)] : []), ...findings];
  return sanitise([`Trial ${trial} ${status}`, ...lines].join('\n').replaceAll('\n', '\n  '));
}

/** The first failed trial and the first errored one. */
function trialsToShow({ trials }: CaseResult): TrialResult[] {
  return ['failed', 'errored'].flatMap((status) => trials.find((trial) => trial.status === status) ?? []);
}

export function explainCase(result: CaseResult, trials: readonly TrialResult[] = trialsToShow(result)): string {
  const { reason, input, known_failure, status, excused } = result;
  const knownLabel = status === 'passed' ? 'Passes, but is listed as a known failure' : 'Known failure';
  const about = [
    reason && entry('Reason', reason),
    known_failure && entry(status === 'failed' && !excused ? 'Expired known failure' : knownLabel, known_failure),
    input && entry('User', input),
  ];
  return [...about.filter(Boolean).map(sanitise), ...trials.map(explainTrial)].join('\n');
}

export function labelOf({ status, excused, flaky }: CaseResult): string {
  return `${excused ? 'known failure' : status}${flaky ? ', flaky' : ''}`;
}

export function trialTally({ trials_passed, trials_failed, trials_errored }: CaseResult): string {
  const all = trials_passed + trials_failed + trials_errored;
  return `${trials_passed} of ${all} passed${trials_errored > 0 ? `, ${trials_errored} errored` : ''}`;
}

/** The cases that a reader must look at, worst first. */
export function problemCases(results: readonly CaseResult[]): CaseResult[] {
  const rank = ({ status, excused }: CaseResult): number =>
    excused ? 2 : { failed: 0, errored: 1, passed: 3 }[status];
  return results
    .filter((result) => result.status !== 'passed' || result.trials_failed > 0 || result.known_failure)
    .sort((a, b) => rank(a) - rank(b));
}

export function caseTally({ passed, failed, errored, known_failures, flaky }: RunSummary): string {
  const known = known_failures > 0 ? `, ${known_failures} known to fail` : '';
  return `${passed} passed, ${failed} failed, ${errored} errored${known}${flaky > 0 ? ` (${flaky} flaky)` : ''}`;
}

export function datasetLabel({ dataset, dataset_version, amended }: RunSummary): string {
  return `${dataset ? dataset_version : dataset_version.slice(0, 12)}${amended ? ' (amended by erasure)' : ''}`;
}

export function versionsOf(run: RunSummary): [name: string, value: string][] {
  const versions = {
    dataset: datasetLabel(run),
    system: run.system_version,
    judge: run.judge_version,
    user: run.user_version,
    model: run.model,
    prompt: run.prompt_version,
    retrieval: run.retrieval_version,
    pipeline: run.pipeline_version,
  };
  return Object.entries(versions).flatMap(([name, value]) => (value ? [[name, sanitise(value)]] : []));
}

export function caveatsOf({ gating, judge_version, judge_check }: RunSummary): string[] {
  return [
    ...(judge_version === NO_JUDGE ? [] : [judge_check || UNCHECKED_JUDGE]),
    ...(gating ? [] : ['This dataset is a rolling window: it reports, and does not gate.']),
    NOT_THE_PRODUCTION_RATE,
  ];
}

/** The counts and versions, and only those cases and trials that need a look. The whole run is the `--out` file. */
export function jsonReport({ results, ...summary }: Run): RunSummary & { note: string; problems: CaseResult[] } {
  const problems = problemCases(results).map((result) => ({ ...result, trials: trialsToShow(result) }));
  return { ...summary, note: NOT_THE_PRODUCTION_RATE, problems };
}
