import { expect, test } from 'vitest';
import { project, toLines } from '../../support/cli.ts';
import { serve, soon } from '../../support/serve.ts';
import { runs } from './support.ts';

test('`serve` learns by itself as labels come, and scores the traces that arrive later', {
  tags: ['large'],
}, async () => {
  const cli = project();
  const server = await serve(cli, ['--success-rate', '1']);
  const post = (records) => server.post('/api/traces', records);
  const riskOf = async (id) => (await cli.sql(`SELECT risk FROM candidates WHERE trace_id = '${id}'`))[0].risk;
  const seen = runs('seen', 24);
  await post(seen);
  expect((await cli.run(['learn'])).stdout).toContain('Too little to learn from.');

  const labels = seen.map(({ trace_id }, i) => ({ trace_id, failed: i % 2 === 0 }));
  await cli.run(['review', 'import', cli.write('labels.jsonl', toLines(labels))]);
  await soon(async () => expect(await riskOf('seen-bad-0')).toBeGreaterThan(0.9));
  await post(runs('later', 2));
  await soon(async () => expect(await riskOf('later-bad-0')).toBeGreaterThan(0.9));
  expect((await server.get('/metrics')).text).toMatch(/goldpan_risk_auc\{ranking="learned"\} 1/);
  expect((await cli.run(['review', 'show', 'later-bad-0'])).stdout).toMatch(/^- The agent writes .*known failures$/m);

  await cli.run(['forget', '--trace', 'seen-bad-0']);
  await soon(async () => expect(await riskOf('later-bad-0')).toBeGreaterThan(0.9));
  expect(JSON.parse((await cli.run(['learn', '--json'])).stdout)).toMatchObject({ status: 'learned', failures: 11 });
  expect(await server.stop()).toMatchObject({ status: 0 });
  expect(server.log()).not.toContain('An enricher failed');

  await cli.ingest(runs('file', 1), '--success-rate', '1');
  expect(await riskOf('file-bad-0')).toBeGreaterThan(0.9);
});
