import { expect, test } from 'vitest';
import { labelCandidate, undoLabel } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { feedback, trace, words } from '../../support/traces.ts';
import { reviewContextWith, storeCases } from './support.ts';

const OPENING = 'Hello, I have a question about my policy';
const COMPLAINT = { outcome: undefined, feedback: [{ rating: 'negative' }] };

/** The texts are the user's and the agent's in turn. */
const talk = (id, texts, fields = {}) =>
  trace(id, {
    prompt_version: 'v1',
    messages: texts.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content })),
    ...fields,
  });
const queued = async (review) => (await reviewQueue(review)).entries.map((entry) => entry.trace_id);
const where = async ({ database }, condition) =>
  (await database.rows(`SELECT trace_id FROM goldpan.candidates WHERE ${condition}`)).map((row) => row.trace_id).sort();

test('guarantee 13: a case covers what was judged, and no conversation that goes on or fails in another way', async () => {
  const failed = { outcome: 'failure' };
  const review = await reviewContextWith([
    talk('source', [OPENING, 'Guten Tag!'], failed),
    talk('repeat', [OPENING.toUpperCase(), 'Guten Tag!'], COMPLAINT),
    talk('mended', [OPENING, 'Of course, what is it?']),
    talk('goes-on', [OPENING, 'Guten Tag!', 'Am I insured abroad?', 'No idea.'], failed),
    talk('goes-on-calmly', [OPENING, 'Of course.', 'Am I insured at sea?', 'Yes.']),
    talk('falls-silent', [OPENING, 'Guten Tag!', 'Cancel it'], failed),
    talk('other-answer', [OPENING, 'I have cancelled it.'], failed),
    talk('crash', [OPENING, 'Guten Tag!'], { error: { message: 'out of memory' } }),
    talk('other-agent', [OPENING, 'Of course, what is it?'], { agent: 'bank' }),
    talk('unread', ['Is hail insured?', 'Go away.'], COMPLAINT),
  ]);
  const context = { system_prompt_version: 'v1' };
  await storeCases(review, [
    { id: 'cut', said: OPENING, from: 'source', origin: { agent: 'shop' }, context },
    { id: 'by-hand', said: 'Is hail insured?', context },
  ]);
  expect(await where(review, "covered_by != ''")).toEqual(['mended', 'repeat', 'source']);
  expect(await where(review, "duplicate_of != ''")).toEqual([]);
  expect(await queued(review)).toEqual(expect.arrayContaining(['goes-on', 'falls-silent', 'crash', 'unread']));
});

test('guarantee 13: a label holds for the response that was read, and not for another answer, prompt, model or result', async () => {
  const asked = (id, answer, fields, address = 'bo@example.org') =>
    talk(id, [`Is hail insured? My email is ${address}.`, answer], { ...COMPLAINT, ...fields });
  const review = await reviewContextWith([asked('read', 'Yes, write to ana@example.org.', {}, 'ana@example.org')]);
  await labelCandidate(review, 'read', 'first', { verdict: 'fine' });
  const SAME = 'Yes, write to bo@example.org.';
  await review.push([asked('same', SAME)]);
  expect(await queued(review)).toEqual([]);

  const others = [
    asked('answer', 'Never. Go away.'),
    asked('address', 'Yes, write to cy@example.org.'),
    asked('prompt', SAME, { prompt_version: 'v2' }),
    asked('model', SAME, { model: 'next' }),
    asked('retrieved', SAME, { retrievals: [{ documents: ['Hail is excluded.'] }] }),
  ];
  for (const other of others) {
    await review.push([other]);
    expect(await queued(review)).toEqual([other.trace_id]);
    expect(await where(review, "duplicate_of = ''")).toContain(other.trace_id);
    await labelCandidate(review, other.trace_id, 'first', { verdict: 'failure' });
  }
  expect(await queued(review)).toEqual([]);
});

test('guarantee 13: a complaint or a message that comes after a label opens the candidate again', async () => {
  const review = await reviewContextWith([trace('calm'), trace('known')]);
  await labelCandidate(review, 'calm', 'first', { verdict: 'fine' });
  await labelCandidate(review, 'known', 'first', { verdict: 'failure' });
  await review.push([feedback('calm'), feedback('known')]);
  expect(await queued(review)).toEqual(['calm']);
  await labelCandidate(review, 'calm', 'first', { verdict: 'fine', revision: 1 });
  expect(await queued(review)).toEqual([]);
  await undoLabel(review, 'calm', 'first');
  expect(await queued(review)).toEqual(['calm']);
});

test('after a label, a cluster whose answers all differ gives way, and its commonest answer comes first', async () => {
  const some = (name, count, answer) =>
    Array.from({ length: count }, (_, i) => talk(`${name}-${i}`, [words(name), answer(i)], COMPLAINT));
  const review = await reviewContextWith([
    ...some('varied', 9, (i) => words(i < 7 ? i : 'twice')),
    ...some('steady', 3, () => 'No.'),
  ]);
  expect(await queued(review)).toEqual(['varied-0', 'steady-0']);
  await labelCandidate(review, 'varied-0', 'first', { verdict: 'failure' });
  expect(await queued(review)).toEqual(['steady-0', 'varied-7']);
});
