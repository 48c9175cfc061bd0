/// <reference path="./fs-native-extensions.d.ts" />
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { engineFolder, folderFault } from './data-folder.ts';

export type Release = () => Promise<void>;

/**
 * Takes the data folder, unless another process holds it. The kernel frees the lock however its holder ends.
 * The engine has a lock of its own, but reports a clash on standard error, and to its caller like any other failure.
 */
export async function tryLockFolder(dataFolder: string): Promise<Release | undefined> {
  const file = await open(join(engineFolder(dataFolder), 'goldpan.lock'), 'a', 0o600).catch((error: unknown) => {
    throw folderFault(dataFolder, error);
  });
  if (tryLock(file.fd)) return () => file.close();
  await file.close();
  return undefined;
}
