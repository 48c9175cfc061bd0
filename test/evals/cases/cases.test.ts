import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftFromCandidate } from '../../../evals/cases/cut.ts';
import { retireCase, signOff } from '../../../evals/cases/edit.ts';
import { loadCases, renderCase } from '../../../evals/cases/files.ts';
import { addCases, pullCases, pushCases, saveCase } from '../../../evals/cases/save.ts';
import { ConflictError } from '../../../evals/review/context.ts';
import { expire } from '../../../lib/store/erasure/expiry.ts';
import { aCase, caseText, curatorOn, labelled } from '../../support/cases.ts';
import { project, scratchFolder } from '../../support/cli.ts';
import { freshStore, pipelineOn } from '../../support/store.ts';
import { trace, traces } from '../../support/traces.ts';

const call = (name, args) => ({
  role: 'assistant',
  tool_calls: [{ id: 'same', function: { name, arguments: JSON.stringify(args) } }],
});
const result = (value) => ({ role: 'tool', tool_call_id: 'same', content: JSON.stringify(value) });

const conversation = (id, email, fields = {}, second = 'Send the other one back.') =>
  trace(id, {
    outcome: 'failure',
    prompt_version: 'p-7',
    tools: [{ type: 'function', function: { name: 'parcel' } }],
    retrievals: [{ query: 'returns', documents: [{ id: 'd1', text: 'Returns are free.', selected: false }] }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: `Where are my parcels? I am ${email}` },
      call('parcel', { id: 1 }),
      result({ state: 'sent' }),
      { role: 'assistant', content: 'One of them is on its way.' },
      { role: 'user', content: second },
      call('parcel', { id: 2 }),
      result({ state: 'packed' }),
      call('send_back', { id: 1 }),
      result('done'),
      { role: 'assistant', content: 'I have started the return of the first parcel.' },
      { role: 'user', content: 'Bye.' },
    ],
    ...fields,
  });

async function setUp(records, settings = {}) {
  const store = await freshStore();
  const send = await pipelineOn(store, settings);
  await send(records);
  const curator = curatorOn(store, { curation: { policies: { shop: { version: '2026-06', owner: 'finance' } } } });
  const cut = (id, options) => draftFromCandidate(store, curator.config, id, options);
  const covered = async () => {
    const rows = await store.database.rows(
      "SELECT trace_id, covered_by FROM goldpan.candidates WHERE covered_by != ''",
    );
    return Object.fromEntries(rows.map((row) => [row.trace_id, row.covered_by]));
  };
  return { store, send, curator, cut, covered };
}

