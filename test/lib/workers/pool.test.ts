/** @module-tag large */
import { expect, test } from 'vitest';
import { project, toLines } from '../../support/cli.ts';
import { agentRun, span, tracesRequest } from '../../support/otlp.ts';
import { feedback, trace, words } from '../../support/traces.ts';

test('threads store the same rows and reject the same lines as the main thread alone', async () => {
  const long = (i) => `${words(i, 500)} write to user${i}@example.com`;
  const lines = Array.from({ length: 400 }, (_, i) => [
    trace(`r-${i}`, { outcome: i % 3 ? 'success' : 'failure' }, long(i % 350)),
    tracesRequest(agentRun(`s-${i}`, { 'goldpan.outcome': i % 4 ? 'success' : 'failure' }, long(i))),
    ...(i % 50
      ? []
      : [feedback(`r-${i + 1}`), tracesRequest([span(`s-${i + 1}`, 'pay', { parent: 'request', error: 'no' })]), {}]),
  ]).flat();
  const cli = project();
  cli.write('traces.jsonl', toLines(lines));
  const [threads, alone] = await Promise.all(
    ['2', '0'].map(async (GOLDPAN_WORKERS) => {
      const data = ['--data', GOLDPAN_WORKERS];
      const { json, stderr } = await cli.run(['ingest', 'traces.jsonl', '--json', ...data], {
        env: { GOLDPAN_WORKERS },
      });
      const query = `SELECT trace_id, stratum, message_count, input_length, duplicate_of,
        replaceRegexpAll(trace, '_[a-z]{10}', '') AS trace FROM trace_facts LEFT JOIN candidates USING trace_id ORDER BY 1`;
      return { json, rejected: stderr.match(/traces\.jsonl:\d+/g), rows: await cli.sql(query, ...data) };
    }),
  );
  expect(threads).toEqual(alone);
  expect([threads.rows.length, threads.rejected.length]).toEqual([800, 8]);
  expect(JSON.stringify(threads.rows)).not.toContain('@example.com');
});

test.each([[['serve']], [['service', 'gateway']]])('%j refuses a bad number of threads at its start', async (args) => {
  const { status, stderr } = await project().run([...args, '--port', '0'], { env: { GOLDPAN_WORKERS: 'auto' } });
  expect([status, stderr]).toEqual([2, expect.stringContaining('GOLDPAN_WORKERS must be a whole number')]);
});
