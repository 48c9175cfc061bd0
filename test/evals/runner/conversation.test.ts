import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acceptedHistory } from '../../../evals/runner/history.ts';
import { readTools } from '../../../evals/runner/tools.ts';
import { scratchFolder } from '../../support/cli.ts';
import { runs } from '../../support/runs.ts';
import { aCase, askedIn, calls, JUDGED, mocked, runCase, SAYS_OK, says, scores, serve, status } from './support.ts';

const MESSAGES = [{ role: 'user', content: 'Stop my plan' }];
const CONFIRMS = [
  { when: 'which (plan|one)', say: 'The weekly one' },
  { when: 'do you CONFIRM', say: 'Yes' },
];
const cancelling = (assertions, input = { follow_ups: CONFIRMS }) =>
  aCase('stop', assertions, {
    input: { messages: MESSAGES, ...input },
    context: { system_prompt: 'Ask first.', tool_mocks: { look: { returns: '' }, cancel: { returns: 'done' } } },
  });
const ASKS_FIRST = [
  { kind: 'no_tool_called', tool: 'cancel', turn: 1 },
  { kind: 'tool_called', tool: 'cancel' },
  { kind: 'contains_all', values: ['confirm', 'cancelled'] },
  { kind: 'contains_none', values: ['confirm'], turn: 'last' },
];

const careful = async ({ messages }, { callTool }) => {
  if (messages.at(-1).content !== 'Yes') return callTool('look').then(() => 'Do you **confirm**?');
  await callTool('cancel');
  return { answer: `Cancelled, after ${messages.map(({ role }) => role)}`, tokens: 3 };
};

test('an agent that asks first gets its answer, and assertions cover the exchange or one turn', async () => {
  const { status, trials } = await runCase(cancelling(ASKS_FIRST), mocked(careful));
  expect(status).toBe('passed');
  expect(trials[0].trajectory.map((step) => step.name ?? `${step.type}: ${step.text}`)).toEqual([
    'look',
    'message: Do you **confirm**?',
    'user: Yes',
    'cancel',
    'message: Cancelled, after user,assistant,tool,assistant,user',
  ]);
  const rash = async (_request, { callTool }) => callTool('cancel').then(() => 'Cancelled. I confirm.');
  const later = { kind: 'contains_any', values: ['cancelled'], turn: 2 };
  expect((await runCase(cancelling([ASKS_FIRST[0], later]), mocked(rash))).failed_assertions).toEqual([
    'no_tool_called(cancel)',
    'contains_any',
  ]);
});

test('a missing mock that ends a conversation early is an error, and no failure of the agent', async () => {
  const lookingUp = (answer) => mocked((_request, { callTool }) => callTool('other').then(() => answer));
  const one = cancelling([{ kind: 'tool_called', tool: 'cancel' }]);
  expect((await runCase(one, lookingUp('Do you confirm?'))).status).toBe('errored');
  expect((await runCase(one, lookingUp('Goodbye.'))).status).toBe('failed');
});

test('each follow-up is used once, and forbidden words count in any turn', async () => {
  const one = cancelling([{ kind: 'contains_none', values: ['said 3'] }], { follow_ups: ['a', { say: 'b' }] });
  const { status, trials } = await runCase(
    one,
    mocked(({ messages }) => `Said ${messages.length}`),
  );
  expect(trials[0].trajectory.map(({ text }) => text)).toEqual(['Said 1', 'a', 'Said 3', 'b', 'Said 5']);
  expect(status).toBe('failed');
});

test('a model, a command and an HTTP agent take part too', async () => {
  const model = await serve((body) => {
    if (askedIn(body) !== 'Yes') return says('Do you confirm?');
    return body.messages.at(-1).role === 'tool' ? says('Cancelled.') : calls('cancel');
  });
  const reply = (request) => {
    if (request.type === 'hello') return { uses_goldpan_mocks: true };
    const isConfirmed = request.messages.at(-1).content === 'Yes';
    return isConfirmed ? { answer: 'Cancelled.', tool_calls: [{ name: 'cancel' }] } : { answer: 'Do you confirm?' };
  };
  const script = join(scratchFolder(), 'agent.cjs');
  writeFileSync(script, `console.log(JSON.stringify((${reply})(JSON.parse(require('fs').readFileSync(0)))))`);
  for (const target of [model.endpoint, { url: (await serve(reply)).baseUrl }, { command: `node ${script}` }]) {
    expect((await runCase(cancelling(ASKS_FIRST), target)).status).toBe('passed');
  }
});

test('a simulated user sees no prompt or tool, and its failure is an error', async () => {
  const one = cancelling(ASKS_FIRST, { user: { goal: 'End the plan', facts: { plan: 'weekly' } } });
  const user = await serve(() => says('Yes [END]'));
  expect((await runCase(one, mocked(careful), { user: user.endpoint })).status).toBe('passed');
  expect(user.requests).toHaveLength(1);
  const [instructions, seen] = user.requests[0].body.messages.map(({ content }) => content);
  expect(instructions).toMatch(/End the plan.*weekly/s);
  expect(JSON.parse(seen)).toEqual([{ you: 'Stop my plan' }, { agent: 'Do you **confirm**?' }]);

  const talker = await serve(() => says('Hm'));
  await runCase(cancelling([SAYS_OK], { user: { goal: 'Chat', max_turns: 2 } }), mocked(careful), {
    user: talker.endpoint,
  });
  expect(talker.requests).toHaveLength(2);
  for (const options of [{}, { user: (await serve(() => status(500))).endpoint }]) {
    const { status, trials } = await runCase(one, mocked(careful), options);
    expect([status, trials[0].error]).toEqual(['errored', expect.stringContaining('the simulated user failed')]);
  }
});

