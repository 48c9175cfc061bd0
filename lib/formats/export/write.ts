import { createWriteStream } from 'node:fs';
import { lstat, mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';

type Content = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes to standard output, or to a file that appears only once it is whole. */
export async function writeOutput(file: string | undefined, content: Content): Promise<void> {
  if (file === undefined || file === '-') return pipeline(content, process.stdout, { end: false });
  // Renaming over a device, a pipe or a link such as /dev/stdout would replace it.
  const existing = await lstat(file).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(content, createWriteStream(file));
  await mkdir(dirname(file), { recursive: true });
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(content, createWriteStream(partial));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
