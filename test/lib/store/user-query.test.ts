import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { parquetMetadata } from 'hyparquet';
import { expect, test } from 'vitest';
import { UsageError } from '../../../lib/domain/errors.ts';
import { withoutFormulas } from '../../../lib/formats/export/formulas.ts';
import { fromLines, project, scratchFolder } from '../../support/cli.ts';
import { freshStore, runUserQuery } from '../../support/store.ts';

const ask = async (store, query) => fromLines(await text(runUserQuery(store.database, query, 'JSONEachRow')));

test('guarantee 11: sql reaches neither files nor the archive, and writes nothing', async () => {
  const store = await freshStore();
  const file = join(scratchFolder(), 'note.csv');
  writeFileSync(file, 'private\n');
  for (const query of [
    `SELECT * FROM file('${file}')`,
    `SELECT file('${file}')`,
    `SELECT "file"('${file}') AS x`,
    `SELECT * APPLY(file) FROM (SELECT '${file}')`,
    `SELECT arrayMap(file, ['${file}'])`,
    `SELECT * FROM '${file}'`,
    `SELECT 'private' IN file('${file}')`,
    `SELECT 1 INTO OUTFILE '${file}.out'`,
    `(SELECT 1) INTO OUTFILE '${file}.out' FORMAT CSV`,
    'SELECT * FROM goldpan_archive.records',
    'SELECT * FROM `goldpan_\\x61rchive`.records',
    'SELECT 1 IN goldpan_archive.records',
    "SELECT * FROM merge('goldpan_archive', 'records')",
    'SELECT * FROM view(SELECT * FROM goldpan_archive.records)',
    'SELECT 1 SETTINGS readonly = 0',
    'SELECT 1 FORMAT CSV SETTINGS readonly = 0',
    'SELECT 1 FORMAT Template',
    'SELECT 1; DROP TABLE goldpan.traces',
    'DROP TABLE goldpan.traces',
    "INSERT INTO goldpan.state VALUES ('a', 'b')",
    'WITH 1 AS x INSERT INTO goldpan.tombstones (key) SELECT x',
    'SET readonly = 0',
    '',
  ]) {
    await expect(ask(store, query), query).rejects.toThrow(UsageError);
  }
  expect(existsSync(`${file}.out`)).toBe(false);
  expect(await ask(store, 'SELECT count() AS n FROM traces')).toEqual([{ n: 0 }]);
});

test('ordinary queries run as they were typed', async () => {
  const store = await freshStore();
  for (const [query, rows] of [
    ['select count() n from goldpan.candidates; ', [{ n: 0 }]],
    ['-- note\nWITH x AS (SELECT 1 AS a) SELECT a FROM x UNION ALL SELECT 1 FORMAT JSONEachRow', [{ a: 1 }, { a: 1 }]],
    ["SELECT 'file(x); a\\\\b\\n''/{y:Int}' AS s FROM numbers(1)", [{ s: "file(x); a\\b\n'/{y:Int}" }]],
    ['SELECT 1 AS file, 2 AS url ORDER BY url', [{ file: 1, url: 2 }]],
    ['SELECT toDateTime(0) AS t', [{ t: '1970-01-01T00:00:00Z' }]],
  ]) {
    expect(await ask(store, query), query).toEqual(rows);
  }
  expect(await ask(store, 'show tables')).toContainEqual({ name: 'candidates', engine: 'View' });
  expect(await ask(store, 'desc candidates')).toContainEqual({ name: 'trace', type: 'String' });
});

test('a faulty query is answered with its cause alone', async () => {
  const store = await freshStore();
  for (const [query, message] of [
    ['SELEC 1', 'Syntax error: failed at position 7 (1): 1.'],
    ['SELECT nope FROM candidates', 'Unknown expression identifier `nope`.'],
    ['SELECT stratun FROM candidates', "Unknown expression identifier `stratun`. Did you mean 'stratum'?"],
    ['SELECT * FROM nope', "Unknown table expression identifier 'nope'."],
    ['SELECT throwIf(number = 1) FROM numbers(3)', "Value passed to 'throwIf' function is non-zero."],
  ]) {
    expect(await ask(store, query).catch((error) => [error.name, error.message])).toEqual(['UsageError', message]);
  }
});

test('text that a query cuts inside a character is still UTF-8', async () => {
  const { database } = await freshStore();
  const bytes = await buffer(runUserQuery(database, "SELECT substring('aé', 1, 2) AS s", 'JSONEachRow'));
  expect(bytes).toEqual(Buffer.from('{"s":"a\uFFFD"}\n'));
});

test('a FORMAT clause is obeyed, with one header however many blocks the result has', async () => {
  const { database } = await freshStore();
  const inFormat = (format) =>
    buffer(runUserQuery(database, `SELECT toInt32(number) AS n FROM numbers(3000) format ${format};`, 'JSONEachRow'));
  const rows = Array.from({ length: 3000 }, (_, n) => ({ n }));
  expect(parse(await inFormat('csv'), { columns: ['n'], cast: true })).toEqual(rows);
  expect(parse(await inFormat('CSVWithNames'), { columns: true, cast: true })).toEqual(rows);
  expect(JSON.parse(await inFormat('JSON')).data).toEqual(rows);
  expect(parquetMetadata(new Uint8Array(await inFormat('Parquet')).buffer).num_rows).toBe(3000n);
  await expect(inFormat('CSVV')).rejects.toThrow(/Unknown format CSVV/);
});

test.each([
  ['CSV', `"'=1+1",-2,"'-2+3","é""=\n""=x",""\n`],
  ['TSV', `'=1+1\t-2\t'-2+3\té"=\\n"=x\t\n`],
])('text in %s stays text, wherever the stream is cut', async (format, expected) => {
  const { database } = await freshStore();
  const bytes = await buffer(runUserQuery(database, `SELECT '=1+1', -2, '-2+3', 'é"=\\n"=x', ''`, format));
  const oneByOne = [...bytes].map((byte) => Uint8Array.of(byte));
  expect(await text(withoutFormulas(oneByOne, format))).toBe(expected);
});

test('the command prints the format that the query names, and refuses --json beside it', async () => {
  const { run } = project();
  const query = "SELECT 1 AS n, '@a' AS s FORMAT CSVWithNames";
  expect(await run(['sql', query])).toMatchObject({ status: 0, stdout: `"n","s"\n1,"'@a"\n` });
  expect(await run(['sql', query, '--json'])).toMatchObject({
    status: 2,
    json: { error: expect.stringContaining('--json') },
  });
});
