import type { Case, ToolMock } from '../../lib/domain/case.ts';
import { gates } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { RunSummary } from '../../lib/domain/run.ts';
import { problemsOf } from '../../lib/formats/files/yaml.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { casesOfVersion } from '../../lib/store/curation/cases.ts';
import { type Assertion, parseAssertions } from '../assertions/parse.ts';
import { type CaseFile, type CaseProblem, describeProblems, loadCases } from '../cases/files.ts';
import { locate } from '../cases/finding.ts';
import { misspellingFindings } from '../cases/misspellings.ts';
import { type Policies, signOffFindings } from '../cases/policy.ts';
import { findManifest } from '../datasets/manifest.ts';
import { nameOf, resolveVersion } from '../datasets/versions.ts';
import { exactMocks } from './exact-mocks.ts';

export interface GateCase {
  readonly case: Case;
  readonly hash: string;
  readonly assertions: readonly Assertion[];
  /** As the agent gets them. */
  readonly mocks: Record<string, ToolMock>;
  /** Its path or, in a stored version, its id. */
  readonly file: string;
}

/** The cases of one dataset version, ready to run. */
export interface Suite {
  readonly version: Pick<RunSummary, 'dataset' | 'dataset_version' | 'dataset_hash' | 'amended' | 'gating'>;
  readonly cases: readonly GateCase[];
}

/** A case that asks nothing or asserts nothing would pass without testing the agent, so it is refused. */
function prepare(files: readonly CaseFile[], source: string): GateCase[] {
  if (files.length === 0) throw new UsageError(`${source} holds no cases, and an empty set proves nothing.`);
  const problems: CaseProblem[] = [];
  const cases = files.flatMap(({ file, case: content, hash, text, lineOf }) => {
    if (content.input.messages.every((message) => !message.content?.length)) {
      problems.push({ file, line: lineOf(['input', 'messages']), cause: 'no message has any `content`' });
    }
    const assertions = parseAssertions(content);
    if (Array.isArray(assertions) && assertions.length > 0) {
      return { case: content, hash, assertions, mocks: exactMocks(content, text), file };
    }
    const found = Array.isArray(assertions)
      ? [{ line: lineOf(['assertions']), cause: 'the case asserts nothing, so it could never fail' }]
      : problemsOf({ value: content, problems: [], lineOf }, assertions);
    problems.push(...found.map((problem) => ({ file, ...problem })));
    return [];
  });
  if (problems.length > 0) throw new UsageError(describeProblems(problems));
  return cases;
}

/** A freeze makes these checks, and a folder has not been through one. A misspelt `must_not` would check nothing. */
function refuseUnapproved(files: readonly CaseFile[], policies: Policies): void {
  const problems = files.flatMap((file) =>
    [...signOffFindings(file.case, policies), ...misspellingFindings(file.case)].map((found) => locate(file, found)),
  );
  if (problems.length > 0) throw new UsageError(describeProblems(problems));
}

/** A folder that still matches its manifest runs under the frozen version's name. */
export async function suiteOfFolder(path: string, policies: Policies): Promise<Suite> {
  const { cases: files, hash } = await loadCases(path);
  const cases = prepare(files, path);
  refuseUnapproved(files, policies);
  const manifest = await findManifest(path, hash);
  return {
    cases,
    version: {
      dataset: manifest?.dataset ?? '',
      dataset_version: manifest ? nameOf(manifest) : hash,
      dataset_hash: hash,
      amended: false,
      gating: !manifest || gates(manifest.job),
    },
  };
}

export async function suiteOfVersion(database: Database, reference: string): Promise<Suite> {
  const frozen = await resolveVersion(database, reference);
  const { dataset, version, hash, job, erased } = frozen;
  const files = (await casesOfVersion(database, dataset, version)).map(({ case: content, hash, file_text }) => ({
    file: content.id,
    case: content,
    hash,
    text: file_text,
    lineOf: () => 1,
  }));
  return {
    cases: prepare(files, nameOf(frozen)),
    version: {
      dataset,
      dataset_version: nameOf(frozen),
      dataset_hash: hash,
      amended: erased.length > 0,
      gating: gates(job),
    },
  };
}
