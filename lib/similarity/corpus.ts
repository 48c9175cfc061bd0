import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { glob } from 'tinyglobby';
import { codeOf, UsageError } from '../domain/errors.ts';
import { MEGABYTE } from '../domain/limits.ts';
import { WordIndex } from './word-index.ts';

/** Raise it when matching changes, so that stored candidates are checked again. */
const MATCHER_VERSION = '1';

/** The prompts, few-shot examples and documents that cases must not appear in. */
export interface Corpus {
  /** Changes with any source's name or text. */
  readonly version: string;
  readonly sources: readonly Source[];
  readonly index: WordIndex;
}

/** One file of a corpus. */
export interface Source {
  /** Its path, starting as the user gave it. */
  readonly name: string;
  readonly text: string;
}

interface SourceOptions {
  /** Files that are no part of the corpus, even inside its folders. */
  readonly except?: readonly string[];
  /** Told of each file that is not text, such as a PDF. */
  readonly onSkipped?: (name: string) => void;
}

export async function loadCorpus(paths: readonly string[], options: SourceOptions = {}): Promise<Corpus> {
  return corpusOf(await readSources(paths, options));
}

export function corpusOf(sources: readonly Source[]): Corpus {
  const hash = createHash('sha256').update(MATCHER_VERSION);
  for (const { name, text } of sources) hash.update(`\0${name}\0`).update(text);
  return { version: hash.digest('hex').slice(0, 16), sources, index: new WordIndex(sources.map(({ text }) => text)) };
}

// Reading its files.

const MAX_CORPUS_BYTES = 500 * MEGABYTE;

interface SourceFile {
  readonly name: string;
  readonly size: number;
  readonly modified: number;
}

export async function readSources(
  paths: readonly string[],
  { except = [], onSkipped }: SourceOptions,
): Promise<Source[]> {
  const texts = new Map<string, Source | undefined>(except.map((name) => [resolve(name), undefined]));
  let bytes = 0;
  for (const path of paths) {
    const files = await listFiles(path);
    for (const { name, size } of files) {
      if (texts.has(resolve(name))) continue;
      if (bytes + size > MAX_CORPUS_BYTES) {
        throw new UsageError(`With ${name}, the corpus is larger than ${MAX_CORPUS_BYTES / MEGABYTE} MB.`);
      }
      const text = await readText(name);
      if (text === undefined) onSkipped?.(name);
      else bytes += size;
      texts.set(resolve(name), text?.trim() ? { name, text: unescaped(text) } : undefined);
    }
    if (!files.some(({ name }) => texts.get(resolve(name))))
      throw new UsageError(`The corpus path ${path} holds no text.`);
  }
  return [...texts.values()].filter((source) => source !== undefined);
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    const cause = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${codeOf(error)})`;
    throw new UsageError(`The corpus path ${path} ${cause}.`);
  };
}

/** The files at or under a path, without hidden files and installed packages. */
export async function listFiles(path: string): Promise<SourceFile[]> {
  const isFolder = (await stat(path).catch(unreadable(path))).isDirectory();
  const inside = isFolder ? await glob('**', { cwd: path, ignore: ['**/node_modules/**', '**/__pycache__/**'] }) : [];
  const names = isFolder ? inside.sort().map((name) => `${path.replace(/\/+$/, '')}/${name}`) : [path];
  return Promise.all(
    names.map(async (name) => {
      const { size, mtimeMs } = await stat(name).catch(unreadable(name));
      return { name, size, modified: mtimeMs };
    }),
  );
}

const ESCAPE = /\\+(?:u([0-9a-fA-F]{4})|[nrt]|(?=['"]))/g;

/** Undoes the escapes of JSON, YAML and source code, which would glue `\n` to the next word. Lines stay as they are. */
export function unescaped(text: string): string {
  return text.replace(ESCAPE, (match, hex?: string) => {
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    return match.endsWith('\\') ? '' : ' ';
  });
}

/** One stray NUL does not make a file binary. */
const BINARY = /^%PDF-|\0.?\0/s;

/** Undefined for a file that is not text. A byte-order mark outranks the encoding given. */
async function readText(name: string): Promise<string | undefined> {
  const bytes = await readFile(name).catch(unreadable(name));
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  return BINARY.test(text) ? undefined : text;
}
