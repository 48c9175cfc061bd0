import { expect, test } from 'vitest';
import { runs, withOutcome } from '../insights/risk/support.ts';
import { eventually, installation, STAGES } from './support.ts';

test('two replicas learn one model by themselves, and it orders the queue', async () => {
  const cluster = await installation();
  cluster.write('goldpan.yaml', JSON.stringify({ sampling: { success_rate: 1 } }));
  await cluster.up(...STAGES, 'contamination');
  await cluster.ingest([...runs('told', 24, withOutcome), ...runs('new', 4)], '--wait');
  const risky = "SELECT trace_id FROM candidates WHERE stratum = 'unknown' AND risk > 0.9 ORDER BY trace_id";
  await eventually(async () =>
    expect(await cluster.sql(risky)).toEqual([{ trace_id: 'new-bad-0' }, { trace_id: 'new-bad-2' }]),
  );
  expect((await cluster.run(['learn', '--json'])).json).toMatchObject({ status: 'learned', examples: 24 });
  const { entries } = (await cluster.run(['review', 'queue', '--stratum', 'unknown', '--json'])).json;
  expect(entries.map(({ trace_id }) => trace_id.split('-')[1])).toEqual(['bad', 'bad', 'good', 'good']);
});
