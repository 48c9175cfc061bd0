import { expect, test } from 'vitest';
import { says, serve } from '../evals/runner/support.ts';
import { traces } from '../support/traces.ts';
import { eventually, installation, STAGES } from './support.ts';

test('two replicas and a restart share one budget, and judge no candidate twice', async () => {
  const standIn = await serve(() => says('{"reason": "It gave up.", "verdict": "fail", "failure_mode": "none"}'));
  const cluster = await installation();
  const judge = { base_url: standIn.baseUrl, model: 'm', daily_budget: 7 };
  cluster.write('goldpan.yaml', JSON.stringify({ judge }));
  const services = await cluster.up(...STAGES, 'contamination');
  const replicas = services.filter(({ name }) => name === 'contamination');
  await cluster.ingest(traces(12, { outcome: 'failure' }), '--wait');
  const status = async () => (await cluster.run(['judge', 'status', '--json'])).json;
  await eventually(async () => expect(await status()).toMatchObject({ requests_today: 7 }));
  await eventually(async () => expect(await cluster.sql('SELECT 1 FROM model_labels')).not.toEqual([]));

  await Promise.all(replicas.map((replica) => replica.stop()));
  await cluster.up('contamination');
  expect((await cluster.run(['judge', 'run', '--json'])).json).toMatchObject({ judged: 0, stopped: 'budget' });
  expect(standIn.requests).toHaveLength(7);
  // The budget also pays for the titles of patterns.
  const asked = standIn.requests.filter(({ body }) => body.response_format.json_schema.name === 'verdict');
  expect(new Set(asked.map(({ body }) => body.messages[1].content.split('\n')[1])).size).toBe(asked.length);
});
