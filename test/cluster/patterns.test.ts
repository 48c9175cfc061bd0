import { expect, test } from 'vitest';
import { plantedMonth } from '../../bench/patterns/planted.ts';
import { project } from '../support/cli.ts';
import { eventually, installation, STAGES } from './support.ts';

test('a cluster keeps patterns current by itself, and has the ids and trends of an embedded store', async () => {
  const month = [...plantedMonth(3, 900, 0.05)];
  const embedded = project();
  await embedded.ingest(month);
  const listed = async (goldpan) => (await goldpan.run(['patterns', '--json'])).json.patterns;
  const expected = await listed(embedded);
  expect(expected.filter(({ trend }) => trend === 'new')).toHaveLength(1);

  const cluster = await installation();
  await cluster.up(...STAGES);
  await cluster.ingest(month, '--wait');
  const query = "SELECT trace_id FROM candidates WHERE pattern_id != '' ORDER BY trace_id";
  const members = await embedded.sql(query);
  await eventually(async () => expect(await cluster.sql(query)).toEqual(members));
  const counted = (patterns) => patterns.map(({ title, traces, trend }) => `${title} ${traces} ${trend}`).sort();
  const found = await listed(cluster);
  expect(counted(found)).toEqual(counted(expected));
  const idOfNew = (patterns) => patterns.find(({ trend }) => trend === 'new').id;
  expect(idOfNew(found)).toBe(idOfNew(expected));
});
