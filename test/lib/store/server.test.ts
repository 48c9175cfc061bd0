// These tests build on each other, so they run together.
// @module-tag slow
// The client side of a ClickHouse server, against the stand-in.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OutageError, UsageError } from '../../../lib/domain/errors.ts';
import { packagePath } from '../../../lib/domain/package.ts';
import { insertRows, QueryError, rowsForKeys } from '../../../lib/store/connection/database.ts';
import { createLeases } from '../../../lib/store/connection/lease.ts';
import { openServer } from '../../../lib/store/connection/server.ts';
import { documentedGrants, startClickHouse } from '../../cluster/servers/clickhouse.ts';
import { linkTo } from '../../cluster/servers/link.ts';
import { project, scratchFolder } from '../../support/cli.ts';
import { traces } from '../../support/traces.ts';

let server;
let env;
let database;

beforeAll(async () => {
  server = await startClickHouse(scratchFolder(), 'goldpan:p@ss', {
    grants: [...documentedGrants(), 'ALL ON default.*'],
  });
  env = { CLICKHOUSE_URL: server.address, CLICKHOUSE_USER: 'goldpan', CLICKHOUSE_PASSWORD: 'p@ss' };
  database = openServer(env);
  await database.command('CREATE TABLE default.t (s String, n UInt64) ENGINE = MergeTree ORDER BY n');
});
afterAll(() => server.kill());

