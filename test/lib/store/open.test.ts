import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sealAll, unseal } from '../../../lib/store/archive/seal.ts';
import { insertRows } from '../../../lib/store/connection/database.ts';
import { migrate, pendingMigrations } from '../../../lib/store/migrate.ts';
import { scratchFolder } from '../../support/cli.ts';
import { freshStore } from '../../support/store.ts';

test('a new store makes keys for its owner alone, and refuses a missing or different one', async () => {
  const folder = join(scratchFolder(), 'data');
  await freshStore(folder);
  const path = join(folder, 'keys/identity.key');
  expect([statSync(path).mode & 0o777, statSync(folder).mode & 0o777]).toEqual([0o600, 0o700]);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n');

  const key = readFileSync(path);
  rmSync(path);
  await expect(freshStore(folder)).rejects.toThrow(/identity key is missing/);
  writeFileSync(path, 'ab'.repeat(32));
  await expect(freshStore(folder)).rejects.toThrow(/identity key .* is not the one/);
  writeFileSync(path, key);
  expect((await freshStore(folder)).keys.identity.toString('hex')).toBe(key.toString().trim());
});

test('migrations can be repeated after a kill, and a newer store is refused', async () => {
  const { database } = await freshStore();
  await database.command('TRUNCATE TABLE goldpan.migrations');
  await migrate(database);
  expect(await pendingMigrations(database)).toEqual([]);
  await insertRows(database, 'goldpan.migrations', [{ name: '999_future' }]);
  await expect(migrate(database)).rejects.toThrow(/newer Goldpan/);
});

test('a misspelt column fails the insert, and the error quotes no row', async () => {
  const { database } = await freshStore();
  await expect(insertRows(database, 'goldpan.state', [{ nmae: 'x' }])).rejects.toThrow(/refused rows/);
  const error = await insertRows(database, 'goldpan.configurations', [{ number: 'private' }]).catch((e) => e);
  expect(error.stack).toMatch(/refused rows/);
  expect(error.stack).not.toContain('private');
});

test('a sealed record opens only with its key, under its trace', async () => {
  const key = Buffer.alloc(32, 1);
  const payloads = [Buffer.from('hello '.repeat(100)), Buffer.from('hello '.repeat(1000)), Buffer.alloc(0)];
  const sealed = sealAll(
    key,
    payloads.map((payload) => ({ traceKey: 'a', payload })),
  );
  expect(sealed.map((record) => unseal(key, 'a', record))).toEqual(payloads);
  expect(() => unseal(key, 'b', sealed[0])).toThrow();
  expect(() => unseal(Buffer.alloc(32, 2), 'a', sealed[0])).toThrow();
});
