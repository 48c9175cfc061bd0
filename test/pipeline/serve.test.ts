import { existsSync, statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { messageType } from '../../lib/formats/spans/protobuf.ts';
import { filesHolding, project, toLines } from '../support/cli.ts';
import { agentRun, keyValues, logsRequest, span, spanId, traceId, tracesRequest } from '../support/otlp.ts';
import { serve, soon } from '../support/serve.ts';
import { feedback, trace, traces } from '../support/traces.ts';

const PROTOBUF = { 'content-type': 'application/x-protobuf' };

const strataIn =
  (cli, ...args) =>
  async (ids) => {
    const rows = await cli.sql(
      `SELECT trace_id, stratum FROM candidates WHERE trace_id IN ('${ids.join("','")}')`,
      ...args,
    );
    return ids.map((id) => rows.find((row) => row.trace_id === id)?.stratum);
  };

describe('one server', () => {
  const cli = project();
  const strata = strataIn(cli);
  let server;
  beforeAll(async () => {
    cli.write('goldpan.yaml', 'assembler: { quiet_seconds: 0.1, timeout_seconds: 1 }\nsampling: { success_rate: 0 }');
    server = await serve(cli);
  });

  test('records come alone, in an array or as lines, and a bad one costs no other', async () => {
    const failed = (id) => trace(id, { outcome: 'failure' });
    expect((await server.post('/api/traces', failed('a'))).json).toEqual({ accepted: 1, rejected: 0, errors: [] });
    const zipped = gzipSync(JSON.stringify([failed('b'), failed('c')]));
    expect((await server.post('/api/traces', zipped, { 'content-encoding': 'gzip' })).json.accepted).toBe(2);
    const lines = `${toLines([failed('d')])}{"messages": oops}\n${toLines([failed('e')])}`;
    const mixed = await server.post('/api/traces', lines, { 'content-type': 'application/x-www-form-urlencoded' });
    expect(mixed.status).toBe(200);
    expect(mixed.json).toMatchObject({ accepted: 2, rejected: 1, errors: [{ line: 2, reason: 'invalid_json' }] });
    expect((await server.post('/api/traces', { colour: 'red' })).status).toBe(400);
    expect(await strata([...'abcde'])).toEqual(Array(5).fill('failure'));
  });

  test('guarantee 6: feedback and an error span, early or late, promote a trace that was sampled out', async () => {
    const names = ['early feedback', 'late feedback', 'late error', 'late score', 'nothing'];
    const ids = names.map(traceId);
    await server.post('/api/feedback', { trace_id: ids[0].toUpperCase(), rating: 'negative' });
    expect((await server.get('/metrics')).text).toContain('goldpan_orphan_feedback 1\n');
    await server.post('/v1/traces', tracesRequest(names.flatMap((name) => agentRun(name))));
    await soon(async () => expect(await strata(ids)).toEqual(['negative_feedback', ...Array(4).fill(undefined)]));
    expect((await server.get('/metrics')).text).toContain('goldpan_orphan_feedback 0\n');

    await server.post('/api/feedback', feedback(ids[1]));
    await server.post(
      '/v1/traces',
      tracesRequest([span(names[2], 'charge', { parent: 'request', error: 'declined' })]),
    );
    const score = { 'gen_ai.evaluation.name': 'user_feedback', 'gen_ai.evaluation.score.value': 0 };
    const event = {
      traceId: ids[3],
      spanId: spanId('chat'),
      eventName: 'gen_ai.evaluation.result',
      attributes: keyValues(score),
    };
    await server.post('/v1/logs', logsRequest([event, { ...event, traceId: traceId('never') }]));
    await soon(async () =>
      expect(await strata(ids)).toEqual([
        'negative_feedback',
        'negative_feedback',
        'error',
        'negative_feedback',
        undefined,
      ]),
    );
    expect((await server.get('/metrics')).text).toContain('goldpan_orphan_feedback 1\n');
  });

  test('a trace without its root closes, and spans that have no part in a model are only counted', async () => {
    const [, call] = agentRun('rootless');
    call.attributes.push(...keyValues({ 'goldpan.outcome': 'failure' }));
    await server.post('/v1/traces', tracesRequest([call, span('web', 'GET /health', { error: 'down' })]));
    await soon(async () => expect(await strata(['rootless', 'web'].map(traceId))).toEqual(['failure', undefined]));
    expect((await server.get('/metrics')).text).toContain(
      'goldpan_dropped_total{stage="sampler",reason="no_model_spans"} 1',
    );
  });

  test('traces without content are reported, with the setting that mends it', async () => {
    await server.post(
      '/v1/traces',
      tracesRequest([span('mute', 'chat', { attributes: { 'gen_ai.operation.name': 'chat' } })]),
    );
    await soon(() => expect(server.log()).toContain('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true'));
  });

  test('OTLP is answered in its own encoding, with a partial success for spans that have no id', async () => {
    const good = agentRun('partial');
    const json = await server.post('/v1/traces', tracesRequest([...good, { ...good[0], traceId: '0'.repeat(32) }]));
    expect([json.status, json.json.partialSuccess.rejectedSpans]).toEqual([200, '1']);

    const bytes = messageType('otlp', 'TracesRequest')
      .encode(tracesRequest([{ name: 'no ids' }]))
      .finish();
    const binary = await server.post('/v1/traces', bytes, PROTOBUF);
    expect(binary.headers['content-type']).toBe('application/x-protobuf');
    expect(Number(messageType('otlp', 'ExportResponse').decode(binary.bytes).partialSuccess.rejected)).toBe(1);

    const broken = await server.post('/v1/traces', Buffer.from([0x0a, 0xff]), PROTOBUF);
    expect(broken.status).toBe(400);
    expect(messageType('otlp', 'Failure').decode(broken.bytes).message).toContain('not an OTLP request');
    expect((await server.post('/v1/logs', '', PROTOBUF)).status).toBe(200);
    expect((await server.post('/v1/traces', {})).json).toEqual({});
    expect((await server.post('/v1/metrics', {})).status).toBe(200);
  });

  test.each([
    [400, '{"resourceSpans": [', {}],
    [400, trace('wrong route'), {}],
    [400, 'not gzip', { 'content-encoding': 'gzip' }],
    [415, '{}', { 'content-type': 'text/plain' }],
    [415, '{}', { 'content-encoding': 'br' }],
    [413, gzipSync(Buffer.alloc(33 << 20, ' ')), { 'content-encoding': 'gzip' }],
    [413, Buffer.alloc(33 << 20, ' '), {}],
  ])('a bad OTLP request gets %i (%#)', async (status, body, headers) => {
    const response = await server.post('/v1/traces', body, headers);
    expect([response.status, typeof response.json.message]).toEqual([status, 'string']);
  });

  test('other commands work through a socket that only the owner can open', async () => {
    expect(statSync(cli.path('.goldpan/serve.sock')).mode & 0o777).toBe(0o600);
    expect((await cli.ingest(traces(300, { outcome: 'failure' }, 'file'))).json).toMatchObject({ stored: 300 });
    const wrong = await cli.run(['sql', 'SELECT nothing FROM candidates']);
    expect([wrong.status, wrong.stderr]).toEqual([2, expect.stringContaining('nothing')]);
    const second = await cli.run(['serve', '--port', '0']);
    expect([second.status, second.stderr]).toEqual([2, expect.stringContaining('Another `goldpan serve`')]);
  });

  test('guarantee 4: nothing raw is readable on disk or in the log', async () => {
    await server.post(
      '/v1/traces',
      tracesRequest(agentRun('raw', { 'goldpan.outcome': 'failure' }, 'I am zed.quill@example.org')),
    );
    await soon(async () => expect(await strata([traceId('raw')])).toEqual(['failure']));
    expect(filesHolding(cli.folder, 'zed.quill')).toEqual([]);
    expect(server.log()).not.toContain('zed.quill');
  });
});

test('guarantee 1: SIGKILL right after an answer loses nothing, and SIGTERM closes the open traces', {
  tags: 'slow',
}, async () => {
  const cli = project();
  // Longer than the path of a socket may be.
  const data = ['--data', `${'d'.repeat(120)}/store`];
  const strata = strataIn(cli, ...data);
  const failure = { 'goldpan.outcome': 'failure' };
  cli.write('goldpan.yaml', 'assembler: { quiet_seconds: 600, timeout_seconds: 600 }');
  const killed = await serve(cli, data);
  const names = Array.from({ length: 40 }, (_, i) => `open ${i}`);
  const answers = await Promise.all([
    ...names.map((name) => killed.post('/v1/traces', tracesRequest(agentRun(name, failure)))),
    killed.post('/api/traces', trace('whole', { outcome: 'failure' })),
  ]);
  await killed.kill();
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  expect(await strata(['whole'])).toEqual(['failure']);

  const restarted = await serve(cli, data);
  await soon(async () => expect(await strata(names.map(traceId))).toEqual(names.map(() => 'failure')));
  await restarted.post('/v1/traces', tracesRequest(agentRun('last', failure)));
  expect((await restarted.stop()).status).toBe(0);
  expect(existsSync(cli.path(`${data[1]}/serve.sock`))).toBe(false);
  expect(await strata([traceId('last')])).toEqual(['failure']);
});
