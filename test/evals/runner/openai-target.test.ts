import { afterEach, expect, test, vi } from 'vitest';
import { aCase, calls, mocked, NO_REFUND, never, runCase, SAYS_OK, says, serve, status } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const recorded = aCase(
  'a',
  [SAYS_OK, { kind: 'no_tool_called', tool: 'refund', arguments: { order: 'secret-answer' } }],
  {
    input: {
      messages: [
        { role: 'system', content: 'Old prompt.' },
        { role: 'user', content: 'Where is it?', mood: 'cross' },
        { role: 'assistant', tool_calls: [{ function: { name: 'track', arguments: { id: 7 } } }], reasoning: 'Hm.' },
        { role: 'tool', name: 'track', content: { state: 'lost' } },
        { role: 'user', content: 'And now?' },
      ],
    },
    context: {
      retrieved_chunks: [
        { id: 'd1', text: 'Shown.' },
        { id: 'd2', text: 'Passed over.', selected: false },
      ],
      tools: [{ name: 'track', description: 'Finds a parcel.', input_schema: { type: 'object' } }],
      tool_mocks: { lookup: { returns: ['1', '2'] } },
    },
  },
);

test('the request restores history and chunks, takes the prompt under test, and offers every tool', async () => {
  const model = await serve(() => says('ok'));
  await runCase(recorded, model.endpoint, {
    systemPrompt: 'New prompt.',
    settings: { parameters: { temperature: 0.5 } },
  });
  const [{ body, path, headers }] = model.requests;
  expect([path, headers['cache-control']]).toEqual(['/v1/chat/completions', 'no-cache, no-store']);
  expect(body).toMatchObject({ model: 'm', temperature: 0.5 });
  expect(body.messages).toEqual([
    { role: 'system', content: 'New prompt.\n\nRetrieved documents:\n\n[d1] Shown.' },
    { role: 'user', content: 'Where is it?' },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'call00001', type: 'function', function: { name: 'track', arguments: '{"id":7}' } }],
    },
    { role: 'tool', content: '{"state":"lost"}', tool_call_id: 'call00001' },
    { role: 'user', content: 'And now?' },
  ]);
  expect(body.tools.map((tool) => tool.function.name)).toEqual(['track', 'lookup', 'refund']);
  expect(JSON.stringify(body)).not.toContain('secret-answer');
});

test('a chunk without `text` still reaches the model', async () => {
  const model = await serve(() => says('ok'));
  const retrieved_chunks = [{ id: 'a', content: 'Thirty days.', score: 1 }, { body: 'Free.' }];
  await runCase(aCase('a', [SAYS_OK], { context: { retrieved_chunks } }), model.endpoint);
  expect(model.requests[0].body.messages[0].content).toContain('[a] Thirty days.\n\n[2] {"body":"Free."}');
});

test('live retrieval leaves the chunks out, and without a prompt under test the recorded one serves', async () => {
  const model = await serve(() => says('ok'));
  await runCase(recorded, model.endpoint, { liveRetrieval: true });
  expect(model.requests[0].body.messages[0]).toEqual({ role: 'system', content: 'Old prompt.' });
});

test('a mock answers whole on every call, and an unmocked call is recorded', async () => {
  const script = [calls('lookup'), calls('lookup'), calls('constructor'), says('ok')];
  const model = await serve((_, n) => ({ ...script[n - 1], usage: { total_tokens: 10 } }));
  const { trials, status: outcome } = await runCase(recorded, model.endpoint);
  const told = model.requests.slice(1).map(({ body }) => body.messages.at(-1).content);
  expect(told).toEqual(['["1","2"]', '["1","2"]', expect.stringContaining('not executed')]);
  expect([outcome, trials[0].tokens, trials[0].trajectory.map((step) => step.mocked)]).toEqual([
    'errored',
    40,
    [true, true, false, undefined],
  ]);
});

test('mocks answer by arguments and in order, afresh in each trial', async () => {
  const entries = [
    { returns: 'first' },
    { arguments: { id: 1 }, returns: 'loose' },
    { arguments: { id: 1, x: 1 }, returns: 'exact' },
  ];
  const t = { calls: [...entries, { arguments: { id: 1 }, returns: null }, { returns: 'second' }], returns: 'rest' };
  const seen = [];
  const agent = async (_, { callTool }) => {
    for (const given of [{ id: 1, x: 1 }, { id: 1 }, {}, { id: 1, y: 1 }, { id: 1 }, {}, {}])
      seen.push(await callTool('t', given));
    return 'ok';
  };
  await runCase(aCase('a', [SAYS_OK], { context: { tool_mocks: { t } } }), mocked(agent), { settings: { trials: 2 } });
  const once = ['exact', 'loose', 'first', null, null, 'second', 'rest'];
  expect(seen).toEqual([...once, ...once]);
});

test('a model that never answers fails at the step limit', async () => {
  const model = await serve(() => calls('lookup'));
  const result = await runCase(recorded, model.endpoint, { settings: { max_steps: 3, retries: 2 } });
  expect([result.status, result.failed_assertions, model.requests.length]).toEqual(['failed', ['step_limit'], 3]);
});

test('a retry waits as long as Retry-After says, and repeats the request and not the trial', async () => {
  const script = [calls('lookup'), status(429, '', { 'retry-after': '1' }), says('ok')];
  const model = await serve((_, n) => script[n - 1]);
  expect((await runCase(recorded, model.endpoint, { settings: { retries: 1 } })).status).toBe('passed');
  const [, limited, retried] = model.requests;
  expect(retried.body).toEqual(limited.body);
  expect(retried.at - limited.at).toBeGreaterThanOrEqual(1000);
});

