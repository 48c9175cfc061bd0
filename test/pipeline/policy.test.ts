import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { insertRows } from '../../lib/store/connection/database.ts';
import { filesHolding, project, scratchFolder } from '../support/cli.ts';
import { soon } from '../support/serve.ts';
import { closeStore, freshStore, pipelineOn } from '../support/store.ts';
import { trace, traces } from '../support/traces.ts';

const POLICY = {
  gateway: { drop: ['cookie'] },
  sampling: { success_rate: 1 },
  privacy: {
    fields: { 'metadata.notes': 'drop' },
    patterns: [{ category: 'locker', pattern: 'LKR-\\d+' }],
    words: { name: ['qwixlo'] },
  },
};
const secretive = (id) =>
  trace(id, { metadata: { notes: 'sealed-note', cookie: 'crumb' } }, `open LKR-77 for qwixlo, ${id}`);
const SECRETS = /sealed-note|crumb|LKR-77|qwixlo/;
const stored = async ({ database }) => JSON.stringify(await database.rows('SELECT trace FROM goldpan.candidates'));

test('guarantee 12: ingest, replay and refilter without the config file loosen nothing and take nothing out', async () => {
  const cli = project();
  cli.write('goldpan.yaml', JSON.stringify(POLICY));
  await cli.ingest([secretive('a'), ...traces(20)]);
  rmSync(cli.path('goldpan.yaml'));
  expect((await cli.ingest([secretive('b')])).stderr).toContain('No config states `privacy`');
  expect((await cli.run(['replay', '--all', '--json'])).json).toMatchObject({ read: 22, stored: 22, demoted: 0 });
  expect((await cli.run(['privacy', 'refilter', '--json'])).json.filtered).toBe(0);
  const rows = await cli.sql('SELECT trace FROM candidates');
  expect(rows).toHaveLength(22);
  expect(JSON.stringify(rows)).not.toMatch(SECRETS);
  expect(filesHolding(cli.path('.goldpan'), 'qwixlo')).toEqual([]);
});

test('guarantee 12: only a config that states a part loosens it, and it says how', async () => {
  const store = await freshStore();
  await pipelineOn(store, POLICY);
  await (await pipelineOn(store, { run: { trials: 2 }, gateway: { pending_megabytes: 9 } }))([secretive('a')]);
  expect(await stored(store)).toContain('LOCKER_');
  expect(await stored(store)).not.toMatch(SECRETS);

  const said = [];
  const looser = { privacy: { allow: ['x1'] }, gateway: { drop: [] }, sampling: { success_rate: 0.9 } };
  await pipelineOn(store, looser, { advise: (text) => said.push(text) });
  expect(said).toEqual([
    "The config loosens this store's `privacy`: the field metadata.notes no longer gets the action drop; a pattern " +
      'for locker is gone or changed; 1 word of name will stay; the allow list has 1 more.',
    "The config loosens this store's `gateway.drop`: cookie is no longer dropped.",
    "The config loosens this store's `sampling`: success_rate falls from 1 to 0.9.",
  ]);
});

test('a running pipeline takes on a stricter policy, keeps its own against a looser one, and says both', async () => {
  const store = await freshStore();
  const said = [];
  const own = { sampling: POLICY.sampling, privacy: { words: { name: ['qwixlo'] } } };
  const send = await pipelineOn(store, own, { advise: (text) => said.push(text) });
  const until = (text) =>
    soon(async () => {
      await send([trace('probe')]);
      expect(said.join()).toMatch(text);
    });
  await pipelineOn(store, POLICY);
  await until(/older config.*`privacy`.*applies the store's/);
  await send([secretive('a')]);
  expect(await stored(store)).not.toMatch(SECRETS);

  await pipelineOn(store, { privacy: {} });
  await until(/older config.*`privacy`.*keeps to its own/);
  await send([secretive('b')]);
  expect(await stored(store)).not.toContain('qwixlo');
});

test('replay goes by the filter version that the rows have, and leaves no older text on disk', async () => {
  const cli = project();
  const replay = async () => (await cli.run(['replay', '--json'])).json;
  await cli.ingest([secretive('a'), secretive('b')], '--success-rate', '1');
  cli.write('goldpan.yaml', JSON.stringify({ privacy: POLICY.privacy }));
  expect(await replay()).toMatchObject({ read: 2, demoted: 0 });
  expect(filesHolding(cli.path('.goldpan'), 'LKR-77')).toEqual([]);

  const { database } = await freshStore(cli.path('.goldpan'));
  await database.command("ALTER TABLE goldpan.traces UPDATE filter_version = 'older' WHERE trace_id = 'a'");
  await closeStore();
  expect(await replay()).toMatchObject({ read: 1, outdated: 0 });
  expect(await replay()).toMatchObject({ read: 0 });
});

test('a store of 0.1.0 keeps its rules, and asks once for a privacy policy that it did not record', async () => {
  const store = await freshStore(scratchFolder());
  const sampling = { rules: [{ name: 'all', rate: 1 }], success_rate: 0.05, low_confidence_below: 0.5 };
  const settings = JSON.stringify({ sampling, mapping: {}, filter_version: '0123456789ab' });
  await insertRows(store.database, 'goldpan.configurations', [{ number: 1, settings }]);
  await expect(pipelineOn(store)).rejects.toThrow('did not record');
  await pipelineOn(store, { privacy: POLICY.privacy });
  await (await pipelineOn(store))([secretive('a')]);
  expect(await stored(store)).toContain('LOCKER_');
});
