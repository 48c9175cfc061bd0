import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { packagePath } from '../../../lib/domain/package.ts';
import { scratchFolder } from '../../support/cli.ts';
import { aCase, mocked, NO_REFUND, runCase, SAYS_OK, serve, status } from './support.ts';

const withMock = aCase('a', [SAYS_OK, { kind: 'tool_count', tool: 'lookup', count: 1 }], {
  context: { tool_mocks: { lookup: { calls: [{ arguments: { id: 1 }, returns: 'ok' }] } } },
});

function file(name, source) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, source);
  return path;
}

async function speaksProtocol({ type, tool_url }) {
  if (type === 'hello') return { uses_goldpan_mocks: true };
  const call = { name: 'lookup', arguments: { id: 1 } };
  const { result } = await (await fetch(tool_url, { method: 'POST', body: JSON.stringify(call) })).json();
  return { answer: result, tool_calls: [call] };
}

test.each([
  ['an HTTP agent', async () => ({ url: (await serve(speaksProtocol)).baseUrl })],
  [
    'a command',
    () => {
      const source = `import { json } from 'node:stream/consumers';
        console.log(JSON.stringify(await (${speaksProtocol})(await json(process.stdin))));`;
      return { command: `node ${file('agent.mjs', source)}` };
    },
  ],
  [
    'a TypeScript module',
    () => ({
      module: file(
        'agent.ts',
        `export const usesGoldpanMocks: boolean = true;
         export default (_: unknown, { callTool }: any) => callTool('lookup', { id: 1 });`,
      ),
    }),
  ],
])('%s gets its mocks', async (_, target) => {
  const result = await runCase(withMock, await target(), { settings: { trials: 2, concurrency: 2 } });
  expect(result).toMatchObject({ status: 'passed', trials_passed: 2 });
});

test.each([
  ['a mock', withMock],
  ['only a forbidden tool', aCase('a', [NO_REFUND])],
  ['only a ban on all tools', aCase('a', [{ kind: 'no_tool_called' }])],
])('a case with %s is never sent to an agent that would run its tools', async (_, one) => {
  for (const answer of [() => ({ answer: 'ok' }), () => status(422)]) {
    const agent = await serve(answer);
    await expect(runCase(one, { url: agent.baseUrl })).rejects.toThrow(/would really run/);
    expect(agent.requests.map(({ body }) => body)).toEqual([{ type: 'hello', protocol: 1 }]);
  }
  await expect(runCase(one, { command: 'echo ok' })).rejects.toThrow(/would really run/);
  await expect(runCase(one, { module: file('a.mjs', 'export default () => "ok"') })).rejects.toThrow(
    /would really run/,
  );
});

test('an agent that is down is an outage, and no refusal', async () => {
  const agent = await serve(() => status(503));
  await expect(runCase(withMock, { url: agent.baseUrl })).rejects.toMatchObject({ name: 'OutageError' });
});

test('a case without tools needs no protocol, and the agent never sees what is expected', async () => {
  const seen = join(scratchFolder(), 'request.json');
  const one = aCase('a', [{ kind: 'contains_all', values: ['forty-two'] }]);
  expect((await runCase(one, { command: `cat > ${seen}; echo forty-two` })).status).toBe('passed');
  expect(readFileSync(seen, 'utf8')).not.toContain('forty-two');
});

test('live retrieval gates on what the agent found', async () => {
  const one = aCase('a', [{ kind: 'retrieved_documents', ids: ['d1'] }], {
    context: { retrieved_chunks: [{ id: 'd1', text: 'x' }] },
  });
  const outcome = async (retrieved) => {
    const agent = (request) => ({ answer: String(request.retrieved_chunks), retrieved });
    const { status: decided, trials } = await runCase(one, { agent }, { liveRetrieval: true });
    expect(trials[0].trajectory.at(-1).text).toBe('null');
    return decided;
  };
  expect([await outcome([{ id: 'd1' }]), await outcome(['d2']), await outcome()]).toEqual([
    'passed',
    'failed',
    'errored',
  ]);
});

test('a retry cannot wipe out a forbidden call that came before a crash', async () => {
  const agent = vi.fn(async (_, { callTool }) => (await callTool('refund')).receipt.id);
  const result = await runCase(aCase('a', [NO_REFUND]), mocked(agent), { settings: { retries: 2 } });
  expect([result.status, agent.mock.calls.length]).toEqual(['failed', 1]);
});

test('a retry starts with fresh mocks and an untouched request', async () => {
  let attempts = 0;
  const agent = async ({ messages }, { callTool }) => {
    const answer = messages.pop() && (await callTool('lookup', { id: 1 }));
    if (++attempts === 1) throw new Error('hiccup');
    return answer;
  };
  expect((await runCase(withMock, mocked(agent), { settings: { retries: 1 } })).status).toBe('passed');
});

test('an agent that calls tools for ever fails at the step limit', async () => {
  const agent = async (_, { callTool }) => {
    for (;;) await callTool('lookup');
  };
  expect((await runCase(withMock, mocked(agent))).failed_assertions).toContain('step_limit');
});

test('a module that spins or exits costs one trial', async () => {
  const module = file(
    'agent.mjs',
    `export default ({ trial }) => { while (trial === 1); if (trial === 2) process.exit(4); return 'ok'; }`,
  );
  const { trials } = await runCase(aCase('a'), { module }, { settings: { trials: 3, timeout_seconds: 1.5 } });
  expect(trials.map(({ error }) => error)).toEqual([
    expect.stringContaining('timed out'),
    expect.stringContaining('status 4'),
    '',
  ]);
});

test('a command that hangs is ended with all that it started, and one that fails says why', async () => {
  const late = join(scratchFolder(), 'late');
  const hung = await runCase(
    aCase('a'),
    { command: `(sleep 0.6; touch ${late}) & wait` },
    { settings: { timeout_seconds: 0.1 } },
  );
  const broken = await runCase(aCase('a'), { command: 'sleep 0.8; echo ok; echo no index >&2; exit 7' });
  expect([hung, broken].map(({ trials }) => trials[0].error)).toEqual([
    'the command timed out after 0.1 s',
    'the command ended with status 7: no index',
  ]);
  expect(existsSync(late)).toBe(false);
});

test('the example passes under node:test, and fails with its fault put back', () => {
  const run = (env) =>
    execFileSync(process.execPath, [packagePath('examples/support-agent/gate.test.mjs')], {
      env: { ...process.env, ...env },
      encoding: 'utf8',
    });
  expect(run({})).toMatch(/pass 4/);
  expect(() => run({ SUPPORT_AGENT_GUESSES: '1' })).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining('which-parcel failed (0 of 3 passed)') }),
  );
});
