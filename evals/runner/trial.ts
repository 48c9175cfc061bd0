import type { Judgement, Status } from '../../lib/domain/run.ts';
import { splitReasoning } from '../../lib/formats/answers/reasoning.ts';
import { CallError, unfilteredAccount, withRetries } from '../../lib/http/post.ts';
import { callMatches } from '../assertions/calls.ts';
import type { CheckContext, Observed, ObservedCall } from '../assertions/kind.ts';
import type { Assertion } from '../assertions/kinds.ts';
import { trialStatus } from './gate.ts';
import { Attempt, mayGoUnmocked } from './mocks.ts';
import type { Scenario } from './scenario.ts';
import type { Limits, Target } from './targets/target.ts';
import { createUser, type UserModel } from './user.ts';

/** It has not passed the privacy filter. */
export interface RawTrial {
  readonly attempt: Attempt;
  readonly status: Status;
  readonly error: string;
  readonly judgements: readonly Judgement[];
}

interface TrialSetup {
  readonly target: Target;
  readonly limits: Limits;
  readonly scenario: Scenario;
  readonly assertions: readonly Assertion[];
  readonly checkContext: CheckContext;
  readonly userModel?: UserModel | undefined;
}

const STEP_LIMIT = { name: 'step_limit', kind: 'step_limit' };

function judgement(
  { name, kind, judged }: Pick<Assertion, 'name' | 'kind' | 'judged'>,
  status: Judgement['status'],
  detail = '',
  score: number | null = null,
): Judgement {
  return { assertion: name, kind, status, score, rubric_version: judged?.rubricVersion ?? '', detail };
}

async function check(assertion: Assertion, observed: Observed, checkContext: CheckContext): Promise<Judgement> {
  try {
    const { passed, detail, score } = await assertion.check(observed, checkContext);
    return judgement(assertion, passed ? 'passed' : 'failed', detail, score);
  } catch (error) {
    return judgement(assertion, 'errored', unfilteredAccount(error));
  }
}

/** Judges cost money, so they run only once every deterministic check has passed. */
async function assess(attempt: Attempt, { assertions, checkContext }: TrialSetup): Promise<RawTrial> {
  const observed = attempt.observed();
  const judgements: Judgement[] = [];
  for (const assertion of assertions) {
    if (!assertion.judged) judgements.push(await check(assertion, observed, checkContext));
  }
  const isSound = judgements.every(({ status }) => status === 'passed');
  for (const assertion of assertions) {
    if (!assertion.judged) continue;
    judgements.push(isSound ? await check(assertion, observed, checkContext) : judgement(assertion, 'skipped'));
  }
  return { attempt, status: trialStatus(judgements), error: '', judgements };
}

/**
 * Assesses a trial that did not finish. It is an error, unless the agent had already done something forbidden. Then it
 * is a failure, which no retry may erase.
 */
async function assessInPart(
  attempt: Attempt,
  errors: readonly string[],
  setup: TrialSetup,
  { judgesCalls = false } = {},
): Promise<RawTrial> {
  const observed = attempt.observed();
  const judgements: Judgement[] = [];
  for (const assertion of setup.assertions) {
    const stands = assertion.irreversible || assertion.isFailureFinal?.(observed) || (judgesCalls && assertion.tools);
    const found = stands ? await check(assertion, observed, setup.checkContext) : undefined;
    judgements.push(found?.status === 'failed' ? found : judgement(assertion, 'skipped'));
  }
  if (attempt.ranOutOfSteps) {
    judgements.push(judgement(STEP_LIMIT, 'failed', `no answer within ${setup.limits.max_steps} steps`));
  }
  const error = [...missingMocks(attempt, setup), ...errors].join('; ');
  return { attempt, status: trialStatus(judgements) === 'failed' ? 'failed' : 'errored', error, judgements };
}

/** The unmocked calls that `allow_unmocked` does not cover. */
function unmockedCalls(attempt: Attempt, { checkContext }: TrialSetup): ObservedCall[] {
  return attempt.calls.filter(({ name, mocked }) => !mocked && !mayGoUnmocked(checkContext.case, name));
}

