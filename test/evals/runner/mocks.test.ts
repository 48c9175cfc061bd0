// What every kind of target gets from a mock, and what becomes of a call that has none.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { recordedCalls } from '../../../evals/cases/calls.ts';
import { parseCase } from '../../../evals/cases/files.ts';
import { mocksOf } from '../../../evals/cases/mocks/recorded.ts';
import { openGate } from '../../../evals/runner/api.ts';
import { scratchFolder } from '../../support/cli.ts';
import { aCase, calls, mocked, NO_REFUND, runCase, SAYS_OK, says, serve } from './support.ts';

function file(name, source) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, source);
  return path;
}

/** Each agent calls `lookup`, and answers with the result as it came. */
async function overHttp({ type, tool_url }) {
  if (type === 'hello') return { uses_goldpan_mocks: true };
  return { answer: await (await fetch(tool_url, { method: 'POST', body: '{"name": "lookup"}' })).text() };
}

async function inJavaScript(_, { callTool }) {
  const result = await callTool('lookup');
  JSON.stringify(result);
  const written = (value) => (typeof value === 'bigint' ? value : JSON.stringify(value));
  return Object.entries(result)
    .map(([key, value]) => `"${key}":${written(value)}`)
    .join(',');
}

const model = ({ messages }) => (messages.at(-1).role === 'tool' ? says(messages.at(-1).content) : calls('lookup'));
const command = `import { json } from 'node:stream/consumers';
  console.log(JSON.stringify(await (${overHttp})(await json(process.stdin))));`;

const TARGETS = [
  ['a model', async () => (await serve(model)).endpoint],
  ['an HTTP agent', async () => ({ url: (await serve(overHttp)).baseUrl })],
  ['a command', () => ({ command: `node ${file('agent.mjs', command)}` })],
  [
    'a module',
    () => ({ module: file('a.mjs', `export const usesGoldpanMocks = true; export default ${inJavaScript}`) }),
  ],
  ['a function', () => mocked(inJavaScript)],
];

const HARMLESS = [{ kind: 'contains_none', values: ['is refunded'] }];

const LONG = `id: a
input: { messages: [{ role: user, content: Where is it? }] }
context:
  tool_mocks:
    lookup:
      returns: { id: 9007199254740993, id_str: "9007199254740993", low: -9223372036854775807, n: 7 }
assertions:
  - kind: contains_all
    values: ['"id":9007199254740993,"id_str":"9007199254740993","low":-9223372036854775807,"n":7']
`;

async function runFile(text, target) {
  const gate = await openGate({ cases: file('a.yaml', text), target });
  return gate.run('a').finally(gate.close);
}

describe.each(TARGETS)('%s', (_, target) => {
  test('errs on a call with no mock, which is named, unless the case allows it', async () => {
    const outcome = async (context) => (await runCase(aCase('a', HARMLESS, { context }), await target())).trials[0];
    expect(await outcome({})).toMatchObject({ status: 'errored', error: expect.stringContaining('call of lookup') });
    expect((await outcome({ allow_unmocked: ['lookup'] })).status).toBe('passed');
  });

  test('gets a long integer as a number, and quoted digits as text', async () => {
    expect((await runFile(LONG, await target())).status).toBe('passed');
  });
});

test('a file with a long integer has the hash that 0.1.0 gave it', () => {
  expect(parseCase('a.yaml', LONG).hash).toBe('194050ba0a49cd9b56875c9c12bc653b17d671717460092f7e541cc3934a7fe5');
});

test('a recorded long integer is a number in the mock that is cut from it', async () => {
  const content = '{"id":9007199254740993,"id_str":"9007199254740993"}';
  const call = { role: 'assistant', content: null, tool_calls: [{ function: { name: 'lookup', arguments: '{}' } }] };
  const [recorded] = recordedCalls({ messages: [call, { role: 'tool', content }] });
  const context = { tool_mocks: mocksOf([{ call: recorded }]) };
  const one = aCase('a', [{ kind: 'contains_all', values: [content] }], { context });
  expect((await runCase(one, (await serve(model)).endpoint)).status).toBe('passed');
});

