import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { toConfig } from '../../lib/config/schema.ts';
import { MAX_RECORD_BYTES } from '../../lib/domain/limits.ts';
import { DIALECTS } from '../../lib/formats/dialects/index.ts';
import { readSpans, withoutChunks } from '../../lib/formats/spans/payload.ts';
import { ingest } from '../../pipeline/embedded/ingest.ts';
import { assembled, partsOf, script } from '../lib/formats/spans/support.ts';
import { agentRun, chat, said, span, tracesRequest } from '../support/otlp.ts';
import { runs } from '../support/runs.ts';
import { freshStore } from '../support/store.ts';
import { trace, words } from '../support/traces.ts';

const talkOf = (calls, length = 40) =>
  Array.from({ length: calls * 2 }, (_, i) => [i % 2 ? 'assistant' : 'user', words(i, length)]);

const DIALECT_OF = {
  'one JSON text': (prompt, answer) =>
    chat(
      prompt.map((turn) => said(...turn)),
      [said(...answer)],
    ),
  'flattened attributes': (prompt, answer) => ({
    'openinference.span.kind': 'LLM',
    ...Object.fromEntries(
      [...prompt.map((turn, i) => [`input_messages.${i}`, turn]), ['output_messages.0', answer]].flatMap(
        ([at, [role, text]]) => [
          [`llm.${at}.message.role`, role],
          [`llm.${at}.message.content`, text],
        ],
      ),
    ),
  }),
};

function callsOf(talk, attributesOf, window = talk.length) {
  return Array.from({ length: talk.length / 2 }, (_, i) => {
    const attributes = attributesOf(talk.slice(0, 2 * i + 1).slice(-window), talk[2 * i + 1]);
    return span('long', `call ${i}`, { parent: 'run', at: i, attributes });
  });
}

const failedRoot = span('long', 'run', { lasts: 9999, error: 'ran out of steps' });

async function ingestEach(store, values) {
  const sources = values.map((value) => ({
    name: 'test',
    size: 1,
    open: () => Readable.from(Buffer.from(JSON.stringify(value))),
  }));
  return ingest(sources, { config: toConfig(), store });
}

test.for(Object.keys(DIALECT_OF))('a long history in %s is assembled whole, with its error', (dialect) => {
  const talk = talkOf(200);
  const whole = assembled([...callsOf(talk, DIALECT_OF[dialect]), failedRoot]);
  expect(script(whole)).toEqual(talk.map((turn) => turn.join(': ')));
  expect(whole.error.message).toBe('ran out of steps');
  expect(whole.steps).toHaveLength(201);
});

test('the prompts that a later one repeats are not read', () => {
  const genai = DIALECTS.find(({ namespaces }) => namespaces.includes('gen_ai.'));
  const prompt = vi.spyOn(genai, 'prompt');
  assembled(callsOf(talkOf(200), DIALECT_OF['one JSON text']));
  expect(prompt.mock.calls.length).toBeLessThan(10);
  prompt.mockRestore();
});

test.for([40, 41])('a long history in a sliding window of %i messages loses none', (window) => {
  const talk = talkOf(150, 300);
  expect(script(assembled(callsOf(talk, DIALECT_OF['one JSON text'], window)))).toEqual(
    talk.map((turn) => turn.join(': ')),
  );
});

test('a history is archived once, however many parts repeat it', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 20 }),
      fc.constantFrom(...Object.values(DIALECT_OF)),
      (size, attributesOf) => {
        const calls = callsOf(talkOf(20, 150), attributesOf);
        const archived = new Set();
        const parts = [];
        for (let at = 0; at < calls.length; at += size)
          parts.push(partsOf(tracesRequest(calls.slice(at, at + size)))[0].payload);
        const thin = parts.map((part) => {
          const payload = withoutChunks(part, archived);
          for (const id of readSpans([part]).chunks) archived.add(id);
          return payload;
        });
        expect(readSpans(thin.toReversed()).spans).toEqual(readSpans(parts.toReversed()).spans);
        expect(Buffer.concat(thin).toString().split(words(0, 150)).length - 1).toBeLessThan(4);
      },
    ),
    runs(10),
  );
});

test('guarantee 6: past every limit on its size, a trace keeps its error, its facts and both its ends', {
  tags: 'large',
}, async () => {
  const store = await freshStore();
  const bulk = (i) => `${words(i, 3)} ${'lorem '.repeat(2_000_000)}`;
  const calls = Array.from({ length: 12 }, (_, i) =>
    span('long', `call ${i}`, {
      parent: 'run',
      at: i,
      attributes: chat([said('user', `question ${i}`)], [said('assistant', bulk(i))]),
    }),
  );
  const result = await ingestEach(
    store,
    [...calls, failedRoot].map((one) => tracesRequest([one])),
  );
  expect(result.rejected).toBe(0);
  const [row] = await store.database.rows('SELECT stratum, message_count, trace FROM goldpan.candidates');
  expect(row.stratum).toBe('error');
  expect(row.message_count).toBeGreaterThanOrEqual(20);
  expect(row.trace.length).toBeLessThan(MAX_RECORD_BYTES);
  expect(JSON.parse(row.trace)).toMatchObject({
    error: { message: 'ran out of steps' },
    metadata: { goldpan_cut: {} },
  });
});

test('a fault in assembly is named as ours, with its place and none of the spans, and spares other traces', async () => {
  const store = await freshStore();
  const prompt = vi.spyOn(DIALECTS[0], 'prompt').mockImplementation(() => {
    throw new TypeError('ada@example.com');
  });
  const result = await ingestEach(store, [tracesRequest(agentRun('t')), trace('other', { outcome: 'failure' })]);
  prompt.mockRestore();
  expect([result.rejected, result.strata[0].stored]).toEqual([1, 1]);
  expect(
    await store.database.rows("SELECT reason, detail FROM goldpan_archive.records WHERE kind = 'rejected'"),
  ).toEqual([
    {
      reason: 'assembly_failed',
      detail: expect.stringMatching(/^a fault in Goldpan.*TypeError at \S+\.[jt]s:\d+\. [^@]*$/),
    },
  ]);
});