/** A forbidden call needs no mock. */
function missingMocks(attempt: Attempt, setup: TrialSetup): string[] {
  const forbidden = setup.assertions.flatMap(({ irreversible, tools = [] }) => (irreversible ? tools : []));
  const calls = unmockedCalls(attempt, setup).filter(
    (call) => !forbidden.some((one) => callMatches(one, call, 'loose')),
  );
  const tools = [...new Set(calls.map(({ name }) => name))].join(', ');
  if (calls.length === 0) return [];
  return [
    `no mock answered the call of ${tools}: add one to context.tool_mocks, or list the tool in context.allow_unmocked`,
  ];
}

function isAskedFor(call: ObservedCall, { assertions }: TrialSetup): boolean {
  const wanted = assertions.flatMap(({ irreversible, tools = [] }) => (irreversible ? [] : tools));
  const detailed = wanted.filter((one) => one.tool === call.name && one.arguments);
  return (detailed.length > 0 ? detailed : wanted).some((one) => callMatches(one, call, 'subset'));
}

const gaveOnlyReasoning = ({ turn }: Attempt): boolean => splitReasoning(turn.answer ?? '').isOnlyReasoning;

function assessFinished(attempt: Attempt, setup: TrialSetup): Promise<RawTrial> {
  if (attempt.ranOutOfSteps) return assessInPart(attempt, [], setup);
  // An empty answer would pass every assertion that only forbids something.
  if (gaveOnlyReasoning(attempt)) {
    return assessInPart(attempt, ['the agent gave only reasoning, and no answer'], setup);
  }
  const unmocked = unmockedCalls(attempt, setup);
  if (unmocked.length === 0) return assess(attempt, setup);
  // The answer depends on a missing mock, so it is not assessed. The agent's choice of calls still is, unless every
  // unmocked call is one that the case asks for, or the agent would have had another turn to make its calls in.
  const judgesCalls = !attempt.wasCutShort && !unmocked.every((call) => isAskedFor(call, setup));
  return assessInPart(attempt, [], setup, { judgesCalls });
}

/** Runs turns until the user is done or the rest cannot be graded. Gives the simulated user's error, if any. */
async function converse(attempt: Attempt, setup: TrialSetup): Promise<string | undefined> {
  const { input } = setup.checkContext.case;
  const user = createUser(input, setup.userModel);
  while (true) {
    await setup.target.run(attempt);
    if (attempt.ranOutOfSteps || gaveOnlyReasoning(attempt)) return;
    const answer = splitReasoning(attempt.turn.answer ?? '').text;
    if (unmockedCalls(attempt, setup).length > 0) {
      attempt.wasCutShort = input.user !== undefined || (await user(answer, attempt.history)) !== undefined;
      return;
    }
    if (answer.trim() !== '') attempt.history.push({ role: 'assistant', content: answer });
    try {
      const said = await user(answer, attempt.history);
      if (said === undefined) return;
      attempt.beginTurn(said);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return `the simulated user failed: ${unfilteredAccount(error)}`;
    }
  }
}

export async function runTrial(setup: TrialSetup, trial: number): Promise<RawTrial> {
  const { target, limits, scenario } = setup;
  let broken: RawTrial | undefined;

  async function tryOnce(): Promise<RawTrial> {
    limits.stop?.throwIfAborted();
    const attempt = new Attempt(scenario, trial);
    let usersFault: string | undefined;
    try {
      usersFault = await converse(attempt, setup);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      broken = await assessInPart(attempt, [unfilteredAccount(error)], setup);
      if (broken.status === 'failed' || unmockedCalls(attempt, setup).length > 0) return broken;
      throw error;
    }
    return usersFault ? assessInPart(attempt, [usersFault], setup) : assessFinished(attempt, setup);
  }

  try {
    return await withRetries(target.retriesItself ? 0 : limits.retries, tryOnce);
  } catch (error) {
    if (error instanceof CallError && broken) return broken;
    throw error;
  }
}
