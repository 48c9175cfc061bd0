// Mock entries from the case's own trace.
import type { MockCall, PriorCall, ToolMock } from '../../../lib/domain/case.ts';
import { groupBy } from '../../../lib/domain/collections.ts';
import { canonicalJson } from '../../../lib/domain/json.ts';
import { fieldValues, looseArguments, quantitiesIn, targetOf, without } from '../arguments.ts';
import {
  errorNames,
  isOutage,
  isStep,
  isWorkingChange,
  lacksEarlierStep,
  mayBlameState,
  meaningOf,
  notDoneBefore,
  REACH,
  type RecordedCall,
  sharesRecord,
  stepMadeTooLate,
} from '../calls.ts';
import type { Turn } from '../turns.ts';

type Step = Pick<RecordedCall, 'tool' | 'minded'>;

/** A result, and the call that must come before it. */
export interface Answer {
  readonly call: RecordedCall;
  readonly after?: Step | undefined;
  readonly extra?: Pick<MockCall, 'copied_from' | 'stand_in'>;
}

/** A look-up by free text alone. */
export const isSearch = ({ changes, minded, result, arguments: given }: RecordedCall): boolean =>
  !changes && result?.returns !== '' && Object.keys(minded).length === 0 && Object.keys(given ?? {}).length > 0;

/** Equal for calls that should get the same result. */
export const keyOf = (call: RecordedCall): string =>
  isSearch(call) ? canonicalJson([call.tool, call.arguments]) : meaningOf(call);

export const STAND_IN = { returns: { status: 'ok' }, stand_in: true } as const;

function standInFor(call: RecordedCall, after?: Step): Answer {
  return { call: { ...call, failed: false, result: { returns: STAND_IN.returns } }, after, extra: { stand_in: true } };
}

const mayAffect = (change: RecordedCall, call: RecordedCall): boolean =>
  isWorkingChange(change) &&
  (sharesRecord(change, call) || change.identifiers.length === 0 || call.identifiers.length === 0);

/** What made a repeated call give another result. Undefined where nothing did, as in polling or after an outage. */
function causeOfDifference(
  earlier: RecordedCall,
  call: RecordedCall,
  between: readonly RecordedCall[],
): RecordedCall | undefined {
  if (isOutage(earlier)) return undefined;
  const change = between.findLast((other) => mayAffect(other, call));
  return change ?? (earlier.failed && !call.failed ? between.findLast(isStep) : undefined);
}

/** Those of the calls from the cut on, in the state of the world that each met. */
function answersFromCut(calls: readonly RecordedCall[]): Answer[] {
  const latest = new Map<string, Answer & { position: number }>();
  return calls.flatMap((call, position) => {
    const previous = latest.get(keyOf(call));
    const before = calls.slice(Math.max(previous ? previous.position + 1 : 0, position - REACH), position);
    if (previous && canonicalJson(previous.call.result) === canonicalJson(call.result)) return [];
    const after = previous
      ? (causeOfDifference(previous.call, call, before) ?? previous.after)
      : before.findLast((other) => isWorkingChange(other) && sharesRecord(other, call));
    // A change that worked after another one would have worked without it too, as far as the trace shows.
    const answer = { call, after: previous || !call.changes || mayBlameState(call) ? after : undefined };
    latest.set(keyOf(call), { ...answer, position });
    return answer;
  });
}

/** A call that failed before the cut, for lack of a step that came only after it, still needs that step. */
function withEarlierRefusal(answer: Answer, calls: readonly RecordedCall[], cut: number): Answer[] {
  const { call, after } = answer;
  if (after || call.failed) return [answer];
  const last = calls.findLast((one) => one.at < call.at && one.tool === call.tool && keyOf(one) === keyOf(call));
  const step = last?.failed && last.at < cut ? stepMadeTooLate(last, calls) : undefined;
  return last && step && step.at >= cut && step.at < call.at ? [{ call: last }, { call, after: step }] : [answer];
}

/**
 * The turn's own calls count first. A mended agent may look up what the recorded one looked up earlier or later, so
 * those results are added. A later search is left out where there is an earlier one, since it may hold the answer.
 */
