import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const NAME = 'serve.sock';

/** macOS takes 103 bytes and Linux 107, and a longer path is cut short without a word. */
const MAX_PATH_BYTES = 100;

export const socketFile = (dataFolder: string): string => resolve(dataFolder, NAME);

/** Calls `use` with a path to the socket that is short enough, through a link if need be. */
export async function withSocketPath<Result>(
  dataFolder: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(socketFile(dataFolder)) <= MAX_PATH_BYTES) return use(socketFile(dataFolder));
  const folder = await mkdtemp(join(tmpdir(), 'goldpan-'));
  try {
    await symlink(resolve(dataFolder), join(folder, 'd'));
    return await use(join(folder, 'd', NAME));
  } finally {
    await rm(folder, { recursive: true });
  }
}
