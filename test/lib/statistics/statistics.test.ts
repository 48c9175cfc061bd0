// The expected values are from SciPy 1.17.1 and statsmodels 0.15.0.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  binomialTest,
  exactInterval,
  exactPairedTest,
  pairedDifferenceInterval,
  passAllOfK,
  wilsonInterval,
} from '../../../lib/statistics/intervals.ts';

const near = (value) => expect.closeTo(value, 9);

test.each([
  [0, 10, 0.95, 0.0, 0.277532799863, 0.0, 0.308497107819],
  [3, 10, 0.95, 0.107791267406, 0.603221852539, 0.066739511178, 0.65245285006],
  [10, 10, 0.95, 0.722467200137, 1.0, 0.691502892181, 1.0],
  [81, 263, 0.95, 0.255288519878, 0.366209576983, 0.252736745585, 0.367621922601],
  [2.5, 17.25, 0.9, 0.054796802473, 0.331338682728, 0.034147267777, 0.357041282707],
  [4990, 5000, 0.99, 0.995584851227, 0.999095228876, 0.995725310866, 0.9992562225],
])('proportion_confint of %d in %d, by wilson and beta', (successes, total, confidence, ...bounds) => {
  const intervals = [wilsonInterval, exactInterval].map((interval) => interval(successes, total, confidence));
  expect(intervals.flatMap(({ low, high }) => [low, high])).toEqual(bounds.map(near));
});

test.each([
  [0, 0, 1.0],
  [1, 0, 1.0],
  [5, 0, 0.0625],
  [6, 0, 0.03125],
  [2, 12, 0.012939453125],
  [7, 7, 1.0],
  [40, 65, 0.018740915408258018],
  [2400, 2600, 0.004883649737517494],
])('mcnemar(exact=True) of %d against %d', (onlyFirst, onlySecond, p) => {
  expect(exactPairedTest({ both: 3, onlyFirst, onlySecond, neither: 4 })).toEqual(near(p));
});

test.each([
  [0, 5000, 0.5, 0],
  [3, 40, 0.25, 0.009391360676501034],
  [0, 10, 0, 1],
  [1, 10, 0, 0],
  [10, 10, 1, 1],
  [499_000, 1_000_000, 0.5, 0.0456082998653896],
  [12, 1_000_000, 2e-5, 0.07802116568642749],
])('twice the smaller tail of binom at %d in %d, at the rate %d', (successes, total, rate, p) => {
  expect(binomialTest(successes, total, rate)).toEqual(near(p));
});

test.each([
  [36, 2, 12, 0, 0.056929584, 0.340427603],
  [20, 2, 12, 16, 0.0561564248, 0.3292069954],
  [54, 0, 0, 0, -0.0664135881, 0.0664135881],
  [3, 1, 0, 0, -0.6993581574, 0.2808272785],
  [0, 6, 0, 0, -1.0, -0.4479839562],
])(
  "Newcombe's formula on statsmodels' Wilson limits, for %d, %d, %d and %d",
  (both, onlyFirst, onlySecond, neither, low, high) => {
    expect(pairedDifferenceInterval({ both, onlyFirst, onlySecond, neither })).toEqual({
      low: near(low),
      high: near(high),
    });
  },
);

test('pass^k is hypergeom.pmf(k, 8, 6, k)', () => {
  const expected = [
    0.75, 0.5357142857142857, 0.35714285714285715, 0.2142857142857143, 0.10714285714285714, 0.03571428571428571, 0, 0,
  ];
  expect(passAllOfK(6, 8, 8)).toEqual(expected.map(near));
});

test('a paired interval has width, holds its difference, and mirrors when the runs change places', () => {
  const cell = fc.nat(200);
  fc.assert(
    fc.property(cell, cell, cell, cell, (both, onlyFirst, onlySecond, others) => {
      const neither = others + 1;
      const { low, high } = pairedDifferenceInterval({ both, onlyFirst, onlySecond, neither });
      const difference = (onlySecond - onlyFirst) / (both + onlyFirst + onlySecond + neither);
      expect(-1 <= low && low <= difference && difference <= high && high <= 1 && low < high).toBe(true);
      const mirrored = pairedDifferenceInterval({ both, onlyFirst: onlySecond, onlySecond: onlyFirst, neither });
      expect(mirrored).toEqual({ low: near(-high), high: near(-low) });
    }),
    { seed: 7 },
  );
});
