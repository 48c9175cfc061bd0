import { expect, test } from 'vitest';
import { TABLES } from '../../../lib/store/tables.ts';
import { freshStore } from '../../support/store.ts';

test('guarantee 10: erasure and backup know every table, and every key column in it', async () => {
  const { database } = await freshStore();
  const tables = await database.rows(`
    SELECT concat(database, '.', table) AS name,
      arraySort(groupArrayIf(c.name, c.name IN ('trace_key', 'trace_keys', 'user_key', 'identity_keys', 'case_id'))) AS keys
    FROM system.columns AS c
    WHERE (database, table) IN (SELECT database, name FROM system.tables WHERE database LIKE 'goldpan%' AND engine != 'View')
      AND table != 'erased_cases'
    GROUP BY database, table`);
  const listed = TABLES.filter(({ name }) => name !== 'goldpan.erased_cases');
  expect(Object.fromEntries(listed.map(({ name, erasedBy }) => [name, [...erasedBy].sort()]))).toEqual(
    Object.fromEntries(tables.map(({ name, keys }) => [name, keys])),
  );
});