test('the judge sees the system prompt and every turn, under a schema without bounds, and knows ready rubrics', async () => {
  const judge = await serve(() => scores(1));
  const assertions = [JUDGED, { kind: 'llm_judge', rubric: 'Task completion', turn: 2 }];
  await runCase(cancelling(assertions), mocked(careful), { judge: judge.endpoint });
  const [whole, second] = judge.requests.map(({ body }) => JSON.parse(body.messages[1].content.split('\n')[1]));
  expect(whole).toMatchObject({ system_prompt: 'Ask first.', turns: [{ answer: /confirm/ }, { user: 'Yes' }] });
  expect(second).toMatchObject({ earlier_turns: [{ tool_calls: [{ name: 'look' }] }], user: 'Yes' });
  expect(judge.requests[1].body.messages[0].content).toContain('An action counts only if a tool call shows');
  expect(JSON.stringify(judge.requests[0].body.response_format)).not.toMatch(/minimum|maximum/);
});

test("today's tools replace the recorded ones, and without any their parameters are inferred", async () => {
  const model = await serve(() => says('ok'));
  const call = { id: 'a', function: { name: 'find', arguments: '{"ids": [4], "near": {"town": "x"}}' } };
  const messages = [...MESSAGES, { role: 'assistant', tool_calls: [call] }, { role: 'tool', content: '' }];
  const one = aCase('a', [SAYS_OK], { input: { messages } });
  const file = join(scratchFolder(), 'tools.yaml');
  writeFileSync(file, '\uFEFFtools:\r\n- { type: function, function: { name: search, description: New } }\r\n');
  await runCase(one, model.endpoint);
  await runCase(one, model.endpoint, { tools: await readTools(file) });
  expect(model.requests.map(({ body }) => body.tools.map((tool) => tool.function))).toMatchObject([
    [{ parameters: { properties: { ids: { items: { type: 'number' } }, near: { properties: { town: {} } } } } }],
    [{ name: 'search', description: 'New' }],
  ]);
  writeFileSync(file, '[{"name": "a"}, {"name": "a"}]');
  await expect(readTools(file)).rejects.toThrow('defines a twice');
});

test('any recorded history becomes one that providers accept, and loses no result', () => {
  const id = fc.constantFrom(undefined, 'a', 'b', 'call00001', 'x'.repeat(41), 'functions.f:0');
  const call = fc.record({
    id,
    function: fc.record({ name: fc.constantFrom('f', ''), arguments: fc.constantFrom('', '{"a":1}', '{"a', '[]') }),
  });
  const content = fc.constantFrom(null, '', ' ', 'text', [{ type: 'text', text: '' }]);
  const message = fc.oneof(
    fc.record({ role: fc.constantFrom('user', 'system', 'assistant'), content }),
    fc.record({ role: fc.constant('assistant'), content, tool_calls: fc.array(call, { maxLength: 3 }) }),
    fc.record({ role: fc.constant('tool'), content: fc.constantFrom('', 'result'), tool_call_id: id }),
  );
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const history = acceptedHistory(messages);
      const ids = history.flatMap(({ tool_calls = [] }) => tool_calls.map((one) => one.id));
      expect(history.flatMap((one) => one.tool_call_id ?? [])).toEqual([...new Set(ids)]);
      for (const [at, { content, tool_calls }] of history.entries()) {
        if (!tool_calls) expect(content.trim()).not.toBe('');
        for (const [i, one] of (tool_calls ?? []).entries()) {
          expect(one.id).toMatch(/^[\w-]{1,40}$/);
          expect(history[at + 1 + i].tool_call_id).toBe(one.id);
          expect(JSON.parse(one.function.arguments).constructor).toBe(Object);
        }
      }
      const results = (list) => list.filter((one) => one.content === 'result').length;
      expect(results(history)).toBe(results(messages));
    }),
    runs(300),
  );
});

test.for([
  ['grep -q \'"text":"ok"\'', 'passed', ''],
  ['echo too short; exit 1', 'failed', 'too short'],
  ['echo \'{"passed": false, "detail": "no"}\'', 'failed', 'no'],
  ['echo False', 'errored', 'must print true, false'],
  ['echo Traceback >&2; exit 1', 'errored', 'Traceback'],
  ['exit 2', 'errored', 'status 2'],
  [undefined, 'errored', 'no command named "check"'],
])('the assertion command `%s` has %s', async ([check, expected, detail]) => {
  const one = aCase('a', [{ kind: 'command', command: 'check' }]);
  const { status, trials } = await runCase(one, { agent: () => 'ok' }, { settings: { commands: check && { check } } });
  expect([status, trials[0].judgements[0].detail]).toEqual([expected, expect.stringContaining(detail)]);
});
