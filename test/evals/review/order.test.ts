import { expect, test } from 'vitest';
import { labelCandidate } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { mutePattern, updatePatterns } from '../../../insights/patterns/index.ts';
import { trace, words } from '../../support/traces.ts';
import { reviewContextWith } from './support.ts';

function toolFails(tool, count, fields = { outcome: 'failure' }) {
  return Array.from({ length: count }, (_, i) => {
    const messages = [
      { role: 'user', content: words(`${tool} ${i}`) },
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: tool, arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'c', name: tool, content: `Error: the ${tool} service is down` },
      { role: 'assistant', content: 'That did not work.' },
    ];
    return trace(`${tool}-${i}`, { messages, ...fields });
  });
}

const entriesOf = async (review, query) => (await reviewQueue(review, query)).entries;
const kinds = (entries) => entries.map(({ trace_id }) => trace_id.split('-')[0]);

test('the queue is ordered by risk, then takes turns among patterns, with the muted ones last', async () => {
  const review = await reviewContextWith([
    trace('calm-0', { outcome: undefined }),
    ...toolFails('risky', 1, { outcome: undefined }),
    ...toolFails('refund', 6),
    ...toolFails('track', 3),
    ...toolFails('login', 3),
  ]);
  const before = await entriesOf(review);
  expect(kinds(before).slice(-2)).toEqual(['risky', 'calm']);
  expect(before[0].why).toEqual(['It was reported as a failure', expect.stringMatching(/tool/i)]);
  expect(await entriesOf(review, { signal: ['tool_error'] })).toHaveLength(13);

  await updatePatterns(review.store, review.config);
  const reported = { stratum: ['failure'] };
  const entries = await entriesOf(review, reported);
  for (const start of [0, 3, 6]) {
    expect(kinds(entries.slice(start, start + 3)).sort()).toEqual(['login', 'refund', 'track']);
  }
  expect(await entriesOf(review, { ...reported, offset: 2, limit: 3 })).toEqual(entries.slice(2, 5));

  // Whoever always takes the first entry meets each pattern in turn too.
  const met = [];
  for (let i = 0; i < 4; i++) {
    const [first] = await entriesOf(review, reported);
    await labelCandidate(review, first.trace_key, 'me', { verdict: 'failure' });
    met.push(first.pattern_id);
  }
  expect(new Set(met).size).toBe(3);
  expect(met[3]).toBe(met[0]);

  const { pattern_id } = entries.find(({ trace_id }) => trace_id.startsWith('refund'));
  const members = await entriesOf(review, { pattern: [pattern_id] });
  expect(new Set(kinds(members))).toEqual(new Set(['refund']));
  await mutePattern(review.store, pattern_id);
  expect(kinds(await entriesOf(review)).slice(-members.length - 1)).toEqual(['calm', ...kinds(members)]);
});
