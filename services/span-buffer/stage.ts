import type { AssemblerConfig } from '../../lib/config/pipeline.ts';
import { groupBy } from '../../lib/domain/collections.ts';
import type { Revisit, SealedPart } from '../../lib/domain/flow.ts';
import { createIdentity } from '../../lib/domain/identity.ts';
import { ABSORB, drop, type Stage } from '../../lib/domain/stage.ts';
import { withoutChunks } from '../../lib/formats/spans/payload.ts';
import { deleteArrivals } from '../../lib/store/archive/arrivals.ts';
import type { ArchivedPart } from '../../lib/store/archive/rows.ts';
import { createSealer, unseal } from '../../lib/store/archive/seal.ts';
import type { Keys } from '../../lib/store/keys.ts';
import type { Store } from '../../lib/store/open.ts';
import { defineBatchTask } from '../../lib/workers/pool.ts';
import { ABANDONED_AFTER_SECONDS, adoptAbandoned, createCheckpoint } from './checkpoint.ts';
import { ArchivedChunks, OpenTraces } from './open-traces.ts';

const ADOPT_EVERY_MS = 10_000;

/** Each batch costs the later stages a dozen statements, however few traces it holds. */
const BETWEEN_CLOSINGS_MS = 750;

interface SpanBuffer extends Required<Stage<SealedPart, Revisit>> {
  readonly openTraces: number;
}

export interface SpanBufferOptions {
  /**
   * Whose open traces to take over. `silent` means span buffers that have stopped renewing their checkpoints. `any`
   * also takes all that are open at the start, for the one process that holds the data folder. `none` is for commands.
   */
  readonly adopts?: 'silent' | 'any' | 'none';
  /** How many bytes of spans the open traces may come to before they close early. */
  readonly maxOpenBytes?: number;
}

const toRevisit = (trace_key: string): Revisit => ({ kind: 'revisit', trace_key });

function thin(items: readonly { part: SealedPart; archived: string[] }[], keys: Keys): SealedPart[] {
  const [identity, seal] = [createIdentity(keys.identity), createSealer(keys.archive)];
  return items.map(({ part, archived }) => {
    const payload = withoutChunks(unseal(keys.archive, part.trace_key, part.sealed), new Set(archived));
    const [content_hash, sealed] = [identity.contentHash(payload), seal(part.trace_key, payload)];
    return { ...part, content_hash, sealed, size: payload.length };
  });
}

const thinOnWorkers = defineBatchTask(import.meta.url, thin, ({ part }) => part.size);

/**
 * Archives spans as they come, and tells the sampler when a trace seems complete. The sampler reads them all back,
 * so closing early or twice costs only work: a later span opens the trace again, and the fuller revision wins.
 */
export function createSpanBuffer(
  config: AssemblerConfig,
  { archive, database, keys }: Store,
  { adopts = 'silent', maxOpenBytes = Number.POSITIVE_INFINITY }: SpanBufferOptions = {},
): SpanBuffer {
  const open = new OpenTraces(config, maxOpenBytes);
  const chunks = new ArchivedChunks();
  /** The start times of batches that are being archived or passed on. The checkpoint must cover them too. */
  const underWay = new Set<{ since: number }>();
  const checkpoint = createCheckpoint(database, () => {
    const times = [...[...underWay].map(({ since }) => since), open.oldest ?? []].flat();
    return times.length > 0 ? Math.min(...times) : undefined;
  });
  let adoptedAt = 0;
  let closedAt = 0;

  async function covered<Result>(since: number, work: () => Promise<Result>): Promise<Result> {
    const entry = { since };
    underWay.add(entry);
    return work().finally(() => underWay.delete(entry));
  }

  async function withoutArchivedChunks(batch: readonly SealedPart[]): Promise<SealedPart[]> {
    const repeating = batch
      .map((part) => ({ part, archived: chunks.among(part.trace_key, part.chunks) }))
      .filter(({ archived }) => archived.length > 0);
    const thinned = await thinOnWorkers(repeating, keys);
    const replacements = new Map(repeating.map(({ part }, i) => [part, thinned[i]]));
    return batch.map((part) => replacements.get(part) ?? part);
  }

  async function spotLateSpans(): Promise<void> {
    const traces = open.unexplained(Date.now());
    const archived = groupBy(await archive.partsOf(traces.map((trace) => trace.key)), (part) => part.trace_key);
    for (const trace of traces) {
      const isEarlier = ({ kind, arrived_at }: ArchivedPart): boolean =>
        (kind === 'trace' || kind === 'spans') && arrived_at < trace.openedAt * 1000;
      trace.lookedUp = true;
      trace.ready ||= archived.get(trace.key)?.some(isEarlier) ?? false;
    }
  }

  return {
    name: 'assembler',

    get openTraces() {
      return open.size;
    },

    get isCrowded() {
      return open.isCrowded;
    },

    async process(batch) {
      const parts = await withoutArchivedChunks(batch);
      const now = Date.now();
      const erased = await covered(now, async () => {
        await checkpoint.cover();
        const refused = await archive.append(parts);
        for (const part of parts.filter(({ trace_key }) => !refused.has(trace_key))) {
          open.touch(part.trace_key, { ready: part.ready, bytes: part.size }, now);
          chunks.add(part);
        }
        return refused;
      });
      // Only some spans of a trace name its user, so others may have been let in before.
      await deleteArrivals(database, [...erased]);
      return parts.map((part) => (erased.has(part.trace_key) ? drop('erased') : ABSORB));
    },

    async tick(emit, closing) {
      if (adopts !== 'none' && Date.now() - adoptedAt >= ADOPT_EVERY_MS) {
        const silentFor = adopts === 'any' && adoptedAt === 0 ? 0 : ABANDONED_AFTER_SECONDS;
        await adoptAbandoned(database, silentFor, (keys) => emit(keys.map(toRevisit)));
        adoptedAt = Date.now();
      }
      if (!closing && !open.isCrowded && Date.now() - closedAt < BETWEEN_CLOSINGS_MS) return;
      await spotLateSpans();

      const now = closing ? Number.POSITIVE_INFINITY : Date.now();
      let failed = false;
      async function closeDue(): Promise<void> {
        for (let due = open.takeDue(now); due[0]; due = failed ? [] : open.takeDue(now)) {
          closedAt = Date.now();
          await covered(due[0].openedAt, () =>
            emit(due.map(({ key }) => toRevisit(key))).catch((error: unknown) => {
              failed = true;
              open.putBack(due);
              throw error;
            }),
          );
          await checkpoint.renew(false);
        }
      }
      // Two batches at once keep the sampler busy while the later stages work.
      const results = await Promise.allSettled([closeDue(), closeDue()]);
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      await checkpoint.renew(closing);
    },
  };
}
