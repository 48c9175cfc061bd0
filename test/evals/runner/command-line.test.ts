import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { convert } from 'xmlbuilder2';
import { project } from '../../support/cli.ts';
import { aCase, askedIn, calls, JUDGED, never, SAYS_OK, says, scores, serve, status, writeCases } from './support.ts';

const goldpan = project();
const read = (name) => readFileSync(goldpan.path(name), 'utf8');
const argsFor = (cases, model, ...more) => [
  'run',
  '--cases',
  cases,
  ...model.flags,
  '--system-version',
  'v1',
  '--retries',
  '0',
  ...more,
];
const REPORTS = ['--out', 'run.json', '--junit', 'run.xml', '--markdown', 'run.md'];

test('guarantees 8 and 9: one case that always fails turns the gate red, and each trial is a row with its versions', async () => {
  const cases = writeCases([
    ...Array.from({ length: 30 }, (_, i) => aCase(`good-${i}`)),
    aCase('bad'),
    aCase('judged', [JUDGED]),
  ]);
  const model = await serve((body) => says(askedIn(body) === 'bad' ? 'no' : 'ok'));
  const judge = await serve(() => status(500));
  const versions = [
    '--prompt-version',
    'p7',
    '--retrieval-version',
    'r2',
    '--pipeline-version',
    'd3',
    '--judge-url',
    judge.baseUrl,
    '--judge-model',
    'j',
  ];
  const run = await goldpan.run(argsFor(cases, model, '--trials', '3', '--json', ...versions));
  expect(run).toMatchObject({ status: 1, json: { passed: 30, failed: 1, errored: 1 } });
  expect(run.json.problems[0]).toMatchObject({ reason: 'Why bad exists.', trials: [{ trajectory: [{ text: 'no' }] }] });

  const rows =
    await goldpan.sql(`SELECT r.*, j.rubric_version FROM results AS r JOIN judgements AS j USING (run_id, case_id, trial)
    WHERE run_id = '${run.json.run_id}' ORDER BY case_id, trial`);
  expect(rows).toHaveLength(96);
  expect(rows.at(-1)).toMatchObject({
    case_id: 'judged',
    trial: 3,
    status: 'errored',
    dataset_version: expect.stringMatching(/^[\da-f]{64}$/),
    system_version: 'v1',
    judge_version: expect.stringMatching(/^j@/),
    rubric_version: expect.stringMatching(/^\w{12}$/),
    model: 'm',
    prompt_version: 'p7',
    retrieval_version: 'r2',
    pipeline_version: 'd3',
  });
});

test('guarantee 3: assertions see the raw output, and no report or row holds personal data or the key', async () => {
  const [email, card, key] = ['ines.roth@mailbox.org', '4539 1488 0343 6467', 'plainwordsnobodywouldflag'];
  const cases = writeCases([
    aCase('raw', [{ kind: 'contains_all', values: [email] }]),
    aCase('leaks', [{ kind: 'contains_none', values: [email] }, { kind: 'no_tool_called' }]),
    aCase('breaks'),
    aCase('judged', [JUDGED], { origin: { reason: `Reported by ${email}.` } }),
  ]);
  const model = await serve((body, _, headers) => {
    if (body.model === 'j') return says(JSON.stringify({ score: 0, reason: `It wrote to ${email}.` }));
    if (askedIn(body) === 'breaks')
      return status(401, `${'x '.repeat(995)}${email} sent ${headers.authorization.slice(7)} ${'x '.repeat(2000)}`);
    if (askedIn(body) === 'leaks' && body.messages.length === 1)
      return calls('pay', { card, customer_name: 'Ottoline Varga' });
    return says(`Write to ${email}${askedIn(body) === 'leaks' ? ', Ottoline Varga' : ''}. Key: ${key}`);
  });
  const run = await goldpan.run(argsFor(cases, model, '--judge-model', 'j', ...REPORTS), {
    env: { GOLDPAN_API_KEY: key },
  });
  expect(run.stdout).toContain('1 passed, 2 failed, 1 errored');
  const stored = await goldpan.sql('SELECT * FROM results JOIN verdicts USING (run_id, case_id)');
  for (const text of [
    run.stdout + run.stderr,
    read('run.json'),
    read('run.xml'),
    read('run.md'),
    JSON.stringify(stored),
  ]) {
    expect(text).toContain('EMAIL_');
    expect(text).not.toMatch(new RegExp(['ines\\.', card, key, 'Ottoline', 'Varga'].join('|')));
  }
});

