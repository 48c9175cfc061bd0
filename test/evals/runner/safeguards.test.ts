// Ways in which a gate could come out green without having checked anything.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { behaviourHash } from '../../../evals/cases/policy.ts';
import { openGate } from '../../../evals/runner/api.ts';
import { markdownReport } from '../../../evals/runner/reports/markdown.ts';
import { packagePath } from '../../../lib/domain/package.ts';
import { caseText, OFFLINE } from '../../support/cases.ts';
import { project, scratchFolder } from '../../support/cli.ts';
import { aCase, runCase, SAYS_OK, says, serve, writeCases } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const ok = { agent: () => 'ok' };

test("a change of policy runs only with its owner's sign-off on what it expects now", async () => {
  const config = join(scratchFolder(), 'goldpan.yaml');
  writeFileSync(config, stringify({ curation: { policies: { refunds: { version: '1', owner: 'finance' } } } }));
  const run = (origin) =>
    runCase(aCase('a', [SAYS_OK], { origin: { policy_change: true, ...origin } }), ok, { config });
  const signed = { signed_off_by: 'finance', signed_off_hash: behaviourHash({ expected: {}, assertions: [SAYS_OK] }) };
  await expect(run({})).rejects.toThrow(/a\.yaml:3: .*needs the sign-off of finance/);
  await expect(run({ ...signed, signed_off_by: 'author' })).rejects.toThrow("not the policy's owner");
  await expect(run({ ...signed, signed_off_hash: 'v1-0' })).rejects.toThrow('changed after the sign-off');
  expect((await run(signed)).status).toBe('passed');
});

test('a misspelt must_not is refused', async () => {
  await expect(runCase(aCase('a', [SAYS_OK], { expected: { must_nto: ['ok'] } }), ok)).rejects.toThrow('must_not?');
});

test('reasoning without an answer is an error, and a part that holds reasoning is no answer', async () => {
  const silent = aCase('a', [{ kind: 'contains_none', values: ['sent'] }]);
  expect((await runCase(silent, { agent: () => '<think>Let me see' })).trials[0].error).toContain('only reasoning');
  const model = await serve(() =>
    says([
      { type: 'reasoning', text: 'ok?' },
      { type: 'text', text: 'No.' },
    ]),
  );
  expect((await runCase(aCase('a'), model.endpoint)).status).toBe('failed');
});

test('a case whose own file changed is selected', async () => {
  const cases = writeCases([aCase('a'), aCase('b')]);
  const gate = await openGate({ cases, target: ok, select: { changed: [join(cases, 'b.yaml')] } });
  expect(gate.cases.map(({ id }) => id)).toEqual(['b']);
});

test('a run that was killed is not reported as passed', () => {
  const run = {
    run_id: 'r',
    dataset_version: 'd',
    gating: true,
    failed: 0,
    errored: 0,
    finished_at: null,
    results: [],
  };
  expect(markdownReport(run)).toContain('could not decide');
});

test.for([
  ['SECRET_KEY_BASE', 'plumtree'],
  ['SHOP_API_KEY_2', 'plumtree'],
  ['DB_PASS', 'plumtree'],
  ['DATABASE_URL', 'postgres://shop:plumtree@db/shop'],
])('the secret in %s stays out of a report', async ([name, value]) => {
  vi.stubEnv(name, value);
  const { trials } = await runCase(aCase('a'), { agent: () => 'I tried plumtree twice.' });
  expect(trials[0].trajectory[0].text).not.toContain('plumtree');
});

test('a rolling set switches off neither --prove nor a core set of the same cases', async () => {
  const { run, write } = project(OFFLINE);
  const mocks = 'context: { tool_mocks: { find: { returns: 9007199254740993 } } }\n';
  write('cases/a.yaml', caseText('a', { assertions: [{ kind: 'contains_none', values: ['bigint'] }] }) + mocks);
  write(
    'agent.mjs',
    `export const usesGoldpanMocks = true; export default async (_, t) => typeof (await t.callTool('find'))`,
  );
  const gate = (...args) => run(['run', ...args, '--module', 'agent.mjs', '--system-version', 'v', '--json']);
  await run(['dataset', 'freeze', 'all', '--job', 'rolling']);
  await run(['dataset', 'freeze', 'core']);
  // It fails only if the frozen version too gives the long integer as a number.
  expect(await gate('all@1', '--prove', 'a')).toMatchObject({ status: 1, json: { failed: 1 } });
  expect(await gate('--cases', 'cases')).toMatchObject({ status: 1, json: { dataset_version: 'core@1' } });
});

test('the example workflow stops at an unfinished case, an edit since the freeze, and a leak', async () => {
  const { steps } = parse(readFileSync(packagePath('examples/github-actions/goldpan.yml'), 'utf8')).jobs.gate;
  const commands = steps.flatMap(({ run = '' }) => /^npx --no goldpan (.*)/s.exec(run)?.[1] ?? []);
  const checks = commands.slice(
    0,
    commands.findIndex((line) => line.startsWith('run ')),
  );
  const { run, write, path } = project(OFFLINE);
  const statuses = async () =>
    (await Promise.all(checks.map((line) => run(line.split(' '))))).map(({ status }) => status);
  cpSync(packagePath('examples/support-agent/cases'), path('evals/cases'), { recursive: true });
  write('prompts/system.md', 'Be brief.');
  await run(['dataset', 'freeze', 'core', '--cases', 'evals/cases', '--data', 'elsewhere']);
  // Without the embedding model, the last check can only say that rewordings went unchecked.
  expect(await statuses()).toEqual([0, 0, 3]);
  const question = 'Could the courier leave my heavy parcel with the neighbours across the road tomorrow?';
  write('evals/cases/new.yaml', caseText('new', { origin: { policy_change: true } }, question));
  write('prompts/system.md', `For example: ${question}`);
  expect(await statuses()).toEqual([1, 1, 1]);
});
