import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flagMissedValue } from '../../../evals/cases/flag.ts';
import { importLabels } from '../../../evals/review/import.ts';
import { labelCandidate } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { forget } from '../../../governance/erasure/forget.ts';
import { learn } from '../../../insights/risk/learn.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { readModel } from '../../../lib/store/insights/risk-model.ts';
import { reviewContextWith } from '../../evals/review/support.ts';
import { scratchFolder, toLines } from '../../support/cli.ts';
import { feedback } from '../../support/traces.ts';
import { coin, run, runs, withOutcome } from './support.ts';

const risks = async ({ database }, view = 'candidates') =>
  Object.fromEntries(
    (await database.rows(`SELECT trace_id, risk FROM goldpan.${view}`)).map((row) => [row.trace_id, row.risk]),
  );

test("it learns from outcomes, feedback and people's labels, and never from a model's", async () => {
  const review = await reviewContextWith([...runs('new', 10), ...runs('seen', 12), run('praised', false)]);
  const file = join(scratchFolder(), 'labels.jsonl');
  const verdicts = runs('seen', 12).map(({ trace_id }, i) => ({ trace_id, verdict: i % 2 ? 'fine' : 'failure' }));
  writeFileSync(file, toLines(verdicts));
  await importLabels(review, file, 'me', { model: 'some-model' });
  expect(await learn(review.database)).toMatchObject({
    status: 'too_few',
    message: expect.stringContaining('The store has 0 failures and 0 successes.'),
  });

  await importLabels(review, file, 'me');
  await review.push([...runs('told', 20, withOutcome), feedback('praised', 'positive')]);
  await review.push([run('spam', false, { outcome: 'failure' }), run('mistaken', false, { outcome: 'failure' })]);
  await labelCandidate(review, 'spam', 'me', { verdict: 'dismissed', reason: 'spam' });
  await labelCandidate(review, 'mistaken', 'me', { verdict: 'fine' });
  const facts = await risks(review, 'trace_facts');
  const learning = await learn(review.database);
  expect(learning).toMatchObject({
    status: 'learned',
    version: expect.stringMatching(/^1-[0-9a-f]{8}$/),
    failures: 16,
    successes: 18,
    known_from: { outcomes: 20, feedback: 1, labels: 13 },
    quality: { auc: 1, signals_auc: 0.5 },
  });
  const learned = await risks(review);
  expect(learned['new-bad-0']).toBeGreaterThan(0.9);
  expect(learned['new-good-1']).toBeLessThan(0.1);
  expect(await risks(review, 'trace_facts')).toEqual(facts);
  expect(await learn(review.database)).toEqual(learning);

  const { entries } = await reviewQueue(review, { stratum: ['unknown'], search: 'new-' });
  expect(entries.map(({ trace_id }) => trace_id.split('-')[1])).toEqual([
    ...Array(5).fill('bad'),
    ...Array(5).fill('good'),
  ]);
  expect(entries[0].why.join()).toMatch(/The agent writes .*voucher/);
  expect(entries.at(-1).why).toEqual([]);

  // Guarantee 13: a low learned risk does not outlast the conversation that it was given to.
  const { messages } = run('new-good-1', false);
  const demand = { role: 'user', content: 'Let me speak to a real person.' };
  await review.push([run('new-good-1', false, { messages: [...messages, demand] })]);
  expect((await risks(review))['new-good-1']).toBe((await risks(review, 'trace_facts'))['new-good-1']);
});

test("with one class or random outcomes, the signals' ranking stays", { tags: ['large'] }, async () => {
  const review = await reviewContextWith(runs('bad', 24, () => withOutcome(true)));
  expect(await learn(review.database)).toMatchObject({ status: 'too_few', failures: 24, successes: 0 });
  await review.push(runs('any', 60, (_, i) => withOutcome(coin(i))));
  expect(await learn(review.database)).toMatchObject({ status: 'no_better', version: null });
  expect(await risks(review)).toEqual(await risks(review, 'trace_facts'));
});

test('a model that is no better leaves the ranking of the last one, until an erasure', {
  tags: ['large'],
}, async () => {
  const review = await reviewContextWith([...runs('told', 24, withOutcome), ...runs('new', 4)]);
  const { version } = await learn(review.database);
  const before = await risks(review);
  await review.push(runs('contrary', 24, (failed) => withOutcome(!failed)));
  expect(await learn(review.database)).toMatchObject({ status: 'no_better', version });
  const after = await risks(review);
  expect(after).toMatchObject(before);
  expect(after['contrary-bad-0']).toBeGreaterThan(0.9);

  await forget(review.store, { trace: 'told-good-1' });
  expect(await learn(review.database)).toMatchObject({ status: 'no_better', version: null });
  expect(await risks(review)).toEqual(await risks(review, 'trace_facts'));
});

test('guarantees 4 and 10: a model and its reasons go with what is flagged, erased or expired', {
  tags: 'slow',
}, async () => {
  const review = await reviewContextWith(runs('told', 24, withOutcome));
  const { database, store, config } = review;
  const partsOnDisk = async () =>
    (await database.rows("SELECT 1 FROM system.parts WHERE table = 'risk_model' AND rows > 0 AND _state != ''")).length;
  const reasons = async () => JSON.stringify(await database.rows('SELECT reasons FROM goldpan.learned_risks'));

  await learn(database);
  expect(Buffer.from((await readModel(database)).bytes).includes('voucher')).toBe(false);
  expect(await reasons()).toContain('voucher');
  await flagMissedValue(store, config, 'told-bad-0', { value: 'voucher', category: 'name' });
  expect(await partsOnDisk()).toBe(0);
  expect(await reasons()).not.toContain('voucher');

  expect(await learn(database)).toMatchObject({ version: expect.stringMatching(/^2-/) });
  await forget(store, { trace: 'told-good-1' });
  expect(await partsOnDisk()).toBe(0);
  expect(await risks(review)).toEqual(await risks(review, 'trace_facts'));

  expect(await learn(database)).toMatchObject({ status: 'learned', successes: 11 });
  expect(await expire(database, Date.now() + 91 * 86_400_000)).toEqual([]);
  expect(await partsOnDisk()).toBe(0);
  expect(await reasons()).toBe('[]');
});
