import { type Comparison, describeLeftOut } from '../evals/comparison/compare.ts';
import { findingsOf, headlineOf } from '../evals/comparison/report.ts';
import {
  caseTally,
  caveatsOf,
  explainCase,
  inert,
  labelOf,
  notable,
  trialTally,
  versionsOf,
} from '../evals/runner/reports/explain.ts';
import type { CaseResult, Run, RunSummary, Status, TrialResult } from '../lib/domain/run.ts';
import { colours } from './colours.ts';
import { EXIT, type ExitStatus } from './failure.ts';
import { count, table } from './text.ts';

export const EXIT_OF: Record<Status, ExitStatus> = {
  passed: EXIT.fine,
  failed: EXIT.checkFailed,
  errored: EXIT.outage,
};

/** Further cases get one line each. */
const CASES_IN_FULL = 20;

function heading(label: string, result: CaseResult): string {
  const paint = result.status === 'failed' && !result.excused && label !== 'fixed' ? colours.red : colours.yellow;
  const about = [result.failure_mode, result.severity, ...result.failed_assertions].filter(Boolean).join(', ');
  const facts = inert(`${result.case_id}  ${trialTally(result)}  ${about}`.trim());
  return `${(label === 'fixed' || label === 'passed' ? colours.green : paint)(label.toUpperCase())}  ${facts}`;
}

export function describeCase(label: string, result: CaseResult, trials?: readonly TrialResult[]): string {
  return `${heading(label, result)}\n${explainCase(result, trials).replace(/^/gm, '  ')}\n`;
}

function describeCases(cases: readonly (readonly [label: string, result: CaseResult])[]): string[] {
  return cases.map(([label, result], i) => (i < CASES_IN_FULL ? describeCase : heading)(label, result));
}

export function describeVersions(run: RunSummary): string {
  return `${run.run_id}: ${versionsOf(run)
    .map((version) => version.join(' '))
    .join(', ')}`;
}

export function describeRun(run: Run): string {
  const size = `${count(run.cases, 'case')}, ${count(run.trials, 'trial')} each`;
  return [
    ...describeCases(notable(run.results).map((result) => [labelOf(result), result])),
    run.finished_at ? `${colours.bold(caseTally(run))}; ${size}` : `Not finished; ${size}`,
    `Run ${describeVersions(run)}`,
    ...caveatsOf(run).map(colours.dim),
  ].join('\n');
}

export function describeComparison(comparison: Comparison): string {
  const { a, b, flips, errored, not_compared, by_failure_mode, by_assertion, notes } = comparison;
  const tally = (title: string, groups: typeof by_assertion): string => {
    const rows = Object.entries(groups).map(([name, { regressed, fixed }]) => [
      inert(name),
      regressed.length,
      fixed.length,
    ]);
    return `${table([title, 'Regressed', 'Fixed'], rows)}\n`;
  };
  return [
    ...describeCases(flips.flatMap(({ change, after }) => (change === 'regressed' ? [[change, after]] : []))),
    ...flips.flatMap(({ change, before, after }) =>
      change === 'fixed' ? heading(change, { ...after, failed_assertions: before.failed_assertions }) : [],
    ),
    ...errored.map((id) => `${colours.yellow('ERRORED')}  ${inert(id)}`),
    ...not_compared.map((one) => `${colours.yellow('NOT COMPARED')}  ${inert(one.case_id)}  ${describeLeftOut(one)}`),
    ...(flips.length > 0 ? ['', tally('Failure mode', by_failure_mode), tally('Assertion', by_assertion)] : []),
    `Before ${describeVersions(a)}`,
    `After  ${describeVersions(b)}`,
    colours.bold(headlineOf(comparison)),
    ...findingsOf(comparison),
    ...notes.map(colours.dim),
  ].join('\n');
}