export function recordedAnswers(all: readonly RecordedCall[], { from, to }: Pick<Turn, 'from' | 'to'>): Answer[] {
  const calls = all.filter((call) => call.result && call.arguments);
  const searched = new Set(calls.filter((call) => call.at < to && isSearch(call)).map(({ tool }) => tool));
  const refused = new Set(calls.filter((call) => call.at < from && call.failed).map(keyOf));
  const answers = answersFromCut(
    calls.filter((call) => call.at >= from && !(call.at >= to && isSearch(call) && searched.has(call.tool))),
  ).flatMap((answer) => (refused.has(keyOf(answer.call)) ? withEarlierRefusal(answer, calls, from) : answer));
  const known = new Set(answers.filter(({ after }) => !after).map(({ call }) => keyOf(call)));
  for (const call of calls.filter(({ at }) => at < from).reverse()) {
    if (!known.has(keyOf(call))) answers.push({ call });
    known.add(keyOf(call));
  }
  return answers;
}

/**
 * Leaves no order of calls without an answer. A look-up that is known only after a change answers before it too. A
 * change that failed only for its place in the order gets a stand-in for the right place. `defined` are the
 * agent's tools: the step that an error asks for may be one that the trace never took.
 */
export function forEveryOrder(
  answers: readonly Answer[],
  calls: readonly RecordedCall[],
  defined: readonly string[],
): Answer[] {
  const tools = [...new Set([...answers.map(({ call }) => call.tool), ...defined])];
  function stepNeverMade(call: RecordedCall): Step | undefined {
    const steps = lacksEarlierStep(call) ? tools.map((tool) => ({ tool, minded: {} })) : [];
    return steps.filter(notDoneBefore(call, calls)).find(({ tool }) => errorNames(call, tool));
  }
  return [...groupBy(answers, ({ call }) => keyOf(call)).values()].flatMap((same) => {
    const [first, ...later] = same as [Answer, ...Answer[]];
    const { call } = first;
    if (same.every(({ after }) => after))
      return call.changes ? [...same, standInFor(call)] : [{ ...first, after: undefined }, ...later];
    if (!call.changes || same.some((one) => !one.call.failed)) return same;
    const step = stepMadeTooLate(call, calls) ?? stepNeverMade(call);
    return step ? [...same, standInFor(call, step)] : same;
  });
}

function priorCall({ tool, minded }: Step): PriorCall {
  const target = targetOf(minded);
  return Object.keys(target).length > 0 ? { tool, arguments: target } : tool;
}

/** A change that worked would also have worked for another amount. */
const amountsOf = (call: RecordedCall): string[] => (isWorkingChange(call) ? quantitiesIn(call.minded) : []);

/** Such a result would tell an agent that refunds 40 that it has refunded 400. */
function repeatsAmount({ call, after, extra }: Answer): boolean {
  const amounts = after || extra?.stand_in ? [] : amountsOf(call).map((field) => Number(call.minded[field]));
  if (amounts.length === 0) return false;
  const figures = fieldValues(call.result?.returns).flatMap(([, text]) => text.match(/\d+(?:\.\d+)?/g) ?? []);
  return figures.some((figure) => amounts.includes(Number(figure)));
}

function standInsForOtherAmounts(answers: readonly Answer[]): MockCall[] {
  const entries = answers.filter(repeatsAmount).map(({ call, extra }) => ({
    arguments: without(call.minded, amountsOf(call)),
    ...STAND_IN,
    ...extra,
  }));
  return [...groupBy(entries, (entry) => canonicalJson(entry.arguments)).values()].flatMap((same) => same.slice(0, 1));
}

function entryOf(answer: Answer): MockCall {
  const { call, after, extra } = answer;
  const loose = [...(repeatsAmount(answer) ? [] : amountsOf(call)), ...looseArguments(call.arguments ?? {})];
  return {
    arguments: call.arguments,
    ...(loose.length > 0 && { may_differ: loose }),
    ...(after && { after: priorCall(after) }),
    returns: undefined,
    ...call.result,
    ...extra,
  };
}

/** A tool that takes no arguments and has one result needs no list of calls. */
export function mocksOf(answers: readonly Answer[]): Record<string, ToolMock> {
  const mocks = [...groupBy(answers, ({ call }) => call.tool)].map(([tool, own]): [string, ToolMock] => {
    const [{ call, after, extra }] = own as [Answer];
    const isPlain = own.length === 1 && !after && !extra && Object.keys(call.arguments ?? {}).length === 0;
    return [tool, isPlain ? { ...call.result } : { calls: [...own.map(entryOf), ...standInsForOtherAmounts(own)] }];
  });
  return Object.fromEntries(mocks);
}
