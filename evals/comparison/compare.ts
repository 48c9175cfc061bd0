import { UsageError } from '../../lib/domain/errors.ts';
import type { CaseResult, Run, RunSummary, Status } from '../../lib/domain/run.ts';
import { passAllOfK } from '../../lib/statistics/paired.ts';
import { sumOf } from '../../lib/statistics/sum.ts';
import { datasetLabel, inert, NOT_THE_PRODUCTION_RATE } from '../runner/reports/explain.ts';
import { type Pair, type PairedChange, pairedChange } from './paired.ts';

/** Past this, pass^k is a long list that says nothing new. */
const LARGEST_K = 20;
const LISTED_IN_A_REFUSAL = 20;

export interface Side extends RunSummary {
  /** Of the cases compared. Errored ones stay in the denominator. */
  readonly pass_rate: number;
  /** pass^1, pass^2 and so on. */
  readonly pass_k: readonly number[];
}

interface Flip extends Pair<CaseResult> {
  readonly case_id: string;
  readonly change: 'regressed' | 'fixed';
  readonly failure_mode: string;
  /** Those that fail on the failing side. */
  readonly assertions: readonly string[];
}

/** A case that was not compared, with its verdict in each run that has it. */
export interface LeftOut {
  readonly case_id: string;
  readonly reason: 'changed' | 'other_judge' | 'only_before' | 'only_after';
  readonly before: Status | null;
  readonly after: Status | null;
}

interface Split {
  readonly system_change: number;
  /** The cases left out may have moved with the system, the dataset or the judge. */
  readonly unattributed: number;
  /** The same, under the name that 0.1.0 documents. */
  readonly dataset_change: number;
}

type Grouped = Record<string, { regressed: string[]; fixed: string[] }>;

export interface Comparison extends PairedChange {
  readonly regressed: readonly string[];
  readonly fixed: readonly string[];
  /** Errored in either run: neither regressed nor fixed. */
  readonly errored: readonly string[];
  readonly cases: number;
  /** Not compared: they are in one run alone or, in a split, they changed or had another judge. */
  readonly only_in_a: readonly string[];
  readonly only_in_b: readonly string[];
  readonly not_compared: readonly LeftOut[];
  readonly a: Side;
  readonly b: Side;
  readonly by_failure_mode: Grouped;
  readonly by_assertion: Grouped;
  readonly flips: readonly Flip[];
  /** The two parts add up to the movement of the whole pass rate. */
  readonly split?: Split;
  readonly notes: readonly string[];
}

function refuseUnlike(a: Run, b: Run): void {
  const offer = 'Add --split to see the system change on the cases that they share.';
  if (a.dataset_hash !== b.dataset_hash) {
    const versions = `${datasetLabel(a)} and ${datasetLabel(b)}`;
    throw new UsageError(`Scores of two dataset versions (${versions}) do not compare. ${offer}`);
  }
  if (a.judge_version !== b.judge_version) {
    const judges = `${a.judge_version} and ${b.judge_version}`;
    throw new UsageError(`Scores of two judges (${judges}) do not compare. ${offer}`);
  }
}

function isSameTest(before: CaseResult, after: CaseResult): boolean {
  return before.test_hash && after.test_hash
    ? before.test_hash === after.test_hash
    : before.case_hash === after.case_hash;
}

/** A case is shared if it tests the same, and no change of judge bears on it. Of the rest, those that got worse come first. */
function pairUp(a: Run, b: Run): { pairs: Pair<CaseResult>[]; leftOut: LeftOut[] } {
  const byId = ({ results }: Run) => new Map(results.map((result) => [result.case_id, result]));
  const [earlier, later] = [byId(a), byId(b)];
  const pairs: Pair<CaseResult>[] = [];
  const leftOut: LeftOut[] = [];
  for (const case_id of new Set([...later.keys(), ...earlier.keys()])) {
    const [before, after] = [earlier.get(case_id), later.get(case_id)];
    const leave = (reason: LeftOut['reason']) =>
      leftOut.push({ case_id, reason, before: before?.status ?? null, after: after?.status ?? null });
    if (!before || !after) leave(before ? 'only_before' : 'only_after');
    else if (!isSameTest(before, after)) leave('changed');
    else if (after.judged && a.judge_version !== b.judge_version) leave('other_judge');
    else pairs.push({ before, after });
  }
  const rank = ({ before, after }: LeftOut): number => (after === 'failed' ? Number(before !== 'passed') : 2);
  return { pairs, leftOut: leftOut.sort((one, other) => rank(one) - rank(other)) };
}

export function describeLeftOut({ reason, before, after }: LeftOut): string {
  const why = { changed: 'the case changed', other_judge: 'another judge', only_before: '', only_after: '' }[reason];
  return `${before ?? 'not run'} before, ${after ?? 'not run'} after${why && ` (${why})`}`;
}

