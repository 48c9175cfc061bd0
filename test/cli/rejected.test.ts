import { expect, test } from 'vitest';
import { reject } from '../../lib/domain/stage.ts';
import { project, toLines } from '../support/cli.ts';
import { agentRun, protobufRequest, span, traceId, tracesRequest } from '../support/otlp.ts';
import { closeStore, freshStore } from '../support/store.ts';
import { trace } from '../support/traces.ts';

test('rejected records are listed by cause, and those that now pass are stored by a retry', {
  tags: 'slow',
}, async () => {
  const cli = project();
  expect((await cli.run(['rejected'])).stdout).toBe('No rejected records.\n');
  await cli.run(['ingest', '--success-rate', '0'], { input: `{"mia@example.com\n${toLines([trace('archived')])}` });

  // As an earlier release would have left them: a record that it could not read, and a trace that it could not filter.
  const { archive, identity } = await freshStore(cli.path('.goldpan'));
  const [mended] = await archive.keepRejected([
    {
      stage: 'input',
      rejection: reject('unknown_format', 'unknown'),
      payload: Buffer.from(JSON.stringify(trace('mended'))),
    },
    {
      stage: 'privacy',
      rejection: reject('filter_failed', 'failed'),
      trace_key: identity.traceKey('archived'),
      payload: Buffer.alloc(0),
    },
  ]);
  await closeStore();
  cli.write('goldpan.yaml', 'sampling: { success_rate: 1 }');

  const listing = await cli.run(['rejected']);
  expect(listing.stdout).toMatch(/input +invalid_json +1\n/);
  expect(listing.stdout).not.toContain('mia');
  expect((await cli.run(['rejected', 'list', '--json', '--stage', 'input', '--limit', '1'])).json).toMatchObject({
    total: 2,
    records: [{ id: mended, reason: 'unknown_format' }],
  });

  expect((await cli.run(['rejected', 'retry', 'nothing'])).status).toBe(2);
  expect(await cli.run(['rejected', 'retry', mended, '--json'])).toMatchObject({ status: 0, json: { retried: 1 } });
  expect(await cli.run(['rejected', 'retry', '--json'])).toMatchObject({
    status: 1,
    json: { retried: 1, still_rejected: 1 },
  });
  expect(await cli.sql('SELECT trace_id FROM candidates ORDER BY 1')).toEqual([
    { trace_id: 'archived' },
    { trace_id: 'mended' },
  ]);
  expect((await cli.run(['rejected', '--json'])).json.counts).toEqual([
    { stage: 'input', reason: 'invalid_json', count: 1 },
  ]);
});

test("a retry takes OTLP in both encodings, under today's drop list", async () => {
  const cli = project();
  cli.write('goldpan.yaml', 'gateway: { drop: [locker] }');
  const failed = (name) => agentRun(name, { 'goldpan.outcome': 'failure', locker: 'top', shelf: 'low' });
  const json = (spans) => Buffer.from(JSON.stringify(tracesRequest(spans)));
  const stillInvalid = json([{ ...span('broken', 'request'), spanId: '' }]);
  const { archive } = await freshStore(cli.path('.goldpan'));
  await archive.keepRejected(
    [json(failed('json')), protobufRequest(failed('protobuf')), stillInvalid, Buffer.alloc(0)].map((payload) => ({
      stage: 'input',
      rejection: reject('undecodable', 'as an earlier release saw it'),
      payload,
    })),
  );
  await closeStore();

  expect((await cli.run(['rejected', 'retry', '--json'])).json).toEqual({ retried: 2, still_rejected: 2 });
  const stored = await cli.sql("SELECT trace_id, JSONExtractRaw(trace, 'metadata') AS metadata FROM candidates");
  expect(stored.map((row) => row.trace_id).sort()).toEqual([traceId('json'), traceId('protobuf')].sort());
  for (const { metadata } of stored) expect(metadata).toMatch(/^(?!.*locker).*shelf/);
});
