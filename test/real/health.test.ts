import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { healthReport } from '../../evals/health/health.ts';
import { drawForReview } from '../../evals/review/draw.ts';
import { labelCandidate } from '../../evals/review/labels.ts';
import { reviewQueue } from '../../evals/review/queue.ts';
import { freezeCases, reviewContextWith } from '../evals/review/support.ts';
import { fromLines, SHARED } from '../support/cli.ts';

test('on real traces, failures as cases show no drift, and a draw gives the known failure rate', async () => {
  const records = ['airline', 'retail', 'telecom'].flatMap((name) =>
    fromLines(readFileSync(join(SHARED, `data/traces/${name}.jsonl`), 'utf8')),
  );
  const review = await reviewContextWith(records, { sampling: {} });
  await drawForReview(review, { reviewer: 'outcome' });
  // The recorded outcome stands in for a reviewer. Each stratum is then all of one verdict, so the estimate is exact.
  for (const { trace_key, stratum } of (await reviewQueue(review, { draw: true, limit: 1000 })).entries) {
    await labelCandidate(review, trace_key, 'outcome', { verdict: stratum === 'success' ? 'fine' : 'failure' });
  }
  const sources = await review.database.rows(
    "SELECT trace_id FROM goldpan.candidates WHERE stratum = 'failure' ORDER BY cityHash64(trace_id) LIMIT 40",
  );
  await freezeCases(
    review,
    sources.map(({ trace_id }, i) => ({ id: `c-${i}`, said: `request ${i}`, from: trace_id })),
  );

  const { failure_rate, datasets, healthy } = await healthReport(review);
  expect(failure_rate.estimate).toBeCloseTo(219 / 544, 10);
  expect(datasets).toMatchObject([{ compared: 40, drift: Array(4).fill({ drifted: false }) }]);
  expect(healthy).toBe(true);
});
