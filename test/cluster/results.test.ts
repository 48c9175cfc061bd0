import { expect, test } from 'vitest';
import { aCase, askedIn, SAYS_OK, says, serve, status, writeCases } from '../evals/runner/support.ts';
import { eventually, installation } from './support.ts';

test('guarantees 2, 3 and 9: results reach the store through their topic, filtered, and a retry replaces its row', async () => {
  const cluster = await installation();
  let healthy = false;
  const model = await serve((body) =>
    askedIn(body) === 'b' && !healthy ? status(500) : says('ok, ines.roth@mailbox.org'),
  );
  const cases = writeCases([aCase('a'), aCase('b', [SAYS_OK])]);
  const args = [
    'run',
    '--cases',
    cases,
    ...model.flags,
    '--system-version',
    'v1',
    '--trials',
    '2',
    '--retries',
    '0',
    '--json',
  ];
  const statuses = async () =>
    (await cluster.sql('SELECT status FROM results ORDER BY case_id')).map((row) => row.status);

  expect(await cluster.run(args)).toMatchObject({ status: 3, json: { passed: 1, errored: 1 } });
  expect(await statuses()).toEqual([]);
  await cluster.up('results');
  await eventually(async () => expect(await statuses()).toEqual(['passed', 'passed', 'errored', 'errored']));

  healthy = true;
  expect(await cluster.run([...args, '--resume'])).toMatchObject({ status: 0 });
  await eventually(async () =>
    expect(await cluster.sql('SELECT passed, errored FROM runs')).toEqual([{ passed: 2, errored: 0 }]),
  );

  const messages = await cluster.read('results');
  expect(messages.filter(({ value }) => value.includes('ines.roth'))).toEqual([]);
  const stale = messages.filter(({ value }) => value.includes('HTTP 500'));
  await cluster.bus.send(
    { name: 'results' },
    stale.map(({ value }) => ({ key: null, value })),
  );
  await eventually(async () => {
    const positions = await cluster.bus.admin.positions(cluster.bus.fullName('results'), [
      cluster.bus.fullName('results'),
    ]);
    expect(positions.reduce((sum, at) => sum + at.committed, 0)).toBe(messages.length + 2);
  });
  expect(await statuses()).toEqual(Array(4).fill('passed'));
});
