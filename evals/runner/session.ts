import type { RunConfig } from '../../lib/config/evals.ts';
import { calledTools } from '../../lib/domain/conversation.ts';
import { OutageError, UsageError } from '../../lib/domain/errors.ts';
import { type CaseVerdict, NO_JUDGE, type TrialResult } from '../../lib/domain/run.ts';
import { CallError, unfilteredAccount } from '../../lib/http/post.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';
import type { CheckContext } from '../assertions/kind.ts';
import { judgeKey } from './credentials.ts';
import { decide, isInForce } from './gate.ts';
import type { Judge } from './judge.ts';
import { createModules } from './modules/thread.ts';
import { createRedactor, type Redacted } from './redact.ts';
import { type ScenarioOptions, scenarioOf, toolsOf } from './scenario.ts';
import type { GateCase } from './suite.ts';
import { testHash } from './suite.ts';
import type { Target } from './targets/target.ts';
import { openTarget, type TargetSpec } from './targets/target.ts';
import { runTrial } from './trial.ts';

export interface SessionOptions extends ScenarioOptions {
  readonly target: TargetSpec;
  readonly judge?: { readonly baseUrl: string; readonly model: string } | undefined;
  readonly settings: RunConfig;
  /** Every trial must pass, whatever rates and known failures say. */
  readonly prove?: boolean | undefined;
}

/** A target and a judge, open for trials. All that comes out of it has passed the privacy filter. */
export interface Session {
  readonly targetDescription: string;
  readonly judgeVersion: string;
  trial(gateCase: GateCase, number: number): Promise<Redacted<TrialResult>>;
  verdict(gateCase: GateCase, trials: readonly TrialResult[]): Redacted<CaseVerdict>;
  close(): Promise<void>;
}

async function openJudge({ judge, target, settings }: SessionOptions): Promise<Judge | undefined> {
  if (!judge) return undefined;
  const { createJudge } = await import('./judge.ts');
  return createJudge({
    ...judge,
    apiKey: judgeKey(judge.baseUrl, 'baseUrl' in target ? target.baseUrl : undefined),
    parameters: settings.judge_parameters,
    timeoutMs: settings.timeout_seconds * 1000,
    retries: settings.retries,
  });
}

/** Looks beyond the mocks: in a case that only forbids a tool, an unmocked agent would really call it. */
function involvesTools(one: GateCase): boolean {
  return (
    toolsOf(one).length > 0 ||
    one.assertions.some((assertion) => assertion.tools) ||
    calledTools(one.case.input.messages).length > 0
  );
}

async function refuseRealTools(target: Target, cases: readonly GateCase[]): Promise<void> {
  const risky = cases.find(involvesTools);
  if (!risky || (await target.isMocked())) return;
  throw new UsageError(
    `Case ${risky.case.id} involves tools, and the target does not say that it uses Goldpan's mocks, so its tools ` +
      'would really run. No case was sent. See "Mocks" in docs/targets.md.',
  );
}

export async function openSession(
  cases: readonly GateCase[],
  options: SessionOptions,
  filter: PrivacyFilter,
): Promise<Session> {
  const { settings, prove } = options;
  const redactor = createRedactor(filter);
  const judge = await openJudge(options);
  const modules = createModules();
  let target: Target;
  try {
    target = await openTarget(options.target, settings, modules);
    await refuseRealTools(target, cases);
  } catch (error) {
    await modules.close();
    throw error instanceof CallError ? new OutageError(redactor.text(unfilteredAccount(error))) : error;
  }

  async function trial(gateCase: GateCase, number: number): Promise<Redacted<TrialResult>> {
    const scenario = scenarioOf(gateCase, options);
    const checkContext: CheckContext = {
      case: gateCase.case,
      judge(rubric, observed) {
        if (!judge) throw new Error('no judge is set: give --judge-url and --judge-model');
        return judge.ask({ rubric, expected: gateCase.case.expected, scenario, observed });
      },
      callFunction: async (path, name, input) =>
        (await modules.open(path)).call(name, input, settings.timeout_seconds * 1000),
    };
    const setup = { target, limits: settings, scenario, assertions: gateCase.assertions, checkContext };
    return redactor.trial(gateCase.case, await runTrial(setup, number));
  }

  function verdict(gateCase: GateCase, trials: readonly TrialResult[]): Redacted<CaseVerdict> {
    const { case: testCase, hash, assertions } = gateCase;
    const rates = assertions.flatMap(({ name, judged }) =>
      judged ? [[name, prove ? 1 : (judged.passRate ?? settings.judge_pass_rate)] as const] : [],
    );
    const decision = decide(trials, new Map(rates));
    const listed = prove ? undefined : settings.known_failures.find((known) => known.case === testCase.id);
    const { value, identities } = redactor.about(testCase, [testCase.origin.reason ?? '', listed?.reason ?? '']);
    const [reason = '', excuse] = value.notes;
    return {
      identities,
      value: {
        case_id: testCase.id,
        case_hash: hash,
        test_hash: testHash(gateCase),
        failure_mode: testCase.failure_mode ?? '',
        severity: testCase.severity ?? '',
        reason: reason.trim(),
        input: value.input,
        ...decision,
        judged: rates.length > 0,
        known_failure: listed ? `until ${listed.expires}: ${excuse}` : '',
        excused: decision.status === 'failed' && listed !== undefined && isInForce(listed, new Date()),
      },
    };
  }

  return {
    targetDescription: redactor.text(target.description),
    judgeVersion: judge?.version ?? NO_JUDGE,
    trial,
    verdict,
    async close() {
      await Promise.all([target.close(), modules.close()]);
    },
  };
}
