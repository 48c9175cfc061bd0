import { expect, test } from 'vitest';
import { raisedIn } from '../../../bench/patterns/months.ts';
import { linksOf } from '../../../insights/patterns/links.ts';
import { estimateInterval } from '../../../insights/patterns/list.ts';
import { trendOf } from '../../../insights/patterns/trend.ts';
import { seeded } from '../../../lib/statistics/permutation.ts';
import { freshStore } from '../../support/store.ts';

const LEVEL = 0.001;
const tally = (count, exposure, weight = 1) => ({
  exposure,
  estimated: count * weight,
  senders: count * weight,
  variance: count * weight * weight,
});
const days = (count, traffic = () => 200, weight = 1) =>
  Array.from({ length: 28 }, (_, day) => tally(count(day), traffic(day), weight));

test.for([
  ['new', 'it starts', days((day) => (day < 21 ? 0 : 3))],
  ['new', 'it builds up', days((day) => Math.max(0, day - 17))],
  ['new', 'it starts on the last day', days((day) => (day < 27 ? 0 : 6))],
  ['rising', 'it triples', days((day) => (day < 21 ? 3 : 9))],
  ['rising', 'it grows evenly', days((day) => 2 + day / 2)],
  ['falling', 'it stops', days((day) => (day < 21 ? 4 : 0))],
  ['falling', 'it came and went', days((day) => (day >= 10 && day < 18 ? 8 : 0))],
  [
    'falling',
    'traffic grows without it',
    days(
      () => 5,
      (day) => (day < 14 ? 100 : 500),
    ),
  ],
  [
    'steady',
    'it grows with the traffic',
    days(
      (day) => day + 1,
      (day) => 50 * (day + 1),
    ),
  ],
  ['steady', 'it happens at weekends only', days((day) => (day % 7 >= 5 ? 40 : 0))],
  ['steady', 'it is seen twice', days((day) => (day < 26 ? 0 : 1))],
  ['steady', 'two sampled traces stand for a hundred', days((day) => (day < 26 ? 0 : 1), undefined, 50)],
  [
    'steady',
    'it surely rises, by a tenth',
    days(
      (day) => (day < 14 ? 1000 : 1100),
      () => 1e5,
    ),
  ],
])('a pattern is %s when %s', ([trend, , periods]) => expect(trendOf(periods, LEVEL).trend).toBe(trend));

const variants = (...rows) =>
  rows.map(([agent, model, prompt_version, count, exposure]) => ({
    agent,
    model,
    prompt_version,
    ...tally(count, exposure),
  }));

test('a pattern is linked to the prompt version, and not to the model that mostly goes with it', () => {
  const cells = variants(
    ['a', 'old', 'v7', 0, 3000],
    ['a', 'new', 'v7', 0, 500],
    ['a', 'old', 'v8', 10, 200],
    ['a', 'new', 'v8', 50, 1000],
  );
  expect(linksOf(cells, LEVEL, 1)).toEqual(['prompt_version=v8']);
});

test("one agent's pattern is linked to the agent, and not to that agent's model or prompts", () => {
  const cells = variants(['a', 'm', 'v1', 20, 500], ['a', 'm', 'v2', 22, 500], ['b', 'n', 'w1', 0, 3000]);
  expect(linksOf(cells, LEVEL, 1)).toEqual(['agent=a']);
});

test('the interval of an estimate covers the truth, and has no width where all was kept', () => {
  expect(estimateInterval({ traces: 7, estimated: 7, variance: 0 })).toEqual({ low: 7, high: 7 });
  const random = seeded(11);
  let covered = 0;
  for (let run = 0; run < 400; run++) {
    const weights = Array.from({ length: 330 }, (_, i) => (i < 30 ? 1 : 20)).filter((weight) => random() * weight < 1);
    const sum = (term) => weights.reduce((total, weight) => total + term(weight), 0);
    const { low, high } = estimateInterval({
      traces: weights.length,
      estimated: sum((w) => w),
      variance: sum((w) => w * (w - 1)),
    });
    if (low <= 330 && high >= 330) covered++;
  }
  expect(covered / 400).toBeGreaterThan(0.92);
});

test('over hours or months, and among few users, a real rise is found with its prompt version, and bursts raise nothing', async () => {
  const { database } = await freshStore();
  for (const shape of [{ days: 0.25 }, { days: 180 }, { users: 25 }]) {
    const raised = await raisedIn(database, { seed: 5, traces: 3000, rise: 4, ...shape });
    expect(raised).toMatchObject([{ id: 'p-0', trend: 'rising', linked_to: ['prompt_version=v8'] }]);
  }
});

test('of 100 months with no change, at most 5 raise anything', { tags: ['large'], timeout: 600_000 }, async () => {
  const { database } = await freshStore();
  let alarms = 0;
  for (let seed = 1; seed <= 100; seed++) if ((await raisedIn(database, { seed, traces: 2000 })).length > 0) alarms++;
  expect(alarms).toBeLessThanOrEqual(5);
});
