import { expect, test } from 'vitest';
import { reviewItem } from '../../../evals/review/candidate.ts';
import { labelCandidate } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { trace, words } from '../../support/traces.ts';
import { cluster, deskWith, storeCases } from './support.ts';

const names = async (desk, query = {}) =>
  (await reviewQueue(desk, query)).entries.map(({ trace_id }) => trace_id.replace(/-\d+$/, ''));

const call = { id: '1', type: 'function', function: { name: 'refund', arguments: '{}' } };

test('the queue has one entry a cluster, the largest and worst first, with filters, search and pages', async () => {
  const desk = await deskWith([]);
  expect(await reviewQueue(desk)).toMatchObject({ entries: [], total: 0, candidates: 0 });
  await desk.push([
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
  const { entries, total, facets } = await reviewQueue(desk);
  expect(await names(desk)).toEqual(['often', 'crash', 'wrong', 'calm', 'parts']);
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
    expect(await names(desk, query), JSON.stringify(query)).toEqual(found);
  }
  expect(await reviewQueue(desk, { offset: 99 })).toMatchObject({ entries: [], total: 5 });
  await expect(reviewQueue(desk, { limit: 0 })).rejects.toThrow('The limit must be a whole number from 1 to 1,000.');
});

test('a label settles its cluster until a worse member arrives', async () => {
  const desk = await deskWith(cluster('same', 3));
  await labelCandidate(desk, 'same-1', 'first', { verdict: 'fine' });
  expect(await names(desk)).toEqual([]);
  expect((await reviewQueue(desk, { status: 'labelled' })).entries).toMatchObject([{ trace_id: 'same-1' }]);
  await desk.push(cluster('same', 1, { outcome: 'error' }, 3));
  expect((await reviewQueue(desk)).entries).toMatchObject([{ trace_id: 'same-3', size: 4 }]);
});

test('a case takes its cluster out of the queue, but for the holdout, which cannot become a case', async () => {
  const desk = await deskWith(cluster('known', 200, { outcome: 'failure' }));
  const [first] = (await reviewQueue(desk)).entries;
  expect(first).toMatchObject({ holdout: false, size: 200 });
  await labelCandidate(desk, first.trace_key, 'first', { verdict: 'failure' }, async () => {
    await storeCases(desk, [{ id: 'case-1', said: words('known'), from: first.trace_id }]);
    return 'case-1';
  });
  expect(await reviewItem(desk, first.trace_id)).toMatchObject({ covered_by: 'case-1', case_ids: ['case-1'] });

  const { entries } = await reviewQueue(desk);
  expect(entries).toMatchObject([{ holdout: true, covered_by: '' }]);
  const held = entries[0].trace_key;
  await expect(labelCandidate(desk, held, 'first', { verdict: 'failure', case_id: 'c' })).rejects.toThrow('holdout');
  await labelCandidate(desk, held, 'first', { verdict: 'failure' });
  expect(await names(desk)).toEqual([]);
});

test('guarantee 4: the searchable words expire with their candidate', async () => {
  const desk = await deskWith(cluster('old', 1));
  expect(await names(desk)).toEqual(['old']);
  await expire(desk.database, Date.now() + 91 * 86_400_000);
  expect(await desk.database.rows('SELECT request_text FROM goldpan.traces')).toEqual([{ request_text: '' }]);
  expect(await names(desk)).toEqual([]);
});
