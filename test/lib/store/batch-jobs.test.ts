// The manual's queries, under the grants of the reader that deploy/ defines. chDB has one user, so it is given them.
import { readFileSync } from 'node:fs';
import { Session } from 'chdb';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../../lib/domain/package.ts';
import { project } from '../../support/cli.ts';
import { codeBlocks, docText } from '../../support/docs.ts';
import { trace, traces } from '../../support/traces.ts';

const readerXml = readFileSync(packagePath('deploy/clickhouse/reader.xml'), 'utf8');

let session;
const rows = (query) => JSON.parse(session.query(query, 'JSON')).data;

beforeAll(async () => {
  const cli = project();
  await cli.ingest([...traces(50), trace('failed', { outcome: 'failure' }, 'Send my refund to mia@example.com')]);
  const users = readerXml
    .replaceAll('goldpan_reader', 'default')
    .replace(/<password .*/, '<password/>')
    .replace('<users>', '<profiles><default/></profiles><users>');
  const config = `<clickhouse><users_config>${cli.path(cli.write('users.xml', users))}</users_config></clickhouse>`;
  const connectionArgs = [`--config-file=${cli.path(cli.write('config.xml', config))}`];
  session = new Session(cli.path('.goldpan/clickhouse'), { connectionArgs });
  session.query('USE goldpan');
});
afterAll(() => session.close());

test.for(codeBlocks('tables.md', 'sql'))('the reader gets rows for %s', (query) => {
  expect(rows(query)).not.toEqual([]);
});

test('each view in the manual has the key that the manual gives', () => {
  const [, table] = /^\| View .*?\n.*?\n(.*?)\n\n/ms.exec(docText('tables.md'));
  for (const line of table.split('\n')) {
    const [view, , key] = line.replaceAll('`', '').split('|').slice(1);
    expect(rows(`SELECT ${key} FROM ${view} GROUP BY ALL HAVING count() > 1`)).toEqual([]);
  }
});

test('the manual grants what the deployed file grants', () => {
  expect(docText('tables.md')).toContain(`${/<query>(.*)<\/query>/.exec(readerXml)[1]} TO goldpan_reader`);
});

test.for([
  'SELECT count() FROM goldpan_archive.records',
  `SELECT * FROM file('${packagePath('package.json')}', LineAsString)`,
  "INSERT INTO tombstones (key) SELECT 'key'",
  'DROP VIEW candidates',
])('guarantee 4: the reader is denied %s', (query) => {
  expect(() => session.query(query)).toThrow('ACCESS_DENIED');
});
