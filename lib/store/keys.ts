import { createHmac, randomBytes } from 'node:crypto';
import { mkdir, open, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, UsageError } from '../domain/errors.ts';
import type { Database } from './connection/database.ts';
import { readState, writeState } from './state.ts';

export const KEY_NAMES = ['archive', 'pseudonym', 'identity'] as const;
export type KeyName = (typeof KEY_NAMES)[number];
export type Keys = Readonly<Record<KeyName, Buffer>>;

const KEY_BYTES = 32;

function keyPath(folder: string, name: KeyName): string {
  return join(folder, `${name}.key`);
}

async function readKey(folder: string, name: KeyName): Promise<Buffer | undefined> {
  const path = keyPath(folder, name);
  let text: string;
  try {
    text = await readFile(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new UsageError(`Cannot read the ${name} key at ${path} (${codeOf(error)}).`);
  }
  const key = Buffer.from(text.trim(), 'hex');
  if (key.length !== KEY_BYTES) throw new UsageError(`The ${name} key at ${path} is not ${KEY_BYTES * 2} hex digits.`);
  return key;
}

export async function readKeys(folder: string): Promise<Keys> {
  const required = async (name: KeyName): Promise<Buffer> => {
    const key = await readKey(folder, name);
    if (key) return key;
    throw new UsageError(
      `The ${name} key is missing: put ${keyPath(folder, name)} back, or set GOLDPAN_KEYS to the folder that holds it.`,
    );
  };
  return {
    archive: await required('archive'),
    pseudonym: await required('pseudonym'),
    identity: await required('identity'),
  };
}

/** Only for a store that has recorded no fingerprints: a new key cannot read or match what an old one wrote. */
async function createMissingKeys(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of KEY_NAMES) {
    if (await readKey(folder, name)) continue;
    const path = keyPath(folder, name);
    const file = await open(`${path}.new`, 'w', 0o600);
    await file.writeFile(`${randomBytes(KEY_BYTES).toString('hex')}\n`);
    await file.sync();
    await file.close();
    await rename(`${path}.new`, path);
  }
  const directory = await open(folder);
  await directory.sync();
  await directory.close();
}

export function fingerprint(key: Buffer): string {
  return createHmac('sha256', key).update('fingerprint').digest('hex').slice(0, 32);
}

/** The keys that this store was made with. `mayCreate` lets a store that has none yet make or adopt them. */
export async function loadStoreKeys(database: Database, folder: string, mayCreate: boolean): Promise<Keys> {
  const state = await readState(database);
  const isNew = !KEY_NAMES.some((name) => state.has(`key.${name}`));
  if (isNew) {
    if (!mayCreate) throw new UsageError('This store has no keys yet. Run `goldpan setup` first.');
    await createMissingKeys(folder);
  }
  const keys = await readKeys(folder);
  if (isNew) {
    await writeState(database, Object.fromEntries(KEY_NAMES.map((name) => [`key.${name}`, fingerprint(keys[name])])));
    return keys;
  }
  const wrong = KEY_NAMES.find((name) => state.get(`key.${name}`) !== fingerprint(keys[name]));
  if (wrong) throw new UsageError(`The ${wrong} key in ${folder} is not the one that this store was made with.`);
  return keys;
}
