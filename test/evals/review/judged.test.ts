import { expect, test } from 'vitest';
import { labelCandidate, undoLabel } from '../../../evals/review/labels.ts';
import { reviewQueue } from '../../../evals/review/queue.ts';
import { feedback, trace, words } from '../../support/traces.ts';
import { deskWith, storeCases } from './support.ts';

const OPENING = 'Hello, I have a question about my policy';
const COMPLAINT = { outcome: undefined, feedback: [{ rating: 'negative' }] };

/** The texts are the user's and the agent's in turn. */
const talk = (id, texts, fields = {}) =>
  trace(id, {
    prompt_version: 'v1',
    messages: texts.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content })),
    ...fields,
  });
const queued = async (desk) => (await reviewQueue(desk)).entries.map((entry) => entry.trace_id);
const where = async ({ database }, condition) =>
  (await database.rows(`SELECT trace_id FROM goldpan.candidates WHERE ${condition}`)).map((row) => row.trace_id).sort();

test('guarantee 13: a case covers what was judged, and no conversation that goes on or fails in another way', async () => {
  const failed = { outcome: 'failure' };
  const desk = await deskWith([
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
  await storeCases(desk, [
    { id: 'cut', said: OPENING, from: 'source', origin: { agent: 'shop' }, context },
    { id: 'by-hand', said: 'Is hail insured?', context },
  ]);
  expect(await where(desk, "covered_by != ''")).toEqual(['mended', 'repeat', 'source']);
  expect(await where(desk, "duplicate_of != ''")).toEqual([]);
  expect(await queued(desk)).toEqual(expect.arrayContaining(['goes-on', 'falls-silent', 'crash', 'unread']));
});

test('guarantee 13: a label holds for the response that was read, and not for another answer, prompt, model or result', async () => {
  const asked = (id, answer, fields) => talk(id, ['Is hail insured?', answer], { ...COMPLAINT, ...fields });
  const desk = await deskWith([asked('read', 'Yes, write to ana@example.org.')]);
  await labelCandidate(desk, 'read', 'first', { verdict: 'fine' });
  const SAME = 'Yes, write to bo@example.org.';
  await desk.push([asked('same', SAME)]);
  expect(await queued(desk)).toEqual([]);

  const others = [
    asked('answer', 'Never. Go away.'),
    asked('prompt', SAME, { prompt_version: 'v2' }),
    asked('model', SAME, { model: 'next' }),
    asked('retrieved', SAME, { retrievals: [{ documents: ['Hail is excluded.'] }] }),
  ];
  for (const other of others) {
    await desk.push([other]);
    expect(await queued(desk)).toEqual([other.trace_id]);
    expect(await where(desk, "duplicate_of = ''")).toContain(other.trace_id);
    await labelCandidate(desk, other.trace_id, 'first', { verdict: 'failure' });
  }
  expect(await queued(desk)).toEqual([]);
});

test('guarantee 13: a complaint or a message that comes after a label opens the candidate again', async () => {
  const desk = await deskWith([trace('calm'), trace('known')]);
  await labelCandidate(desk, 'calm', 'first', { verdict: 'fine' });
  await labelCandidate(desk, 'known', 'first', { verdict: 'failure' });
  await desk.push([feedback('calm'), feedback('known')]);
  expect(await queued(desk)).toEqual(['calm']);
  await labelCandidate(desk, 'calm', 'first', { verdict: 'fine', revision: 1 });
  expect(await queued(desk)).toEqual([]);
  await undoLabel(desk, 'calm', 'first');
  expect(await queued(desk)).toEqual(['calm']);
});

test('after a label, a cluster whose answers all differ gives way, and its commonest answer comes first', async () => {
  const some = (name, count, answer) =>
    Array.from({ length: count }, (_, i) => talk(`${name}-${i}`, [words(name), answer(i)], COMPLAINT));
  const desk = await deskWith([
    ...some('varied', 9, (i) => words(i < 7 ? i : 'twice')),
    ...some('steady', 3, () => 'No.'),
  ]);
  expect(await queued(desk)).toEqual(['varied-0', 'steady-0']);
  await labelCandidate(desk, 'varied-0', 'first', { verdict: 'failure' });
  expect(await queued(desk)).toEqual(['steady-0', 'varied-7']);
});