function passRate(results: readonly CaseResult[]): number {
  return results.filter(({ status }) => status === 'passed').length / results.length;
}

function sideOf({ results: _all, ...summary }: Run, compared: readonly CaseResult[]): Side {
  const most = Math.min(summary.trials, LARGEST_K);
  const chances = compared.map((result) => passAllOfK(result.trials_passed, summary.trials, most));
  const meanAt = (k: number): number => sumOf(chances, (ofCase) => ofCase[k] ?? 0) / chances.length;
  return { ...summary, pass_rate: passRate(compared), pass_k: Array.from({ length: most }, (_, k) => meanAt(k)) };
}

function flipsOf(pairs: readonly Pair<CaseResult>[], change: Flip['change'], from: Status, to: Status): Flip[] {
  return pairs
    .filter(({ before, after }) => before.status === from && after.status === to)
    .map(({ before, after }) => {
      const { case_id, failure_mode, failed_assertions } = to === 'failed' ? after : before;
      return { case_id, change, failure_mode, assertions: failed_assertions, before, after };
    });
}

function groupBy(flips: readonly Flip[], namesOf: (flip: Flip) => readonly string[]): Grouped {
  const groups = new Map<string, Grouped[string]>();
  for (const flip of flips) {
    for (const name of namesOf(flip)) {
      const group = groups.get(name) ?? { regressed: [], fixed: [] };
      group[flip.change].push(flip.case_id);
      groups.set(name, group);
    }
  }
  return Object.fromEntries(groups);
}

function notesOn(a: Run, b: Run): string[] {
  const isOld = ({ results }: Run): boolean => results.some(({ test_hash }) => !test_hash);
  const differ = (name: keyof RunSummary, what: string) => a[name] !== b[name] && `The runs differ in ${what}.`;
  return [
    differ('trials', 'their number of trials, and more trials make a case harder to pass'),
    differ('judge_pass_rate', 'the rate at which judged assertions must pass'),
    differ('live_retrieval', 'whether retrieval was live'),
    isOld(a) !== isOld(b) && 'One run is from Goldpan 0.1.0, which graded text and unmocked calls by other rules.',
    NOT_THE_PRODUCTION_RATE,
  ].filter((note) => note !== false);
}

/** How run `b` differs from the baseline `a`. Two dataset versions or two judges are refused, unless `split` is set. */
export function compareRuns(a: Run, b: Run, { split = false } = {}): Comparison {
  const unfinished = [a, b].find((run) => run.finished_at === null);
  if (unfinished)
    throw new UsageError(`Run ${unfinished.run_id} has not finished. \`goldpan run --resume\` completes it.`);
  if (!split) refuseUnlike(a, b);
  const { pairs, leftOut } = pairUp(a, b);
  if (pairs.length === 0) {
    const cases = leftOut
      .slice(0, LISTED_IN_A_REFUSAL)
      .map((one) => `\n  ${inert(one.case_id)}: ${describeLeftOut(one)}`);
    throw new UsageError(`The two runs share no case that can be compared.${cases.join('')}`);
  }

  const flips = [...flipsOf(pairs, 'regressed', 'passed', 'failed'), ...flipsOf(pairs, 'fixed', 'failed', 'passed')];
  const flipped = (change: Flip['change']): string[] =>
    flips.flatMap((flip) => (flip.change === change ? flip.case_id : []));
  const shared = new Set(pairs.map(({ after }) => after.case_id));
  const unshared = ({ results }: Run): string[] =>
    results.flatMap(({ case_id }) => (shared.has(case_id) ? [] : case_id));
  const [before, after] = [pairs.map((pair) => pair.before), pairs.map((pair) => pair.after)];
  const system_change = passRate(after) - passRate(before);
  const unattributed = passRate(b.results) - passRate(a.results) - system_change;
  return {
    regressed: flipped('regressed'),
    fixed: flipped('fixed'),
    errored: pairs.flatMap((pair) =>
      [pair.before.status, pair.after.status].includes('errored') ? pair.after.case_id : [],
    ),
    cases: pairs.length,
    ...pairedChange(pairs),
    ...(split && { split: { system_change, unattributed, dataset_change: unattributed } }),
    only_in_a: unshared(a),
    only_in_b: unshared(b),
    not_compared: leftOut,
    a: sideOf(a, before),
    b: sideOf(b, after),
    by_failure_mode: groupBy(flips, (flip) => [flip.failure_mode || 'none']),
    by_assertion: groupBy(flips, (flip) => flip.assertions),
    notes: notesOn(a, b),
    flips,
  };
}

/** Case by case, like the gate: one regression fails, however little it moves the rate. */
export function comparisonOutcome({ flips, b }: Comparison): Status {
  const regressed = flips.some(({ change, after }) => change === 'regressed' && !after.excused);
  return b.gating && regressed ? 'failed' : b.errored > 0 ? 'errored' : 'passed';
}
