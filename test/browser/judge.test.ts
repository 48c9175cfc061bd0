import { expect, test } from 'vitest';
import { aCase, JUDGED, says, scores, serve as standIn, writeCases } from '../evals/runner/support.ts';
import { project } from '../support/cli.ts';
import { serve } from '../support/serve.ts';
import { click, expectAccessible, sees, visit } from './support.ts';

test("a reviewer overrules a run's judge, and takes it back", async () => {
  const team = project();
  writeCases([aCase('polite', [JUDGED])], team.path('cases'));
  const { flags } = await standIn(({ model }) => (model === 'm' ? says('Gladly.') : scores(0.2)));
  const args = ['run', '--cases', 'cases', ...flags, '--judge-model', 'harsh', '--system-version', '1', '--json'];
  const { run_id } = (await team.run(args)).json;

  const server = await serve(team);
  const page = await visit(server, `/runs/${run_id}`, { name: 'lead' });
  await sees(page, 'The judge has not been checked');
  await expectAccessible(page);
  await click(page, 'Overrule the judge');
  await sees(page, '1 of 1 case passed');
  await sees(page, 'Overruled by lead');
  await click(page, 'Confirm the judge');
  await sees(page, '0 of 1 case passed');
  expect(await page.getByText('Confirmed by lead').count()).toBe(1);
});
