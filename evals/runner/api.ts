// What the package exports: the gate, for a test framework to drive.
import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import type { z } from 'zod';
import { runConfig } from '../../lib/config/evals.ts';
import { loadConfig } from '../../lib/config/load.ts';
import type { Case } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { CaseResult } from '../../lib/domain/run.ts';
import { createPrivacyFilter } from '../../lib/privacy/filter.ts';
import { explainCase, labelOf, trialTally } from './reports/explain.ts';
import { openSession, type SessionOptions } from './session.ts';
import { type Selection, selectCases, suiteOfFolder } from './suite.ts';

export type { Case } from '../../lib/domain/case.ts';
export type { CaseResult, Run, TrialResult } from '../../lib/domain/run.ts';
export type { Finding, Observed } from '../assertions/kind.ts';
export type { Agent, AgentReply, AgentRequest, AgentTools } from './targets/agent.ts';
export type { TargetSpec } from './targets/target.ts';

export interface GateOptions extends Omit<SessionOptions, 'settings'> {
  /** A folder of case files. */
  readonly cases: string;
  readonly select?: Selection;
  /** By default `goldpan.yaml`, if there is one. */
  readonly config?: string;
  /** These replace the config file's `run` settings. */
  readonly settings?: z.input<typeof runConfig>;
}

export interface Gate {
  readonly cases: readonly Case[];
  /** Runs every trial of one case. */
  run(caseId: string): Promise<CaseResult>;
  /** The same, and throws `GateError` if the case would stop `goldpan run`. */
  check(caseId: string): Promise<CaseResult>;
  close(): Promise<void>;
}

/** `result.status` tells a failure from an error. */
export class GateError extends Error {
  override readonly name = 'GateError';
  readonly result: CaseResult;

  constructor(result: CaseResult) {
    super(`${result.case_id} ${labelOf(result)} (${trialTally(result)})\n${explainCase(result)}`);
    this.result = result;
  }
}

/** It opens no store and keeps no results, so test files may run side by side. */
export async function openGate(options: GateOptions): Promise<Gate> {
  const config = await loadConfig(options.config);
  const suite = await suiteOfFolder(options.cases, config.curation.policies);
  const settings = runConfig.parse({ ...config.run, ...options.settings });
  const cases = selectCases(suite.cases, options.select ?? {});
  const session = await openSession(
    cases,
    { ...options, settings },
    createPrivacyFilter(config.privacy, randomBytes(32)),
  );

  async function run(caseId: string): Promise<CaseResult> {
    const gateCase = cases.find((one) => one.case.id === caseId);
    if (!gateCase) throw new UsageError(`There is no case ${caseId} in this set.`);
    const numbers = Array.from({ length: settings.trials }, (_, i) => i + 1);
    const runOne = async (number: number) => (await session.trial(gateCase, number)).value;
    const trials = await pMap(numbers, runOne, { concurrency: settings.concurrency });
    return { ...session.verdict(gateCase, trials).value, trials };
  }

  return {
    cases: cases.map((one) => one.case),
    run,
    async check(caseId) {
      const result = await run(caseId);
      const fails = result.status === 'failed' && !result.excused && (suite.version.gating || options.prove);
      if (fails || result.status === 'errored') throw new GateError(result);
      return result;
    },
    close: session.close,
  };
}
