import { hash } from 'node:crypto';
import { posix, resolve } from 'node:path';
import { type Case, contentHash, type ToolMock } from '../../lib/domain/case.ts';
import { gates } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import { exactJson } from '../../lib/domain/long-integers.ts';
import type { RunSummary } from '../../lib/domain/run.ts';
import { problemsOf } from '../../lib/formats/files/yaml.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type CaseRevision, casesOfVersion, findCases } from '../../lib/store/curation/cases.ts';
import { type Assertion, parseAssertions } from '../assertions/kinds.ts';
import { type CaseFile, type CaseProblem, describeProblems, loadCases } from '../cases/files.ts';
import { locate, misspellingFindings } from '../cases/findings.ts';
import { type Policies, signOffFindings } from '../cases/policy.ts';
import { findManifest } from '../datasets/manifest.ts';
import { nameOf, resolveVersion } from '../datasets/versions.ts';
import { exactMocks } from './mocks.ts';
import { toolsOf } from './tools.ts';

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

function asCaseFile({ case: content, hash, file_text }: CaseRevision): CaseFile {
  return { file: content.id, case: content, hash, text: file_text, lineOf: () => 1 };
}

/** The latest revisions of these cases, drafts included. Like a folder, the set goes by its hash. */
export async function suiteOfStoredCases(database: Database, ids: readonly string[]): Promise<Suite> {
  const active = [...(await findCases(database, ids)).values()].filter(({ status }) => status !== 'retired');
  const missing = ids.filter((id) => !active.some((one) => one.case.id === id));
  if (missing.length > 0) throw new UsageError(`The store has no active case ${missing.join(', ')}.`);
  const hash = contentHash(active.map((one) => ({ id: one.case.id, hash: one.hash })));
  return {
    cases: prepare(active.map(asCaseFile), 'The selection'),
    version: { dataset: '', dataset_version: hash, dataset_hash: hash, amended: false, gating: true },
  };
}

export async function suiteOfVersion(database: Database, reference: string): Promise<Suite> {
  const frozen = await resolveVersion(database, reference);
  const { dataset, version, hash, job, erased } = frozen;
  const files = (await casesOfVersion(database, dataset, version)).map(asCaseFile);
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

/** A case must meet every list that is given, by any one of its entries. */
export interface Selection {
  readonly ids?: readonly string[] | undefined;
  readonly tiers?: readonly string[] | undefined;
  readonly tags?: readonly string[] | undefined;
  /** Files, folders, tools, indexes or prompt versions. */
  readonly changed?: readonly string[] | undefined;
}

function overlaps(a: string, b: string): boolean {
  const [first, second] = [posix.join(a, '/'), posix.join(b, '/')];
  return first.startsWith(second) || second.startsWith(first);
}

function dependsOn(gateCase: GateCase, changed: string): boolean {
  const { dependencies, context } = gateCase.case;
  return (
    dependencies.some((dependency) => overlaps(dependency, changed)) ||
    resolve(gateCase.file) === resolve(changed) ||
    context.system_prompt_version === changed ||
    toolsOf(gateCase).some((tool) => tool.function.name === changed)
  );
}

export function selectCases(cases: readonly GateCase[], { ids, tiers, tags, changed }: Selection): GateCase[] {
  const unknown = ids?.filter((id) => !cases.some((one) => one.case.id === id)) ?? [];
  if (unknown.length > 0) throw new UsageError(`There is no case ${unknown.join(', ')} in this set.`);
  const selected = cases.filter(
    (one) =>
      (ids?.includes(one.case.id) ?? true) &&
      (tiers?.includes(one.case.tier) ?? true) &&
      (tags?.some((tag) => one.case.tags.includes(tag)) ?? true) &&
      (changed?.some((name) => dependsOn(one, name)) ?? true),
  );
  if (selected.length === 0) throw new UsageError('The selection leaves no case, and an empty set proves nothing.');
  return selected;
}

/**
 * The hash of what a case tests: what the agent is given, and what is checked. Labels and prose do not count, except
 * that a judge and a user's function read `expected`. Stored runs hold this hash, so a new field must not change it
 * while unset.
 */
export function testHash({ case: content, assertions: parsed, mocks }: GateCase, userVersion = ''): string {
  const { input, context, expected, assertions } = content;
  const readsExpected = parsed.some(({ judged, kind }) => judged || kind === 'function' || kind === 'command');
  const tested = {
    messages: input.messages,
    follow_ups: input.follow_ups,
    // Another model plays another user.
    user: input.user && [input.user, userVersion],
    system_prompt: context.system_prompt,
    retrieved_chunks: context.retrieved_chunks,
    tools: context.tools,
    // Canonical JSON writes a long integer like a string of its digits. The exact JSON's length tells the two apart.
    mocks: [mocks, exactJson(mocks).length],
    allow_unmocked: context.allow_unmocked,
    expected: readsExpected ? expected : { must_mention: expected.must_mention, must_not: expected.must_not },
    assertions: assertions.map(({ name: _name, description: _description, ...check }) => canonicalJson(check)).sort(),
  };
  return hash('sha256', canonicalJson(tested));
}
