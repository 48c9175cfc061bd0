import { expect, test } from 'vitest';
import { adjustedMutualInformation } from '../../bench/topics/agreement.ts';
import { banking77, discoverIn, star } from '../../bench/topics/sets.ts';
import { scratchFolder } from '../support/cli.ts';

test.for([
  { name: 'Banking77', read: banking77, least: 0.76 },
  { name: 'STAR', read: star, least: 0.82 },
])('the topics of $name agree with its labels to $least', async ({ read, least }) => {
  const { topics, output } = await discoverIn(scratchFolder(), read());
  expect(JSON.parse(output)).toMatchObject({ grouped_by: 'meaning' });
  const labels = read().map(({ topic }) => topic);
  expect(adjustedMutualInformation(topics, labels)).toBeGreaterThan(least);
  expect(topics.join()).not.toMatch(/_|\d{4}/);
});

test('two stores with the same traces find the same topics, in any order of arrival', async () => {
  const set = banking77().filter((_, index) => index % 12 === 0);
  const { topics } = await discoverIn(scratchFolder(), set);
  expect((await discoverIn(scratchFolder(), set.toReversed())).topics.reverse()).toEqual(topics);
});
