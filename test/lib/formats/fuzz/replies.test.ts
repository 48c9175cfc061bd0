// Whatever an agent, a model or a judge answers, the case gets a result, and the run goes on.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openGate } from '../../../../evals/runner/api.ts';
import { CallError, jsonPoster } from '../../../../lib/http/post.ts';
import { aCase, calls, JUDGED, mocked, says, serve, status, writeCases } from '../../../evals/runner/support.ts';
import { runs } from '../../../support/runs.ts';
import { expectNoLeak, mutatedText, mutatedValue, SECRET } from './mutate.ts';
import { ASSERTIONS } from './samples.ts';

const CALL = { name: 'find', arguments: { by: 1 } };
const context = { tool_mocks: { find: { calls: [{ arguments: { by: 1 }, returns: 'one' }], returns: 'none' } } };
const jsonLike = (values) =>
  fc.oneof(
    mutatedValue(values).map((value) => JSON.stringify(value)),
    mutatedText(values.map((value) => JSON.stringify(value))),
  );

/** Runs one case for each of the `replies`, against a stand-in that `answer` speaks for. */
async function expectResults(replies, assertions, answer, optionsFor) {
  let reply;
  const server = await serve((body) => answer(body, reply));
  const cases = writeCases([aCase('a', assertions, { context })]);
  const gate = await openGate({ cases, settings: { retries: 0, max_steps: 3 }, ...optionsFor(server) });
  const property = fc.asyncProperty(replies, async (given) => {
    reply = given;
    const result = await gate.run('a');
    expect(['passed', 'failed', 'errored']).toContain(result.status);
    expect(JSON.stringify(result)).not.toContain(SECRET);
  });
  await fc.assert(property, runs(100)).finally(gate.close);
}

test('chat completions', () => {
  const samples = [{ ...says(`{"a": "${SECRET}"}`), usage: { total_tokens: 3 } }, calls('find', { by: SECRET }, 'Hm.')];
  const answer = (_body, reply) => status(200, reply);
  return expectResults(jsonLike(samples), ASSERTIONS, answer, ({ endpoint }) => ({ target: endpoint }));
});

test("an agent's calls of mocked tools, and its reply", () => {
  const reply = { answer: SECRET, tool_calls: [CALL], retrieved: ['d', { id: 2 }], refused: false, tokens: 3 };
  async function answer({ type, tool_url }, given) {
    if (type === 'hello') return { uses_goldpan_mocks: true };
    const [call, text] = given;
    const response = await fetch(tool_url, { method: 'POST', body: call });
    expect([200, 400]).toContain(response.status);
    expectNoLeak(await response.text());
    return status(200, text);
  }
  const replies = fc.tuple(jsonLike([CALL]), jsonLike([reply]));
  return expectResults(replies, ASSERTIONS, answer, ({ baseUrl }) => ({ target: { url: baseUrl } }));
});

test("a judge's verdict", () => {
  const verdict = { reason: SECRET, score: 0.9 };
  const wrapped = `<think>Hm.</think>\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``;
  const verdicts = fc.oneof(jsonLike([verdict]), mutatedText([wrapped], ['```', '<think>', '</think>']));
  const options = ({ endpoint }) => ({ target: mocked(() => 'Yes.'), judge: endpoint });
  return expectResults(verdicts, [JUDGED], (_body, text) => says(text), options);
});

test('Retry-After', async () => {
  const { baseUrl } = await serve(({ header }) => status(429, '', { 'retry-after': header }));
  const post = jsonPoster(new URL(baseUrl), { timeoutMs: 60_000 });
  const headers = mutatedText(['120', '0.5', 'Tue, 01 Dec 2026 09:30:00 GMT'], [...'0123456789']);
  const property = fc.asyncProperty(headers, async (text) => {
    const error = await post({ header: text.replace(/[^ -~]/g, '').slice(0, 1000) }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CallError);
    expect(error.retryAfterMs ?? 0).toBeGreaterThanOrEqual(0);
  });
  await fc.assert(property, runs(100));
});
