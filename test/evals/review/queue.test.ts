import { expect, test } from 'vitest';
import { reviewItem } from '../../../evals/review/context.ts';
import { labelCandidate } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { trace, words } from '../../support/traces.ts';
import { cluster, reviewContextWith, storeCases } from './support.ts';

const names = async (review, query = {}) =>
  (await reviewQueue(review, query)).entries.map(({ trace_id }) => trace_id.replace(/-\d+$/, ''));

const call = { id: '1', type: 'function', function: { name: 'refund', arguments: '{}' } };

test('the queue has one entry a cluster, the largest and worst first, with filters, search and pages', async () => {
  const review = await reviewContextWith([]);
  expect(await reviewQueue(review)).toMatchObject({ entries: [], total: 0, candidates: 0 });
  await review.push([
    ...cluster('calm', 9),
    ...cluster('wrong', 1, { outcome: 'failure', topic: 'billing' }),
    ...cluster('crash', 1, { error: { message: 'upstream timed out' }, agent: 'bank' }),
    ...cluster('often', 2),
    ...cluster('often', 3, { outcome: 'failure' }, 2),
    trace('parts-0', {
      messages: [
        { role: 'user', content: [{ type: 'text', text: "the RÉSUMÉ is 100% isn't it \\ here" }] },
        { role: 'assistant', content: 'the ledger is closed', tool_calls: [call] },
      ],
    }),
  ]);
  const { entries, total, facets } = await reviewQueue(review);
  expect(await names(review)).toEqual(['often', 'crash', 'wrong', 'calm', 'parts']);
  expect(total).toBe(5);
  expect(entries[0]).toMatchObject({ size: 5, stratum: 'failure', opening: words('often'), verdict: '' });
  expect(entries[4].opening).toMatch(/^the RÉSUMÉ is/);
  expect(facets.tools).toEqual([{ value: 'refund', candidates: 1 }]);

  for (const [query, found] of [
    [{ agent: ['bank'] }, ['crash']],
    [{ stratum: ['success'] }, ['often', 'calm', 'parts']],
    [{ topic: ['billing'] }, ['wrong']],
    [{ tool: ['refund'] }, ['parts']],
    [{ search: 'OUT upstream' }, ['crash']],
    [{ search: '"out upstream"' }, []],
    [{ search: "résumé 100% isn't \\" }, ['parts']],
    [{ search: 'ledger' }, ['parts']],
    [{ offset: 1, limit: 2 }, ['crash', 'wrong']],
  ]) {
    expect(await names(review, query), JSON.stringify(query)).toEqual(found);
  }
  expect(await reviewQueue(review, { offset: 99 })).toMatchObject({ entries: [], total: 5 });
  await expect(reviewQueue(review, { limit: 0 })).rejects.toThrow('The limit must be a whole number from 1 to 1,000.');
});

test('a label settles its cluster until a worse member arrives', async () => {
  const review = await reviewContextWith(cluster('same', 3));
  await labelCandidate(review, 'same-1', 'first', { verdict: 'fine' });
  expect(await names(review)).toEqual([]);
  expect((await reviewQueue(review, { status: 'labelled' })).entries).toMatchObject([{ trace_id: 'same-1' }]);
  await review.push(cluster('same', 1, { outcome: 'error' }, 3));
  expect((await reviewQueue(review)).entries).toMatchObject([{ trace_id: 'same-3', size: 4 }]);
});

test('a case takes its cluster out of the queue, but for the holdout, which cannot become a case', async () => {
  const review = await reviewContextWith(cluster('known', 200, { outcome: 'failure' }));
  const [first] = (await reviewQueue(review)).entries;
  expect(first).toMatchObject({ holdout: false, size: 200 });
  await labelCandidate(review, first.trace_key, 'first', { verdict: 'failure' }, async () => {
    await storeCases(review, [{ id: 'case-1', said: words('known'), from: first.trace_id }]);
    return 'case-1';
  });
  expect(await reviewItem(review, first.trace_id)).toMatchObject({ covered_by: 'case-1', case_ids: ['case-1'] });

  const { entries } = await reviewQueue(review);
  expect(entries).toMatchObject([{ holdout: true, covered_by: '' }]);
  const held = entries[0].trace_key;
  await expect(labelCandidate(review, held, 'first', { verdict: 'failure', case_id: 'c' })).rejects.toThrow('holdout');
  await labelCandidate(review, held, 'first', { verdict: 'failure' });
  expect(await names(review)).toEqual([]);
});

test('guarantee 4: the searchable words expire with their candidate', async () => {
  const review = await reviewContextWith(cluster('old', 1));
  expect(await names(review)).toEqual(['old']);
  await expire(review.database, Date.now() + 91 * 86_400_000);
  expect(await review.database.rows('SELECT request_text FROM goldpan.traces')).toEqual([{ request_text: '' }]);
  expect(await names(review)).toEqual([]);
});
