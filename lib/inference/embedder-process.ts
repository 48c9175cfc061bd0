// What each process of embedder-pool.ts runs. It ends when its parent disconnects.
import { messageOf } from '../domain/errors.ts';
import { loadEmbedder } from './embedder.ts';
import type { Reply } from './embedder-pool.ts';

const loading = loadEmbedder(process.argv[2] as string, 1);
// The first message reports a failure to load.
loading.catch(() => {});

async function answer(texts: readonly string[]): Promise<Reply> {
  const { fingerprint, reads, embed } = await loading;
  const vectors: (Float32Array | undefined)[] = [];
  for (const text of texts) vectors.push(reads(text) ? await embed(text) : undefined);
  return { fingerprint, vectors };
}

process.on('message', async (texts: string[]) => {
  process.send?.(await answer(texts).catch((error: unknown): Reply => ({ error: messageOf(error) })));
});
process.on('disconnect', () => process.exit());
