import { expect, test } from 'vitest';
import { compareRuns, comparisonOutcome, markdownComparison } from '../../evals/comparison.ts';
import { aCase, JUDGED, mocked, runCase, SAYS_OK } from './runner/support.ts';

const STATUS = { p: 'passed', f: 'failed', e: 'errored' };

/** One letter a case. */
function run(letters, fields = {}, byCase = {}) {
  const results = [...letters].map((letter, i) => ({
    case_id: `c${i}`,
    case_hash: `h${i}`,
    status: STATUS[letter],
    failure_mode: i % 2 ? 'odd' : 'even',
    failed_assertions: letter === 'f' ? ['must_not'] : [],
    trials_passed: letter === 'p' ? 4 : 2,
    judged: false,
    ...byCase[i],
  }));
  const errored = results.filter(({ status }) => status === 'errored').length;
  const versions = { run_id: 'r', dataset: 'd', dataset_version: 'd@1', dataset_hash: 'h', judge_version: 'j@1' };
  return { ...versions, finished_at: 'now', gating: true, trials: 4, errored, results, ...fields };
}

test('flips are named by failure mode and assertion, though the rate stands still', () => {
  const comparison = compareRuns(run('pfpf'), run('fppf'));
  expect(comparison).toMatchObject({
    regressed: ['c0'],
    fixed: ['c1'],
    difference: 0,
    verdict: 'inconclusive',
    by_failure_mode: { even: { regressed: ['c0'] }, odd: { fixed: ['c1'] } },
    by_assertion: { must_not: { regressed: ['c0'], fixed: ['c1'] } },
  });
  expect(comparison.a.pass_k).toEqual([0.75, expect.closeTo(7 / 12), 0.5, 0.5]);
  expect(comparisonOutcome(comparison)).toBe('failed');
  expect(comparisonOutcome(compareRuns(run('p'), run('f', { gating: false })))).toBe('passed');
});

test.each([
  ['pppppp', 'fffffp', 'inconclusive', 0.0625],
  ['pppppp', 'ffffff', 'worse', 0.03125],
  ['ffffff', 'pppppp', 'better', 0.03125],
  ['ffffffp', 'ppppppe', 'inconclusive', 0.125],
])('%s to %s is %s', (before, after, verdict, p) => {
  expect(compareRuns(run(before), run(after))).toMatchObject({ verdict, p_value: expect.closeTo(p, 9) });
});

test('guarantee 9: an errored case is no flip, stays in the denominator, and widens the interval', () => {
  const [sound, errored] = [compareRuns(run('ppff'), run('pppf')), compareRuns(run('ppff'), run('pepe'))];
  expect(errored).toMatchObject({
    regressed: [],
    fixed: ['c2'],
    errored: ['c1', 'c3'],
    difference: 0.25,
    b: { pass_rate: 0.5 },
  });
  expect(errored.interval.low < sound.interval.low && errored.interval.high > sound.interval.high).toBe(true);
  expect(comparisonOutcome(errored)).toBe('errored');
});

test('guarantee 8: two dataset versions are refused, and a split tells system change from dataset change', () => {
  const [a, b] = [
    run('pfp'),
    run('ppfff', { dataset_hash: 'other', dataset_version: 'd@2' }, { 2: { case_hash: 'edited' } }),
  ];
  expect(() => compareRuns(a, b)).toThrow(/d@1 and d@2.*--split/);
  expect(compareRuns(a, b, { split: true })).toMatchObject({
    regressed: [],
    fixed: ['c1'],
    only_in_b: ['c2', 'c3', 'c4'],
    split: { system_change: 0.5, unattributed: expect.closeTo(2 / 5 - 2 / 3 - 0.5) },
    not_compared: [
      { case_id: 'c2', reason: 'changed', before: 'passed', after: 'failed' },
      { case_id: 'c3', reason: 'only_after', before: null, after: 'failed' },
      { case_id: 'c4', reason: 'only_after', before: null, after: 'failed' },
    ],
  });
});

test('guarantee 8: two judges are refused, and a split leaves the judged cases out', () => {
  const judged = { 0: { judged: true } };
  const [a, b] = [run('pp', {}, judged), run('ff', { judge_version: 'j@2' }, judged)];
  expect(() => compareRuns(a, b)).toThrow(/two judges.*--split/);
  expect(compareRuns(a, b, { split: true }).regressed).toEqual(['c1']);
});

test('an unfinished run is refused', () => {
  expect(() => compareRuns(run('p'), run('', { finished_at: null }))).toThrow('--resume');
});

const ORIGINAL = aCase('a', [SAYS_OK], { context: { tool_mocks: { find: { returns: 1 } } } });

async function splitAcross(original, edit) {
  const runOf = async (one, answer, dataset_hash) =>
    run('', {
      dataset_hash,
      results: [
        await runCase(
          one,
          mocked(() => answer),
        ),
        ...run('p').results,
      ],
    });
  const [a, b] = [await runOf(original, 'ok', 'one'), await runOf({ ...original, ...edit }, 'no', 'two')];
  return compareRuns(a, b, { split: true });
}

test.for([
  { origin: { reason: 'Reworded.' }, severity: 'high', tags: ['new'], note: 'A field of our own.' },
  { expected: { behavior: 'Says that all is well.' } },
  { assertions: [{ ...SAYS_OK, name: 'agrees', description: 'Now explained.' }] },
])('a regression still counts after the edit %j', async (edit) => {
  const comparison = await splitAcross(ORIGINAL, edit);
  expect(comparison).toMatchObject({ regressed: ['a'], split: { system_change: -0.5, unattributed: 0 } });
  expect(comparisonOutcome(comparison)).toBe('failed');
});

test.for([
  { input: { messages: [{ role: 'user', content: 'Another question' }] } },
  { context: { tool_mocks: { find: { returns: 2 } } } },
  { context: { ...ORIGINAL.context, retrieved_chunks: ['A document.'] } },
  { expected: { must_not: ['no'] } },
  { assertions: [{ ...SAYS_OK, values: ['fine'] }] },
])('a case is listed with both verdicts after the edit %j', async (edit) => {
  const comparison = await splitAcross(ORIGINAL, edit);
  expect(comparison).toMatchObject({ regressed: [], split: { unattributed: -0.5, dataset_change: -0.5 } });
  expect(markdownComparison(comparison)).toContain('`a`, passed before, failed after (the case changed)');
});

test('what a judge is told to expect is part of the test', async () => {
  const { not_compared } = await splitAcross(aCase('a', [SAYS_OK, JUDGED]), { expected: { answer: 'Yes.' } });
  expect(not_compared).toMatchObject([{ case_id: 'a', reason: 'changed' }]);
});
