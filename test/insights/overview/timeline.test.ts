import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bucketsFor, versionChanges } from '../../../insights/overview/timeline.ts';
import { DAY_MS, HOUR_MS } from '../../../lib/domain/time.ts';
import { runs } from '../../support/runs.ts';

const START = Date.UTC(2026, 2, 1, 9, 30);

describe('the step of the timeline', () => {
  test.each([
    ['a month', 30 * DAY_MS, 5000, DAY_MS],
    ['a busy two days', 2 * DAY_MS, 50_000, HOUR_MS],
    ['a quiet two weeks', 14 * DAY_MS, 500, DAY_MS],
    ['a year', 365 * DAY_MS, 50_000, 7 * DAY_MS],
    ['one moment', 0, 10, 60_000],
  ])('of %s', (_name, span, traces, step) => {
    expect(bucketsFor(START, START + span, traces).step_ms).toBe(step);
  });

  test('puts the first trace in the first bucket and the last in the last, with at most 100', () => {
    fc.assert(
      fc.property(fc.nat(365 * DAY_MS), fc.nat(DAY_MS), fc.integer({ min: 1, max: 1e7 }), (span, shift, traces) => {
        const first = START + shift;
        const { start, step_ms, count } = bucketsFor(first, first + span, traces);
        const bucketOf = (time) => Math.floor((time - start) / step_ms);
        expect([bucketOf(first), bucketOf(first + span)]).toEqual([0, count - 1]);
        expect(count).toBeLessThanOrEqual(100);
      }),
      runs(200),
    );
  });
});

describe('a version change', () => {
  /** Each day gives the traces of each version. */
  const usesOf = (days, agent = 'shop') =>
    days.flatMap(
      (versions, bucket) =>
        Object.entries(versions).map(([value, traces]) => {
          const first = new Date(START + bucket * DAY_MS).toISOString();
          return { agent, field: 'prompt_version', value, bucket, traces, first };
        }),
      runs(200),
    );
  const changesIn = (uses) =>
    versionChanges(uses).map(({ bucket, previous, value }) => `${bucket} ${previous}>${value}`);

  test('is marked where the new version starts, and again where the old one comes back', () => {
    const days = [{ v7: 50 }, { v7: 45, v8: 5 }, { v8: 50 }, { v8: 40, v7: 10 }, { v7: 50 }];
    expect(changesIn(usesOf(days))).toEqual(['1 v7>v8', '3 v8>v7']);
  });

  test('is not marked for versions that run side by side, a rare one that shows up again, or a new agent', () => {
    const days = [
      { a: 26, b: 24, rare: 1 },
      { a: 23, b: 27 },
      { a: 28, b: 22, rare: 1 },
    ];
    expect(changesIn([...usesOf(days), ...usesOf([{}, {}, { c: 40 }], 'bank')])).toEqual([]);
  });

  test('is left out, past a dozen, where it has the fewest traces', () => {
    const days = Array.from({ length: 30 }, (_, day) => ({ [`v${day}`]: day === 20 ? 500 : 5 }));
    const changes = changesIn(usesOf(days));
    expect(changes).toHaveLength(12);
    expect(changes).toContain('20 v19>v20');
  });
});