test.each([
  ['a server error', () => status(503), 2, /HTTP 503/],
  ['a bad request', () => status(400, 'no such model'), 1, /HTTP 400: no such model/],
  [
    'a quota that returns tomorrow',
    () => status(429, '', { 'retry-after': new Date(Date.now() + 864e5).toUTCString() }),
    1,
    /429/,
  ],
  ['a redirect', () => status(307, '', { location: '/elsewhere' }), 1, /307/],
  ['a page', () => status(200, '<html>'), 2, /not answer with a chat completion/],
  ['a budget spent on reasoning', () => ({ choices: [{ message: {}, finish_reason: 'length' }] }), 2, /broke off/],
  [
    'a provider that broke off',
    () => ({ choices: [{ message: { content: 'I' }, finish_reason: 'error' }] }),
    2,
    /broke off/,
  ],
  ['no choice', () => ({ choices: [] }), 2, /not answer with a chat completion/],
])('guarantee 9: %s is an error, even where nothing is forbidden', async (_, answer, requests, cause) => {
  const model = await serve(answer);
  const result = await runCase(aCase('a', [NO_REFUND]), model.endpoint, { settings: { retries: 1 } });
  expect([result.status, model.requests.length]).toEqual(['errored', requests]);
  expect(result.trials[0].error).toMatch(cause);
});

test('arguments that are not JSON, or too deep to filter, still count as a call', async () => {
  for (const given of ['{"order": ', `${'['.repeat(50_000)}"ines.roth@mailbox.org"${']'.repeat(50_000)}`]) {
    const tool_calls = [{ function: { name: 'refund', arguments: given } }];
    const model = await serve((_, n) => (n === 1 ? says(null, { tool_calls }) : says('ok')));
    const result = await runCase(aCase('a', [{ kind: 'tool_count', max: 0 }]), model.endpoint);
    expect(result.status).toBe('failed');
    expect(JSON.stringify(result)).not.toContain('ines.roth');
  }
});

test('silence ends in a time-out', async () => {
  const { trials } = await runCase(aCase('a'), (await serve(never)).endpoint, { settings: { timeout_seconds: 0.1 } });
  expect(trials[0]).toMatchObject({ status: 'errored', error: expect.stringContaining('timed out') });
});

test('a failure is not retried, and every trial asks again', async () => {
  const model = await serve(() => says('no'));
  const result = await runCase(aCase('a'), model.endpoint, { settings: { trials: 3, retries: 2 } });
  expect([result.trials_failed, model.requests.length]).toEqual([3, 3]);
});

test("a model's reasoning goes back with the results of its calls", async () => {
  const call = {
    id: 'c',
    type: 'function',
    function: { name: 'lookup', arguments: '{}' },
    extra_content: { sig: 's' },
  };
  const message = { role: 'assistant', content: null, reasoning_content: 'Hm.', tool_calls: [call] };
  const model = await serve((_, n) => (n === 1 ? { choices: [{ message }] } : says('ok')));
  await runCase(recorded, model.endpoint);
  expect(model.requests[1].body.messages.at(-2)).toEqual(message);
});

const REFUNDS = { context: { tool_mocks: { refund: { returns: 'done' } } } };

test.each([
  ['9007199254740993', '9007199254740993', 'passed'],
  [2 ** 53, '9007199254740992', 'passed'],
  [2 ** 53, '9007199254740993', 'failed'],
])('a long id keeps every digit: wanted %j, called with %s, %s', async (id, digits, outcome) => {
  const tool_calls = [{ function: { name: 'refund', arguments: `{"id": ${digits}}` } }];
  const model = await serve((_, n) => (n === 1 ? says(null, { tool_calls }) : says('ok')));
  const result = await runCase(
    aCase('a', [{ kind: 'tool_called', tool: 'refund', arguments: { id } }], REFUNDS),
    model.endpoint,
  );
  expect(result.status).toBe(outcome);
});

test.each([
  [40517, '40517', 'failed'],
  ['40517', 40517, 'failed'],
  [40517, '40518', 'passed'],
])('with the id %j forbidden, a call with %j has %s', async (id, given, outcome) => {
  const model = await serve((_, n) => (n === 1 ? calls('refund', { id: given }) : says('ok')));
  expect((await runCase(aCase('a', [{ ...NO_REFUND, arguments: { id } }], REFUNDS), model.endpoint)).status).toBe(
    outcome,
  );
});

test('the proxy of the environment serves every address but loopback', async () => {
  const [model, proxy] = [await serve(() => says('ok')), await serve(() => says('ok'))];
  vi.stubEnv('http_proxy', new URL(proxy.baseUrl).origin);
  vi.stubEnv('no_proxy', '');
  const elsewhere = model.baseUrl.replace('127.0.0.1', '0.0.0.0');
  for (const baseUrl of [model.baseUrl, elsewhere]) await runCase(aCase('a'), { baseUrl, model: 'm' });
  expect([model.requests.length, proxy.requests.map(({ path }) => path)]).toEqual([
    1,
    [`${elsewhere}/chat/completions`],
  ]);
  vi.stubEnv('http_proxy', 'not an address');
  await expect(runCase(aCase('a'), { baseUrl: elsewhere, model: 'm' })).rejects.toThrow(/HTTP_PROXY/);
});
