import { expect, test } from 'vitest';
import { says, serve as standIn } from '../evals/runner/support.ts';
import { project } from '../support/cli.ts';
import { serve, soon } from '../support/serve.ts';
import { trace } from '../support/traces.ts';
import { expectAccessible, sees, visit } from './support.ts';

test("guarantee 13: a model's verdict and a model's draft are shown as a model's, and as text", async () => {
  const reason = 'It said <img src=x onerror=alert(1)> and gave up.';
  const { baseUrl } = await standIn(() => says(JSON.stringify({ reason, verdict: 'fail', failure_mode: 'crash' })));
  const goldpan = project();
  goldpan.write('goldpan.yaml', JSON.stringify({ judge: { base_url: baseUrl, model: 'stand-in' } }));
  const draft = {
    id: 'drafted',
    origin: { generated_by: 'mcp:coder' },
    input: { messages: [{ role: 'user', content: 'Hi' }] },
  };
  goldpan.write('cases/drafted.yaml', JSON.stringify(draft));
  const server = await serve(goldpan);
  await server.post('/api/traces', [trace('t-1', { outcome: 'failure' })]);
  await goldpan.run(['case', 'push']);
  await soon(async () => expect(await goldpan.sql('SELECT 1 FROM model_labels')).toHaveLength(1));

  const page = await visit(server, '/review');
  await sees(page, /A model \(stand-in@\w+\) says "fail" \(crash\)\. It said <img/);
  await expectAccessible(page);
  await page.goto('/cases');
  await sees(page, 'by a model');
  await page.goto('/cases/drafted');
  await sees(page, 'a person must review it');
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('button', { name: 'Save revision' }).click();
  await page.getByText('a person must review it').waitFor({ state: 'detached' });
  await sees(page, 'A model, mcp:coder');
});
