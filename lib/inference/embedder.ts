import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { cacheFolder, loadModel, writeToCache } from './model.ts';

/** What sentence-embedding models are trained on; the rest of a longer text is left out. */
const MAX_TOKENS = 256;
const MAX_CHARACTERS = 8 * MAX_TOKENS;

/** Models for English have some 30,000 tokens, and multilingual ones over 100,000. */
const MULTILINGUAL_TOKENS = 60_000;

function isMostlyLatin(text: string): boolean {
  const read = text.slice(0, MAX_CHARACTERS);
  const count = (pattern: RegExp): number => read.match(pattern)?.length ?? 0;
  return count(/(?!\p{sc=Latin})\p{L}/gu) <= count(/\p{L}/gu) / 5;
}

export interface Embedder {
  readonly fingerprint: string;
  /** False for a text in a script that the model never learned, where all its vectors are alike. */
  reads(text: string): boolean;
  /** A vector of length 1: the mean of the text's tokens. */
  embed(text: string): Promise<Float32Array>;
}

export async function loadEmbedder(name: string, threads?: number): Promise<Embedder> {
  const model = await loadModel(name, threads);
  return {
    fingerprint: model.fingerprint,
    reads: (text) => Number(model.config.vocab_size) >= MULTILINGUAL_TOKENS || isMostlyLatin(text),
    async embed(text) {
      const { ids } = model.tokenizer.encode(text.slice(0, MAX_CHARACTERS));
      // The closing token stays.
      if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
      const { values, width } = await model.run(ids);
      const sum = new Float32Array(width);
      for (let at = 0; at < values.length; at++) (sum[at % width] as number) += values[at] as number;
      const length = Math.hypot(...sum);
      return sum.map((value) => value / length);
    },
  };
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** About 75 MB with the default model. The least recently used go first. */
const MOST_KEPT = 50_000;

interface CachedEmbedder extends Embedder {
  save(): Promise<void>;
}

/** Remembers vectors on disk under the hash of their text. A cache that cannot be read or written only costs time. */
export async function withDiskCache(embedder: Embedder): Promise<CachedEmbedder> {
  const path = join(cacheFolder(), 'embeddings', embedder.fingerprint);
  const vectors: Map<string, Float32Array> = await readFile(path)
    .then((bytes) => new Map<string, Float32Array>(deserialize(bytes)))
    .catch(() => new Map());
  let grown = false;
  return {
    ...embedder,
    async embed(text) {
      const key = hash('sha256', text, 'base64');
      grown ||= !vectors.has(key);
      const vector = vectors.get(key) ?? (await embedder.embed(text));
      vectors.delete(key);
      vectors.set(key, vector);
      return vector;
    },
    async save() {
      if (grown) await writeToCache(path, serialize([...vectors].slice(-MOST_KEPT))).catch(() => {});
    },
  };
}
