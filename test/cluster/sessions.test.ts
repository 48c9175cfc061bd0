import { expect, test } from 'vitest';
import { conversations, KEPT_OF_CONVERSATIONS } from '../support/sessions.ts';
import { eventually, installation, STAGES } from './support.ts';

test('guarantees 2 and 6: two samplers keep the same traces of a conversation as the embedded one', async () => {
  const cluster = await installation();
  cluster.write('goldpan.yaml', JSON.stringify({ sampling: { success_rate: 0 } }));
  await cluster.up(...STAGES, 'sampler');
  await cluster.ingest(conversations(), '--wait');
  const kept = `SELECT concat(trace_id, ' ', stratum, ' ', sampling_rule, ' ', toString(inclusion_probability)) AS row
    FROM candidates ORDER BY trace_id`;
  const keys = "SELECT uniqExact(session_key) AS keys FROM trace_facts WHERE trace_id LIKE 'midway%'";
  await eventually(async () => {
    expect((await cluster.sql(kept)).map(({ row }) => row)).toEqual(KEPT_OF_CONVERSATIONS);
    expect(await cluster.sql(keys)).toEqual([{ keys: 1 }]);
  });
});
