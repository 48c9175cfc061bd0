// The step that reads each candidate once: it stores the request, with its embedding if there is a model.
import { MEGABYTE } from '../../lib/domain/limits.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import type { EmbedderPool } from '../../lib/inference/embedder-pool.ts';
import type { Enrichment } from '../../lib/store/traces/enrichment.ts';
import { REQUESTS } from '../../lib/store/traces/topics.ts';
import { defineBatchTask } from '../../lib/workers/pool.ts';
import { type Request, requestOf } from './request.ts';
import { addTo, packVector } from './vectors.ts';

/** Raise it when `requestOf` or the embedding changes, so that stores read their candidates again. */
const RULES = 'v1/';
const CONTEXT_WEIGHT = 0.5;
const LATEST_SECOND = 2 ** 32 - 1;

function readRequests(traces: readonly string[]): (Request & { timestamp: number })[] {
  return traces.map((text) => {
    const { messages, timestamp = '' }: TraceRecord = JSON.parse(text);
    const second = Math.floor(Date.parse(timestamp) / 1000) || 0;
    return { ...requestOf(messages), timestamp: Math.min(LATEST_SECOND, Math.max(0, second)) };
  });
}

const readOnPool = defineBatchTask(import.meta.url, readRequests, (trace: string) => trace.length);

async function embeddingsOf(requests: readonly Request[], embedder: EmbedderPool): Promise<string[]> {
  const texts = [...new Set(requests.flatMap(({ asked, context }) => [asked, context]))].filter(Boolean);
  const vectors = new Map((await embedder.embed(texts)).map((vector, index) => [texts[index], vector]));
  return requests.map(({ asked, context }) => {
    const [vector, around] = [vectors.get(asked)?.slice(), vectors.get(context)];
    if (vector && around) addTo(vector, around, CONTEXT_WEIGHT);
    return vector ? packVector(vector) : '';
  });
}

export function requestEnrichment(embedder: EmbedderPool | undefined, onRead?: (count: number) => void): Enrichment {
  return {
    table: REQUESTS,
    versionColumn: 'version',
    version: RULES + (embedder?.fingerprint ?? ''),
    isFallback: !embedder,
    atAStretch: { bytes: 4 * MEGABYTE, items: 400 },
    async enrich(candidates) {
      const requests = await readOnPool(
        candidates.map(({ trace }) => trace),
        undefined,
      );
      const embeddings = embedder ? await embeddingsOf(requests, embedder) : [];
      onRead?.(requests.length);
      return requests.map((request, index) => ({ ...request, embedding: embeddings[index] ?? '' }));
    },
  };
}
