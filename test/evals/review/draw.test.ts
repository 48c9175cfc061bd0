import { expect, test } from 'vitest';
import { drawForReview, drawStatus } from '../../../evals/review/draw.ts';
import { labelCandidate } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { traces, words } from '../../support/traces.ts';
import { cluster, reviewContextWith, storeCases } from './support.ts';

const reviewer = 'a';
const waiting = async (review) => (await reviewQueue(review, { draw: true, limit: 1000 })).entries;

async function labelAll(review, verdictOf) {
  const entries = await waiting(review);
  for (const [i, entry] of entries.entries()) {
    await labelCandidate(review, entry.trace_key, reviewer, { verdict: verdictOf(entry, i), reason: 'seen' });
  }
  return entries;
}

test('the second stage opens only after a first that does not decide, and half a stage gives no estimate', async () => {
  const review = await reviewContextWith(cluster('same', 300));
  const first = await drawForReview(review, { reviewer, margin: 0.3 });
  expect(first).toMatchObject({ stage: 1, state: 'reviewing', remaining: first.size, failure_rate: null });
  // Duplicates can end differently, so each is drawn in its own right.
  expect(await waiting(review)).toHaveLength(first.size);
  await labelCandidate(review, (await waiting(review))[0].trace_key, reviewer, { verdict: 'fine' });
  expect(await drawForReview(review, { reviewer })).toEqual({ ...first, remaining: first.size - 1 });
  await expect(drawForReview(review, { reviewer, margin: 0.1 })).rejects.toThrow('unfinished');

  await labelAll(review, (_, i) => (i % 2 ? 'fine' : 'failure'));
  expect((await drawStatus(review)).draw.state).toBe('needs_second_stage');
  expect(await drawForReview(review, { reviewer })).toMatchObject({ stage: 2, remaining: first.reserve });
  await labelAll(review, (_, i) => (i % 2 ? 'fine' : 'failure'));
  const { state, failure_rate } = await drawForReview(review, { reviewer });
  expect(state).toBe('finished');
  expect(failure_rate).toMatchObject({ reviewed: first.size + first.reserve, traces: 300, unobserved: 0 });
  expect(failure_rate.high - failure_rate.low).toBeLessThanOrEqual(0.6);

  await drawForReview(review, { reviewer, margin: 0.3, fresh: true });
  expect((await drawStatus(review)).failure_rate).toEqual(failure_rate);
});

test('labels count by their inclusion probability, and one from the queue for itself alone', async () => {
  const records = [...traces(360), ...traces(40, { outcome: 'failure' }, 'bad')];
  const review = await reviewContextWith(records, { sampling: { success_rate: 0.1 } });
  for (const id of ['bad-0', 'bad-1', 'bad-2', 'bad-3'])
    await labelCandidate(review, id, reviewer, { verdict: 'fine' });
  await drawForReview(review, { reviewer, margin: 0.3 });
  await labelAll(review, (entry) => (entry.stratum === 'failure' ? 'failure' : 'fine'));
  const draw = await drawForReview(review, { reviewer });
  expect(draw).toMatchObject({ stage: 1, state: 'finished' });
  expect(draw.failure_rate.estimate).toBeCloseTo(36 / 400, 10);
});

test('covered candidates are drawn from the holdout only, and what nobody judged widens the interval', async () => {
  const review = await reviewContextWith([...cluster('known', 201), ...traces(1)]);
  const [{ trace_id: source }] = (await reviewQueue(review)).entries;
  await storeCases(review, [{ id: 'case-1', said: words('known'), from: source }]);
  await drawForReview(review, { reviewer });
  const drawn = await labelAll(review, (entry) => (entry.trace_id === 't-0' ? 'dismissed' : 'failure'));
  expect(drawn.filter((entry) => !entry.holdout)).toMatchObject([{ trace_id: 't-0' }]);
  const { failure_rate } = await drawStatus(review);
  expect(failure_rate.estimate).toBe(1);
  expect(failure_rate.unobserved).toBeCloseTo(2 / 202, 10);
});

test('an empty store and a margin out of range are refused', async () => {
  const review = await reviewContextWith([]);
  await expect(drawForReview(review, { reviewer })).rejects.toThrow('goldpan ingest');
  await expect(drawForReview(review, { reviewer, margin: 0 })).rejects.toThrow('margin must be');
});
