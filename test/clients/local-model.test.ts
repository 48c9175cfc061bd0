// Against a real OpenAI-compatible server, such as `llama-server --jinja -m MODEL.gguf`, at TEST_MODEL_URL.
// A small model's answers are anyone's guess, so this checks that the server takes what is sent, and is understood.
import { expect, test } from 'vitest';
import { aCase, JUDGED, runCase } from '../evals/runner/support.ts';

const endpoint = { baseUrl: process.env.TEST_MODEL_URL, model: process.env.TEST_MODEL ?? 'local' };
const settings = {
  parameters: { max_tokens: 60, temperature: 0 },
  judge_parameters: { max_tokens: 400, temperature: 0 },
};

test.skipIf(!endpoint.baseUrl)(
  "a real server takes history, chunks, tools and the judge's schema",
  async () => {
    const messages = [
      { role: 'user', content: 'Where is order 7?' },
      { role: 'assistant', tool_calls: [{ function: { name: 'track', arguments: { order: 7 } } }] },
      { role: 'tool', content: { city: 'Ghent' } },
      { role: 'assistant', content: 'It is in Ghent.' },
      { role: 'user', content: [{ type: 'text', text: 'Thank you.' }] },
    ];
    const context = {
      retrieved_chunks: ['Parcels take two days.'],
      tool_mocks: { track: { returns: { city: 'Ghent' } } },
    };
    const one = aCase('a', [{ kind: 'tokens', max: 100_000 }, JUDGED], { input: { messages }, context });
    const [trial] = (await runCase(one, endpoint, { judge: endpoint, systemPrompt: 'Be brief.', settings })).trials;
    expect(trial).toMatchObject({ error: '', judgements: [{ status: 'passed' }, { score: expect.any(Number) }] });
    expect(trial.trajectory.at(-1).text).not.toBe('');
  },
  300_000,
);