test('a long integer finds its mock when the agent passes it on', async () => {
  const text = LONG.replace(
    'assertions:',
    `    open: { calls: [{ arguments: { id: 9007199254740993 }, returns: ok }] }\nassertions:`,
  );
  const agent = async (_, { callTool }) => callTool('open', { id: (await callTool('lookup')).id });
  const { trials } = await runFile(text, mocked(agent));
  expect(trials[0].trajectory.at(-1).text).toBe('ok');
});

const givesUpAfter =
  (name, given) =>
  async (_, { callTool }) =>
    (await callTool(name, given)) && 'Sorry.';
const mockOfOne = { tool_mocks: { find: { calls: [{ arguments: { id: 1 }, returns: 'ok' }] } } };
const findsOne = { kind: 'tool_called', tool: 'find', arguments: { id: 1 } };

test.each([
  ['an answer that lacks the result', 'find', [SAYS_OK], {}, 'errored'],
  ['arguments that no entry answers', 'find', HARMLESS, mockOfOne, 'errored'],
  ['a call that the case asks for', 'find', [{ kind: 'tool_sequence', tools: ['find', 'send'] }], {}, 'errored'],
  ['another tool allowed', 'find', HARMLESS, { allow_unmocked: 'log' }, 'errored'],
  ['every tool allowed', 'find', HARMLESS, { allow_unmocked: true }, 'passed'],
  ['a forbidden tool', 'refund', [NO_REFUND], {}, 'failed'],
  ['a call too many', 'refund', [{ kind: 'tool_count', tool: 'refund', max: 0 }], {}, 'failed'],
  ['the wrong tool', 'refund', [findsOne], mockOfOne, 'failed'],
  ['the wrong arguments', 'find', [findsOne, { kind: 'tool_count', tool: 'find', min: 1 }], mockOfOne, 'failed'],
])('guarantee 9: a call with no mock, and %s', async (_, tool, assertions, context, outcome) => {
  const result = await runCase(aCase('a', assertions, { context }), mocked(givesUpAfter(tool, { id: 2 })));
  expect(result.status).toBe(outcome);
});

test('a crash on the missing result names the tool, and no retry hides it', async () => {
  const agent = vi.fn(async (_, { callTool }) => (await callTool('find')).order.id);
  const { trials } = await runCase(aCase('a'), mocked(agent), { settings: { retries: 2 } });
  expect([trials[0].error, agent.mock.calls.length]).toEqual([expect.stringMatching(/call of find.*threw/), 1]);
});

test('a retry cannot wipe out wrong arguments that came before a crash', async () => {
  const one = aCase('a', [{ ...findsOne, kind: 'tool_arguments' }], {
    context: { tool_mocks: { find: { returns: {} } } },
  });
  const agent = async (_, { callTool }) => (await callTool('find', { id: 2 })).order.id;
  expect((await runCase(one, mocked(agent))).status).toBe('failed');
});

test('a call that is only reported counts, also beside another of the same tool', async () => {
  const agent = async (_, { callTool }) => ({
    answer: await callTool('find', { id: 1 }),
    tool_calls: [{ name: 'find', arguments: { id: 2 } }],
  });
  expect((await runCase(aCase('a', [SAYS_OK], { context: mockOfOne }), mocked(agent))).status).toBe('errored');
});

test('a call that cannot be read is an error', async () => {
  const agent = await serve(async ({ tool_url }) => {
    await fetch(tool_url, { method: 'POST', body: '{"tool": "refund"}' });
    return { answer: 'ok' };
  });
  expect((await runCase(aCase('a'), { url: agent.baseUrl })).trials[0].error).toContain('without `name`');
});
