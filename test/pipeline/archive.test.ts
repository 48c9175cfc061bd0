import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { toConfig } from '../../lib/config/schema.ts';
import { OutageError } from '../../lib/domain/errors.ts';
import { barPerson } from '../../lib/store/archive/erased.ts';
import { createPartSealer } from '../../lib/store/archive/parts.ts';
import { archivePages } from '../../lib/store/archive/rows.ts';
import { openShared, shareDatabase } from '../../lib/store/connection/socket.ts';
import { ingest } from '../../pipeline/embedded/ingest.ts';
import { createSpanBuffer } from '../../services/span-buffer/stage.ts';
import { partsOf } from '../lib/formats/spans/support.ts';
import { scratchFolder, toLines } from '../support/cli.ts';
import { agentRun, span, traceId, tracesRequest } from '../support/otlp.ts';
import { soon } from '../support/serve.ts';
import { freshStore } from '../support/store.ts';
import { trace } from '../support/traces.ts';

const ingestText = (store, text, settings = {}) =>
  ingest([{ name: 'test', size: 1, open: () => Readable.from(Buffer.from(text)) }], {
    config: toConfig(settings),
    store,
  });

const sealed = ({ keys }, request) => partsOf(request).map(createPartSealer({ keys }));

async function archivedText({ archive, database }) {
  const payloads = [];
  for await (const page of archivePages(database))
    for await (const { payload } of archive.load(page)) payloads.push(payload);
  return Buffer.concat(payloads).toString();
}

test('guarantee 4: fields on the drop list reach the archive by no route', async () => {
  const store = await freshStore();
  const nested = JSON.stringify({ customer: { SSN: 'secret-3', city: 'kept-3' } });
  const text = toLines([
    trace('record', { metadata: { ssn: 'secret-1', plan: 'kept-1' } }),
    tracesRequest(
      agentRun('spans', { 'http.request.header.cookie': 'secret-2', 'app.state': nested, 'app.plan': 'kept-2' }),
    ),
    tracesRequest([{ ...span('x', 'no id', { attributes: { 'app.ssn': 'secret-4', note: 'kept-4' } }), traceId: '' }]),
    { messages: 'broken', ssn: 'secret-5', note: 'kept-5' },
    { id: 'o', traceId: 'l', type: 'SPAN', startTime: '2026-12-01', input: { ssn: 'secret-6', note: 'kept-6' } },
  ]);
  const result = await ingestText(store, `${text}{"ssn": "secret-7", oops\n`, {
    gateway: { drop: ['ssn', 'http.*.cookie'] },
  });
  expect(result.rejected).toBe(3);
  const archived = await archivedText(store);
  expect(archived).not.toContain('secret-');
  expect(archived.match(/kept-\d/g).sort()).toEqual([1, 2, 3, 4, 5, 6].map((n) => `kept-${n}`));
});

test("guarantee 10: once a span names an erased person, the trace's other spans go too", async () => {
  const store = await freshStore();
  // Protobuf writes a length of 66 as the letter B.
  const person = 'u'.repeat(64);
  await barPerson(store.database, store.identity, person);
  const [root, call] = agentRun('t', { 'app.customer': person }, 'a question');
  await ingestText(store, toLines([tracesRequest([call])]));
  const result = await ingestText(store, toLines([tracesRequest([root]), tracesRequest([call])]));
  expect([[...result.dropped], await archivedText(store)]).toEqual([[['erased', 2]], '']);
});

test('guarantee 1: the assembler closes the oldest early when full, and keeps what it could not pass on', async () => {
  const store = await freshStore();
  const config = toConfig({
    assembler: { max_open_traces: 2, quiet_seconds: 600, timeout_seconds: 600 },
  }).assembler;
  const keys = [...'abc'].map((name) => store.identity.traceKey(traceId(name)));
  const closedBy = async (assembler, closing = false) => {
    const closed = [];
    await assembler.tick(async (revisits) => void closed.push(...revisits.map(({ trace_key }) => trace_key)), closing);
    return closed;
  };
  const first = createSpanBuffer(config, store);
  await first.process(sealed(store, tracesRequest([...'ab'].flatMap((name) => agentRun(name)))));
  expect(await closedBy(first)).toEqual([]);
  await first.process(sealed(store, tracesRequest(agentRun('c'))));
  await expect(first.tick(() => Promise.reject(new OutageError('away')), false)).rejects.toThrow('away');

  expect(await closedBy(createSpanBuffer(config, store))).toEqual([]);
  expect(await closedBy(createSpanBuffer(config, store, { adopts: 'any' }))).toEqual(keys.toSorted());
  expect(await closedBy(first)).toEqual(keys);
  await closedBy(first, true);
  expect(await closedBy(createSpanBuffer(config, store, { adopts: 'any' }))).toEqual([]);
});

test('a lock taken through the socket holds until its work ends or its command goes away', async () => {
  const folder = scratchFolder();
  const { database } = await freshStore(folder);
  const holder = await shareDatabase({ ...database, close: async () => {} }, folder);
  const [one, other] = [await openShared(folder), await openShared(folder)];
  expect(await one.exclusive('curation', () => one.rows('SELECT {n:UInt8} AS n', { n: 7 }))).toEqual([{ n: 7 }]);

  const order = [];
  await new Promise((held) => one.exclusive('curation', () => new Promise(() => held())));
  const waiting = other.exclusive('curation', async () => order.push('taken'));
  await other.rows('SELECT 1');
  order.push('gone');
  await one.close();
  await waiting;
  expect(order).toEqual(['gone', 'taken']);
  await expect(one.rows('SELECT 1')).rejects.toThrow(OutageError);
  await other.close();
  await holder.close();
  expect(await openShared(folder)).toBeUndefined();
});

test('a late span of a closed trace waits only for quiet, and the first span of a new one for the time-out', async () => {
  const store = await freshStore();
  await ingestText(store, toLines([tracesRequest(agentRun('closed'))]));
  const assembler = createSpanBuffer(
    toConfig({ assembler: { quiet_seconds: 0.001, timeout_seconds: 600 } }).assembler,
    store,
  );
  await assembler.process(
    sealed(store, tracesRequest(['closed', 'new'].map((name) => span(name, 'late', { parent: 'request' })))),
  );
  const closed = [];
  await soon(async () => {
    await assembler.tick(async (revisits) => void closed.push(...revisits), false);
    expect(closed).toEqual([{ kind: 'revisit', trace_key: store.identity.traceKey(traceId('closed')) }]);
  });
});