test('commands work against a server once it is set up, with no Kafka', async () => {
  const cli = project(env);
  expect(await cli.run(['sql', 'SELECT 1'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('goldpan setup'),
  });
  for (const { status } of await Promise.all([cli.run(['setup']), cli.run(['setup'])])) expect(status).toBe(0);
  expect((await cli.ingest(traces(3, { outcome: 'failure' }))).json).toMatchObject({ read: 3, stored: 3 });
  expect(await cli.sql('SELECT count() AS n FROM candidates')).toEqual([{ n: 3 }]);
  expect((await project(env).run(['sql', 'SELECT 1'])).stderr).toContain('key is missing');
});

test('rows keep awkward text, 64-bit integers are numbers, and times are in UTC', async () => {
  const awkward = "tab\t 'quote' \\ \n é";
  await insertRows(database, 'default.t', [
    { s: awkward, n: 2 ** 40 },
    { s: 'lone \ud800', n: 1 },
  ]);
  const query = 'SELECT s, n, toDateTime(0) AS at FROM default.t WHERE s = {s:String} OR n = 1 ORDER BY n';
  expect(await database.rows(query, { s: awkward })).toEqual([
    { s: 'lone \ufffd', n: 1, at: '1970-01-01T00:00:00Z' },
    { s: awkward, n: 2 ** 40, at: '1970-01-01T00:00:00Z' },
  ]);
});

test('inserts are synchronous, and an equal batch is not taken for a repeat', async () => {
  expect(await database.rows("SELECT getSetting('async_insert') AS value")).toEqual([{ value: false }]);
  for (const _ of [1, 2]) await insertRows(database, 'default.t', [{ s: 'twice', n: 7 }]);
  expect(await database.rows('SELECT count() AS rows FROM default.t WHERE n = 7')).toEqual([{ rows: 2 }]);
});

test.for([
  ['hashes', '0'.repeat(28)],
  ['long ids', 'refund-policy-'.repeat(5)],
  ['ids that a URL escapes', "é 'x'/\\退".repeat(3)],
])("a long list of %s stays within a server's limit on a parameter", async ([, start]) => {
  const keys = Array.from({ length: 7000 }, (_, i) => `${start}${i}`);
  const rows = await rowsForKeys(database, 'SELECT arrayJoin({keys:Array(String)}) AS key', keys);
  expect(rows.map(({ key }) => key)).toEqual(keys);
});

describe('an error after the first rows', () => {
  const ROWS = '{"n":1}\n{"n":2}\n';

  /** Answers as a server does, a few bytes at a time, and hangs up. */
  async function readFailing(error) {
    const body = `${ROWS}\r\n__exception__\r\ntag\r\n${error}\n${error.length + 1} tag\r\n__exception__\r\n`;
    const failing = createServer(async (_, response) => {
      response.writeHead(200, { 'X-ClickHouse-Exception-Tag': 'tag' });
      for (const piece of body.match(/.{1,7}/gs)) await sleep(1, response.write(piece));
      response.socket.end();
    });
    await once(failing.listen(0, '127.0.0.1'), 'listening');
    let read = '';
    try {
      const client = openServer({ CLICKHOUSE_URL: `http://127.0.0.1:${failing.address().port}` });
      for await (const chunk of client.readOnly('SELECT n', 'JSONEachRow')) read += chunk;
    } catch (thrown) {
      return { read, thrown };
    } finally {
      failing.close();
    }
  }

  test('is thrown with its cause, and is not taken for rows', async () => {
    const { read, thrown } = await readFailing('Code: 153. DB::Exception: Division by zero. (ILLEGAL_DIVISION)');
    expect([read, thrown]).toEqual([ROWS, new QueryError('Division by zero.')]);
  });

  test('is an outage when the server is shutting down', async () => {
    const { thrown } = await readFailing('Code: 394. DB::Exception: Query was cancelled. (QUERY_WAS_CANCELLED)');
    expect(thrown).toBeInstanceOf(OutageError);
  });
});

test('a misspelt column and a bad row are errors, which quote no row', async () => {
  await expect(insertRows(database, 'default.t', [{ z: 1 }])).rejects.toThrow(QueryError);
  await expect(insertRows(database, 'default.t', [{ n: 'mia@example.com' }])).rejects.toThrow(
    /^ClickHouse refused rows for default.t \(\w+\)$/,
  );
});

test('a read-only session cannot write', async () => {
  await expect(text(database.readOnly("INSERT INTO default.t SELECT 'x', 1", 'CSV'))).rejects.toThrow('READONLY');
});

test('credentials may stand in the address, wrong ones are a refusal, and a cut is an outage', async () => {
  const link = await linkTo(server.address);
  const as = (password) => openServer({ CLICKHOUSE_URL: link.address.replace('//', `//goldpan:${password}@`) });
  expect(await as('p%40ss').rows('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  await expect(as('wrong').rows('SELECT 1')).rejects.toThrow(UsageError);
  link.cut();
  const error = await as('p%40ss')
    .rows('SELECT 1')
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(OutageError);
  expect(error.message).not.toContain('ss@');
});

describe('a lock', () => {
  test('has one holder at a time, and is freed by an error too', async () => {
    let holders = 0;
    const seen = [];
    const work = async () => {
      seen.push(++holders);
      await sleep(20);
      holders--;
      throw new Error('done');
    };
    const clients = [1, 2, 3].map(() => openServer(env));
    const results = await Promise.allSettled([...clients, ...clients].map((client) => client.exclusive('one', work)));
    expect(seen).toEqual([1, 1, 1, 1, 1, 1]);
    expect(new Set(results.map(({ reason }) => reason.message))).toEqual(new Set(['done']));
  });

  test('is kept past its lease by a live holder, and taken from a killed one', async () => {
    const script = `
      const { openServer } = await import('${packagePath('dist/lib/store/connection/server.js')}');
      const { createLeases } = await import('${packagePath('dist/lib/store/connection/lease.js')}');
      await createLeases(openServer(), 3)('two', () => new Promise(() => console.log('held')));`;
    const holder = spawn(process.execPath, ['--input-type=module', '-e', script], { env: { ...process.env, ...env } });
    await once(holder.stdout, 'data');
    const taken = createLeases(database, 3)('two', async () => holder.killed);
    await sleep(4500);
    holder.kill('SIGKILL');
    expect(await taken).toBe(true);
  });
});
