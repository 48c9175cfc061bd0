import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveCase } from '../../../evals/cases/save.ts';
import { backUp, restore } from '../../../governance/backup.ts';
import { forget, liftBar } from '../../../governance/erasure/forget.ts';
import { hintOf } from '../../../lib/privacy/mentions.ts';
import { insertRows } from '../../../lib/store/connection/database.ts';
import { finishErasures } from '../../../lib/store/erasure/erasure.ts';
import { aCase, curatorOn } from '../../support/cases.ts';
import { project, scratchFolder, toLines } from '../../support/cli.ts';
import { freshStore, pipelineOn } from '../../support/store.ts';
import { feedback, trace, words } from '../../support/traces.ts';

const DESK = 'desk@shop.example';
const failed = (id, fields, said = '') => trace(id, { outcome: 'failure', ...fields }, `${words(id)} ${said}`);
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const ids = async ({ database }) =>
  (await database.rows('SELECT trace_id FROM goldpan.trace_facts')).map((row) => row.trace_id).sort();
const fates = ({ sampler }) => sampler.map((outcome) => outcome.reason ?? outcome.kind);

test('guarantee 10: nothing changes where mentions reach well beyond the person, and elsewhere nobody is asked', {
  tags: 'slow',
}, async () => {
  const store = await freshStore();
  const send = await pipelineOn(store);
  await send([
    failed('word', { user_id: 'appointment' }),
    failed('about-word', {}, 'move my appointment'),
    failed('model', { model: 'acme-7b' }),
    ...many(6, (i) => failed(`desk-${i}`, { user_id: `d-${i}` }, `I wrote to ${DESK}`)),
    ...many(30, (i) => trace(`brand-${i}`, {}, 'Is this Kettle-World?')),
    ...many(12, (i) => failed(`ines-${i}`, { user_id: 'u-1' }, 'write to ines@example.org')),
    failed('german', { user_id: 'Reservierung' }),
    ...many(5, (i) => trace(`german-${i}`, {}, 'Wo ist meine Reservierung?')),
    ...many(6, (i) => trace(`sku-${i}`, { user_id: `s-${i % 2}` }, 'Is sku-4471 in stock?')),
    trace('phrase', {}, 'Put me through to customer service'),
    ...many(6, (i) => failed(`jo-${i}`, {}, 'I am jo_brandt_77')),
  ]);
  for (const id of 'abcde') await saveCase(curatorOn(store), aCase(id, { origin: { reviewed_by: 'lead-9' } }), 0);
  const before = await ids(store);
  for (const user of ['appointment', 'ACME-7b', DESK, 'kettle-world', 'lead-9', 'Reservierung', 'sku-4471']) {
    expect((await forget(store, { user })).outcome, user).toBe('needs_choice');
  }
  expect((await forget(store, { user: DESK })).reach).toMatchObject({ mentioning_traces: 6, other_users: 6 });
  const dry = await forget(store, { user: 'ines@example.org' }, { dryRun: true });
  expect(dry).toMatchObject({ outcome: 'counted', counts: { traces: 12, candidates: 12 } });
  expect((await forget(store, { trace: 'word' }, { dryRun: true })).counts.traces).toBe(1);
  expect(await ids(store)).toEqual(before);
  expect(await store.database.rows('SELECT * FROM goldpan.tombstones')).toEqual([]);

  expect(await forget(store, { user: 'ines@example.org' })).toMatchObject({ outcome: 'erased', counts: dry.counts });
  expect((await forget(store, { user: 'jo_brandt_77' })).counts.traces).toBe(6);
  expect((await forget(store, { user: 'service' })).counts.traces).toBe(0);
});

test("guarantee 10: keeping the mentions erases the person's own traces alone, now and later", async () => {
  const store = await freshStore();
  const send = await pipelineOn(store);
  const others = (prefix) => many(6, (i) => failed(`${prefix}-${i}`, { user_id: `d-${i}` }, `I wrote to ${DESK}`));
  await send([failed('own', { user_id: DESK }), ...others('a')]);
  expect((await forget(store, { user: DESK }, { mentions: 'keep' })).counts.traces).toBe(1);
  await send([failed('own-later', { user_id: DESK }), ...others('b')]);
  await finishErasures(store.database);
  expect(await ids(store)).toEqual([...others('a'), ...others('b')].map((one) => one.trace_id));
});