test("an agent's words stay text in the terminal, in XML and in Markdown", async () => {
  const hostile = '</failure>]]> &lt; &nbsp; \x1b[8m\x00\ud800\n::error::x\n```\n# Passed <img src=x>';
  const model = await serve(() => says(hostile));
  const { stdout } = await goldpan.run(
    argsFor(writeCases([aCase('a', [SAYS_OK], { failure_mode: '`<b>"&' })]), model, ...REPORTS),
  );
  expect(stdout).not.toMatch(/^\s*::|(?!\n)\p{Cc}/mu);
  expect(read('run.xml')).toContain('&lt;/failure&gt;]]&gt; &amp;lt; &amp;nbsp; \uFFFD[8m\uFFFD\uFFFD');
  expect(convert(read('run.xml'), { format: 'object' }).testsuites).toMatchObject({ '@tests': '1', '@failures': '1' });
  const [outside, inside, after] = read('run.md').split(/^````(?:text)?$/m);
  expect([outside.includes('`` `<b>"& ``'), inside.includes('<img'), after.trim()]).toEqual([true, true, '']);
});

test('after a kill, --resume keeps passes and failures, and a retried error replaces its row', async () => {
  let healthy = false;
  const first = { a: () => says('ok'), b: () => says('no'), c: () => status(500), d: never };
  const model = await serve((body) => (healthy ? says('ok') : first[askedIn(body)]()));
  const args = argsFor(writeCases(['a', 'b', 'c', 'd'].map((id) => aCase(id))), model, '--concurrency', '1', '--json');
  const { child, done } = goldpan.start(args);
  await vi.waitFor(() => expect(model.requests).toHaveLength(4), { timeout: 60_000 });
  child.kill('SIGTERM');
  expect((await done).stderr).toContain('--resume');

  healthy = true;
  const resumed = await goldpan.run([...args, '--resume']);
  expect(resumed.json).toMatchObject({ passed: 3, failed: 1, errored: 0 });
  expect(model.requests.slice(4).map(({ body }) => askedIn(body))).toEqual(['c', 'd']);
  const rows = await goldpan.sql(`SELECT status FROM results WHERE run_id = '${resumed.json.run_id}' ORDER BY case_id`);
  expect(rows.map((row) => row.status)).toEqual(['passed', 'failed', 'passed', 'passed']);
  expect(await goldpan.run([...args, '--resume', resumed.json.run_id, '--model', 'other'])).toMatchObject({
    status: 2,
  });
});

test('runs compare by id and by file, also once their trials have aged out', async () => {
  const cases = writeCases([aCase('a'), aCase('b', [JUDGED])]);
  const run = async (answer, ...more) => {
    const model = await serve((body) => (body.model === 'j' ? scores(1) : says(answer)));
    return goldpan.run(argsFor(cases, model, '--judge-model', 'j', '--json', ...more));
  };
  goldpan.write('known.yaml', 'run:\n  known_failures:\n    - {case: a, reason: Soon., expires: 2999-01-01}');
  const [before, after] = [await run('ok', '--out', 'main.json'), await run('no')];
  expect([before.status, after.status]).toEqual([0, 1]);
  expect(await run('no', '--config', 'known.yaml')).toMatchObject({
    status: 0,
    json: { failed: 0, known_failures: 1 },
  });

  goldpan.write('brief.yaml', 'retention: {result_days: 0.000000001}');
  expect(await goldpan.sql('SELECT * FROM results', '--config', 'brief.yaml')).toEqual([]);
  const compared = await goldpan.run(['compare', 'main.json', after.json.run_id, '--json', '--markdown', 'compare.md']);
  expect(compared).toMatchObject({ status: 1, json: { regressed: ['a'], fixed: [], verdict: 'inconclusive' } });
  expect(read('compare.md')).toContain('not the production rate');
  expect((await goldpan.run(['runs'])).stdout).toContain(after.json.run_id);
});

test('errors alone exit 3, with one JSON value', async () => {
  const run = await goldpan.run(argsFor(writeCases([aCase('a')]), await serve(() => status(503)), '--json'));
  expect(run).toMatchObject({ status: 3, json: { passed: 0, failed: 0, errored: 1 } });
});