test('a case is cut at a turn, with its context, mocks and provenance, and nothing expected', async () => {
  const { cut } = await setUp([conversation('a', 'ana@example.org')]);
  const draft = await cut('a');
  expect(draft.input.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant', 'user']);
  expect(draft.context).toMatchObject({
    system_prompt: 'Be brief.',
    system_prompt_version: 'p-7',
    retrieved_chunks: [{ id: 'd1', selected: false }],
    tools: [{ function: { name: 'parcel' } }],
    tool_mocks: {
      parcel: {
        calls: [
          { arguments: { id: 2 }, returns: { state: 'packed' } },
          { arguments: { id: 1 }, returns: { state: 'sent' } },
        ],
      },
      send_back: { calls: [{ arguments: { id: 1 }, returns: '"done"' }] },
    },
  });
  expect(draft.origin).toMatchObject({ trace_id: 'a', turn: 2, stratum: 'failure', policy_version: '2026-06' });
  expect([draft.expected, draft.assertions]).toEqual([{}, []]);
  expect(renderCase(draft)).not.toMatch(/started the return|ana@/);
  const first = await cut('a', { turn: 1 });
  expect(first.input.messages).toHaveLength(1);
  expect(first.id).not.toBe(draft.id);
  await expect(cut('a', { turn: 4 })).rejects.toThrow(/turns 1 to 3/);
  await expect(cut('nothing')).rejects.toThrow(/No candidate/);
});

test('a finished case covers the same input under the same prompt, before and after it, until it is retired', async () => {
  const { curator, cut, send, covered } = await setUp([
    conversation('a', 'ana@example.org'),
    conversation('earlier', 'bo@example.org', {}, 'send the OTHER one back'),
  ]);
  const draft = await cut('a');
  expect((await saveCase(curator, draft, 0)).status).toBe('draft');
  expect(await covered()).toEqual({});
  await saveCase(curator, labelled(draft), 1);
  await send([
    conversation('next', 'cy@example.org'),
    conversation('new-prompt', 'cy@example.org', { prompt_version: 'p-8' }),
    conversation('negated', 'cy@example.org', {}, 'Do not send the other one back.'),
  ]);
  expect(await covered()).toEqual({ a: draft.id, earlier: draft.id, next: draft.id });
  await retireCase(curator, { id: draft.id }, 'invalid');
  expect(await covered()).toEqual({});
});

test('guarantee 13: a trace that goes on after its case was cut is no longer covered', async () => {
  const { curator, cut, send, covered } = await setUp([conversation('a', 'ana@example.org')]);
  await saveCase(curator, labelled(await cut('a', { id: 'of-a' })), 0);
  expect(await covered()).toEqual({ a: 'of-a' });
  const longer = conversation('a', 'ana@example.org');
  longer.messages.push({ role: 'assistant', content: 'I have closed your account.' });
  await send([longer]);
  expect(await covered()).toEqual({});
});

test('the holdout is never covered, and never becomes a case', async () => {
  const same = traces(200).map(({ trace_id }) => trace(trace_id, {}, 'Where is my parcel?'));
  const { store, curator, cut, covered } = await setUp(same, { sampling: { success_rate: 1 } });
  const held = await store.database.rows('SELECT trace_id FROM goldpan.candidates WHERE holdout');
  expect(held.length).toBeGreaterThan(0);
  expect(held.length).toBeLessThan(12);
  await saveCase(curator, aCase('by-hand', {}, 'where is my parcel'), 0);
  expect(Object.keys(await covered())).toHaveLength(200 - held.length);
  await expect(cut(held[0].trace_id)).rejects.toThrow(/holdout/);
  await expect(saveCase(curator, aCase('b', { origin: held[0] }), 0)).rejects.toThrow(/holdout/);
});

test('the holdout rate is remembered, and a higher one takes no trace that has a case', async () => {
  const data = scratchFolder();
  const held = async ({ database }) => (await database.rows('SELECT 1 FROM goldpan.candidates WHERE holdout')).length;
  const store = await freshStore(data, { holdoutRate: 0 });
  await (await pipelineOn(store))(traces(200, { outcome: 'failure' }));
  expect(await held(store)).toBe(0);
  await saveCase(curatorOn(store), aCase('a', { origin: { trace_id: 't-0' } }), 0);
  await freshStore(data, { holdoutRate: 1 });
  expect(await held(await freshStore(data))).toBe(199);
});

test('a save keeps out personal data, stale edits, reused ids and answers from the trace', async () => {
  const { curator } = await setUp([conversation('a', 'ana@example.org')]);
  await expect(saveCase(curator, aCase('x', {}, 'I am ana@example.org'), 0)).rejects.toThrow(/personal data/);
  await saveCase(curator, aCase('x'), 0);
  const edits = await Promise.allSettled(
    ['low', 'medium'].map((severity) => saveCase(curator, aCase('x', { severity }), 1)),
  );
  expect(edits.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect(edits[1].reason).toBeInstanceOf(ConflictError);
  await retireCase(curator, { id: 'x' }, 'duplicate');
  await expect(saveCase(curator, aCase('x', {}, 'Another question'), 3)).rejects.toThrow(/never used again/);
  const copied = aCase('y', { origin: { trace_id: 'a' }, expected: { answer: 'One of them is on its way.' } });
  expect((await saveCase(curator, copied, 0)).problems).toMatchObject([{ cause: expect.stringMatching(/own answer/) }]);
});

test('a policy change is a draft until its owner signs off, and again once what is expected changes', async () => {
  const { curator } = await setUp([]);
  await saveCase(curator, aCase('x', { origin: { policy_change: true } }), 0);
  await expect(signOff(curator, { id: 'x' })).rejects.toThrow(/Only finance/);
  const signed = await signOff({ ...curator, by: 'finance' }, { id: 'x' });
  expect(signed.status).toBe('ready');
  expect((await saveCase(curator, { ...signed.case, expected: { must_not: ['no'] } }, 2)).status).toBe('draft');
});

test('files go into the store and out again whole, and neither side overwrites the other', async () => {
  const { curator } = await setUp([]);
  const { write, path } = project();
  const text = `# Keep this one.\n${caseText('x', { ticket: 'OPS-12' })}`;
  write('cases/named-by-hand.yaml', text);
  await pushCases(curator, path('cases'));
  await pullCases(curator, path('fresh'));
  expect(readFileSync(path('fresh/x.yaml'), 'utf8')).toBe(text);

  await retireCase(curator, { id: 'x' }, 'invalid', 'It tested nothing.');
  await expect(pushCases(curator, path('cases'))).rejects.toThrow(/case pull/);
  writeFileSync(path('fresh/x.yaml'), text.replace('high', 'low'));
  await expect(pullCases(curator, path('fresh'))).rejects.toThrow(/--force/);
  expect(await pullCases(curator, path('cases'))).toEqual([path('cases/named-by-hand.yaml')]);
  const { retired } = await loadCases(path('cases'));
  expect(retired[0].text).toMatch(/^# Keep this one.*It tested nothing/s);
});

test('guarantee 4: a candidate expires with its signature, unless a case uses it', async () => {
  const { store, curator, cut } = await setUp(traces(3, { outcome: 'failure' }));
  await addCases(curator, join(scratchFolder(), 'cases'), [await cut('t-1')]);
  await expire(store.database, Date.now() + 91 * 86_400_000);
  expect(await store.database.rows('SELECT trace_id FROM goldpan.candidates')).toEqual([{ trace_id: 't-1' }]);
  const kept = [{ trace_key: store.identity.traceKey('t-1') }];
  expect(await store.database.rows('SELECT trace_key FROM goldpan.signatures')).toEqual(kept);
  expect(await store.database.rows('SELECT DISTINCT digest FROM goldpan.signature_keys')).toHaveLength(1);
});
