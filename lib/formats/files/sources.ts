import { constants, createReadStream } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { glob } from 'tinyglobby';
import { codeOf, UsageError } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';

export interface Source {
  readonly name: string;
  /** Zero where it cannot be known in advance. */
  readonly size: number;
  open(): Readable;
}

const STANDARD_INPUT: Source = { name: 'stdin', size: 0, open: () => process.stdin };

async function sourcesAt(path: string): Promise<Source[]> {
  if (path === '-') return [STANDARD_INPUT];
  try {
    await access(path, constants.R_OK);
  } catch (error) {
    throw new UsageError(
      `Cannot read ${path}: ${codeOf(error) === 'ENOENT' ? 'no such file or folder' : codeOf(error)}.`,
    );
  }
  const status = await stat(path);
  if (!status.isDirectory()) {
    return [{ name: path, size: status.size, open: () => createReadStream(path, { highWaterMark: MEGABYTE }) }];
  }
  const names = await glob('**/*.{json,jsonl,ndjson}{,.gz}', { cwd: path, caseSensitiveMatch: false });
  if (names.length === 0) throw new UsageError(`${path} holds no .json, .jsonl or .ndjson file, plain or gzipped.`);
  return findSources(names.sort().map((name) => join(path, name)));
}

/** Files, the data files below folders, and `-`. Every path is checked before the first is read. */
export async function findSources(paths: readonly string[]): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of paths) for (const source of await sourcesAt(path)) sources.push(source);
  return sources;
}
