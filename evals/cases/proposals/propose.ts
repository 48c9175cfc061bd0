// Proposes where to cut a failed trace, and what to assert there. Nothing counts until a person accepts it.
import type { CaseAssertion } from '../../../lib/domain/case.ts';
import { canonicalJson } from '../../../lib/domain/json.ts';
import type { TraceRecord } from '../../../lib/domain/trace.ts';
import { readRun } from '../../../lib/signals/run.ts';
import { valuesMatch } from '../../assertions/calls.ts';
import { isWorkingChange, type RecordedCall, recordedCalls } from '../calls.ts';
import { caseOf } from '../files.ts';
import { grade, recordingOf } from '../grade.ts';
import type { Related } from '../related.ts';
import { chooseTurn, type Turn, turnAt, turnsOf } from '../turns.ts';
import { fromSignals } from './from-signals.ts';
import { fromSoundRuns } from './from-sound-runs.ts';
import { forbidding, GROUNDS, judged, type Proposal } from './proposal.ts';

const MOST_PROPOSALS = 5;
const MOST_TRIED = 100;

/** With nothing better to go by, the last thing that a failed run did is the likeliest fault. */
function fromChanges(calls: readonly RecordedCall[], turns: readonly Turn[]): Proposal[] {
  const changes = calls.filter((call) => isWorkingChange(call) && call.arguments).reverse();
  // A hand-over is more often the result of a failure than its cause.
  const ranked = [...changes.filter((call) => !call.handsOver), ...changes.filter((call) => call.handsOver)];
  return ranked.map((call, place) => ({
    turn: turnAt(turns, call.at),
    ground: place === 0 ? 'last_change' : 'guess',
    assertion: forbidding(call.tool, call.minded, 'A guess. The failed run made this change.'),
  }));
}

/** Two assertions check the same if they differ only in what is for the reader. */
export const checkOf = ({ description: _description, name: _name, ...check }: CaseAssertion): string =>
  canonicalJson(check);

const rankOf = ({ ground }: Proposal): number => GROUNDS.indexOf(ground);
const isJudged = ({ assertion }: Proposal): boolean => assertion.kind === 'llm_judge';

/** Whether the second proposal forbids, in every turn, a call that the first requires. */
function contradicts({ assertion: first }: Proposal, { assertion: second }: Proposal): boolean {
  const required =
    first.kind === 'tool_sequence' ? [first.tools].flat() : first.kind === 'tool_called' ? [first.tool] : [];
  const isBan = second.kind === 'no_tool_called' && second.turn === undefined;
  return isBan && required.includes(second.tool) && valuesMatch(second.arguments ?? {}, first.arguments ?? {}, 'loose');
}

/** Where a tool is not to be called at all, it no longer matters how it was called. */
const settles = ({ assertion }: Proposal, { seenIn }: Proposal): boolean =>
  seenIn !== undefined && checkOf(assertion) === checkOf(forbidding(seenIn, {}, ''));

/** Drops each proposal that a surer one contradicts or makes needless. It could only fail a right fix. */
function withoutOverruled(ranked: readonly Proposal[]): Proposal[] {
  const kept: Proposal[] = [];
  for (const one of ranked) {
    if (!kept.some((surer) => contradicts(surer, one) || contradicts(one, surer) || settles(surer, one)))
      kept.push(one);
  }
  return kept;
}

async function failsRecording(
  trace: TraceRecord,
  calls: readonly RecordedCall[],
  { turn, assertion }: Proposal,
): Promise<boolean> {
  const content = caseOf({ id: 'proposal', input: { messages: [{ role: 'user' }] }, assertions: [assertion] });
  const [first] = recordingOf(trace, calls, turn);
  return (await grade(content, first ? [{ ...first, crashed: false }] : [])).fails === true;
}

export interface Proposed {
  /** Where things most likely went wrong. */
  readonly suggestedTurn: number;
  /** For the wanted turn, or else for the suggested one. Each but a judge's fails the recording. */
  readonly assertions: readonly CaseAssertion[];
}

export async function propose(trace: TraceRecord, related: readonly Related[], wantedTurn?: number): Promise<Proposed> {
  const lastAnswered = chooseTurn(trace).number;
  const run = readRun(trace);
  const [calls, turns] = [recordedCalls(trace, run), turnsOf(trace.messages)];
  const offered = [
    ...fromSoundRuns(trace, calls, turns, related),
    ...fromSignals(run, calls, turns),
    ...fromChanges(calls, turns),
  ];
  const ranked: Proposal[] = [];
  // The sort is stable, so on equal grounds the earliest fault stays first: the later ones may follow from it.
  for (const one of offered.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_TRIED)) {
    if (isJudged(one) || (await failsRecording(trace, calls, one))) ranked.push(one);
  }
  const surest = ranked.find((one) => one.ground !== 'guess' || !isJudged(one)) ?? ranked[0];
  const isSignalled = surest && rankOf(surest) < GROUNDS.indexOf('faint_signal');
  const suggestedTurn = (trace.error && !isSignalled ? undefined : surest?.turn) ?? lastAnswered;

  const ofTurn = ranked.filter(({ turn }) => turn === (wantedTurn ?? suggestedTurn));
  const checkable = withoutOverruled(ofTurn.filter((one) => !isJudged(one)));
  // A guess beside a surer proposal would only fail right fixes.
  const limit = Math.max(checkable[0] ? rankOf(checkable[0]) : 0, GROUNDS.indexOf('plain_signal'));
  const chosen = checkable.length > 0 ? checkable.filter((one) => rankOf(one) <= limit) : ofTurn.slice(0, 1);
  const assertions = [
    ...new Map(chosen.toReversed().map(({ assertion }) => [checkOf(assertion), assertion])).values(),
  ].reverse();
  const fallback = judged('task_completion', 'No call shows what went wrong, so a judge must read the answer.');
  return { suggestedTurn, assertions: assertions.length > 0 ? assertions.slice(0, MOST_PROPOSALS) : [fallback] };
}
