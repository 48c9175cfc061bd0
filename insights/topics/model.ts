// Which embedding model finds a store's topics, if any.
import { DEFAULT_EMBEDDING_MODEL } from '../../lib/config/pipeline.ts';
import { type EmbedderPool, openEmbedderPool } from '../../lib/inference/embedder-pool.ts';
import { isOnDisk, ModelUnavailableError } from '../../lib/inference/model.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { readTopicState } from '../../lib/store/traces/topics.ts';

export const NO_MODEL = 'none';

export interface TopicModel {
  /** The choice that the store remembers. A model that could not be loaded is none. */
  readonly name?: string;
  /** Without it, requests are grouped by their words. */
  readonly embedder?: EmbedderPool;
  /** Why there is no embedder, unless the user chose to have none. */
  readonly problem?: string;
}

export async function modelNameFor(database: Database, named: string | undefined): Promise<string> {
  return named ?? (await readTopicState(database)).model ?? DEFAULT_EMBEDDING_MODEL;
}

interface Loading {
  readonly mayDownload: boolean;
  readonly processes: number;
  readonly signal?: AbortSignal | undefined;
}

export async function openTopicModel(name: string, { mayDownload, processes, signal }: Loading): Promise<TopicModel> {
  if (name === NO_MODEL) return { name };
  if (!mayDownload && !isOnDisk(name)) {
    return {
      problem: `The model ${name} is not on this machine. To download it, set topics.model or run \`goldpan discover\`.`,
    };
  }
  try {
    return { name, embedder: await openEmbedderPool(name, processes, signal) };
  } catch (error) {
    if (error instanceof ModelUnavailableError) return { problem: error.message };
    throw error;
  }
}
