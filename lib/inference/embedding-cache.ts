import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Embedder } from './embedder.ts';
import { cacheFolder, writeToCache } from './files.ts';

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
