import { expect, test } from 'vitest';
import { project } from '../../support/cli.ts';
import { traces } from '../../support/traces.ts';

test('from an empty store, through a labelled draw, to a failure rate past its threshold', {
  tags: 'slow',
}, async () => {
  const goldpan = project();
  const review = (...args) => goldpan.run(['review', ...args, '--json']);
  goldpan.write('goldpan.yaml', 'health: { max_failure_rate: 10% }');
  expect(await goldpan.run(['health'])).toMatchObject({ status: 0, stdout: expect.stringContaining('goldpan ingest') });

  await goldpan.ingest(traces(2, { outcome: 'failure' }));
  const { trace_ids } = (await review('draw')).json;
  const { candidate } = (await review('next', '--draw', '--reviewer', 'a')).json;
  expect(trace_ids).toEqual([candidate.trace_id]);
  expect((await review('label', candidate.trace_id, 'fine', '--reviewer', 'b')).status).toBe(2);
  expect((await review('label', candidate.trace_id, 'failure', '--reviewer', 'a')).json.revision).toBe(1);

  const second = (await review('draw')).json;
  expect(second).toMatchObject({ stage: 1, state: 'finished', trace_ids: [] });
  expect(await goldpan.run(['health', '--json'])).toMatchObject({
    status: 1,
    json: { healthy: false, failure_rate: { estimate: 1, reviewed: 1, traces: 2 } },
  });
});