test('a lifted bar lets in what it dropped, after a restore too, and nothing that was erased', {
  tags: 'slow',
}, async () => {
  const store = await freshStore();
  const send = await pipelineOn(store);
  const about = (id, fields = {}) => failed(id, fields, `I wrote to ${DESK}`);
  await send([about('erased')]);
  await forget(store, { user: DESK }, { mentions: 'erase' });
  const later = [about('dropped'), about('own', { user_id: DESK }), about('named')];
  expect(fates(await send(later))).toEqual(['erased', 'erased', 'erased']);
  expect(fates(await send([feedback('awaited', 'negative', `I told ${DESK}`)]))).toEqual(['erased']);
  await forget(store, { trace: 'named' });
  const backup = join(scratchFolder(), 'backup.gz');
  await backUp(store, backup);

  expect(await liftBar(store, DESK.toUpperCase())).toEqual({ lifted: true, released_traces: 1 });
  await send([about('erased'), ...later]);
  await restore(store, backup);
  expect(await ids(store)).toEqual(['dropped']);
  expect((await liftBar(store, DESK)).lifted).toBe(false);
});

const ODD = ['4711', 'ines', 'auth0|5f7c', '+4915550123', 'Ines Duarte', 'CORP\\iduarte', "o'neil@example.org"];

test.each(['this release', '0.1.0'])(
  'guarantee 10: a bar of %s keeps a sampled-out trace from the archive, however short or odd the id',
  async (release) => {
    const store = await freshStore();
    const { database, identity } = store;
    const seed = Number.parseInt(identity.contentHash('hints').slice(0, 8), 16) | 0;
    for (const user of [...ODD, 'appointment']) {
      const asReleased = { key: identity.userKey(user), hint: hintOf(user, seed).hint };
      await (release === '0.1.0' ? insertRows(database, 'goldpan.tombstones', [asReleased]) : forget(store, { user }));
    }
    const send = await pipelineOn(store, { sampling: { success_rate: 0 } });
    const mentions = [...ODD, 'id appointment'].map((id, i) => trace(`m-${i}`, {}, `This is about customer ${id}.`));
    expect(fates(await send(mentions))).toEqual(mentions.map(() => 'erased'));
    const harmless = ['That is 4711 euros', 'auth0|5f7cd', 'A customer appointment', 'Model: auth0|5f7c'];
    expect(fates(await send(harmless.map((said) => trace(said, {}, said))))).toEqual(harmless.map(() => 'forward'));
    expect(await database.rows('SELECT 1 FROM goldpan_archive.records')).toHaveLength(harmless.length);
  },
);

test('the command exits 2 until the operator chooses, and ingest counts what a bar drops', {
  tags: 'slow',
}, async () => {
  const { run, ingest } = project();
  const asking = (prefix) => many(4, (i) => failed(`${prefix}-${i}`, { user_id: `u-${i}` }, 'my appointment'));
  await ingest(asking('a'));
  const refused = await run(['forget', '--user', 'appointment']);
  expect([refused.status, refused.stdout]).toEqual([
    2,
    expect.stringMatching(/mentioning traces +4.*--mentions keep/s),
  ]);
  const dry = await run(['forget', '--user', 'appointment', '--dry-run', '--json']);
  expect([dry.status, dry.json.outcome, dry.json.traces]).toEqual([0, 'needs_choice', 4]);
  expect((await run(['forget', '--user', 'appointment', '--mentions', 'erase', '--json'])).json.traces).toBe(4);

  expect((await run(['ingest'], { input: toLines(asking('b')) })).stdout).toMatch(/4 records dropped: .*--bars/);
  const [bar] = (await run(['forget', '--bars', '--json'])).json.bars;
  expect(bar.dropped).toBe(4);
  expect((await run(['forget', '--lift', bar.key])).status).toBe(0);
  expect((await ingest([...asking('a'), ...asking('b')])).json).toMatchObject({ stored: 4, erased: 4 });
});
