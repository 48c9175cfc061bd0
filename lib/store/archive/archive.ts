import { boundedGroups } from '../../domain/collections.ts';
import type { SealedPart } from '../../domain/flow.ts';
import { createIdentity } from '../../domain/identity.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import type { RejectedRecord } from '../../domain/stage.ts';
import { createRisingClock } from '../../domain/time.ts';
import type { Database } from '../connection/database.ts';
import type { Keys } from '../keys.ts';
import { withoutErased } from './erased.ts';
import { type ArchivedPart, type ArchiveRow, insertArchiveRows, selectParts, selectSealed } from './rows.ts';
import { createSealer, unseal } from './seal.ts';

/** The only way to raw data. Everything is sealed before it leaves this process. */
export interface Archive {
  /** Leaves out what was erased, and gives the keys of those traces. */
  append(parts: readonly SealedPart[]): Promise<ReadonlySet<string>>;
  /** Keeps rejected records, and gives the pointer to each. */
  keepRejected(records: readonly RejectedRecord[]): Promise<string[]>;
  /** The distinct parts under these trace keys, without their payloads. */
  partsOf(traceKeys: readonly string[]): Promise<ArchivedPart[]>;
  /** Payloads in no set order, read a bounded amount at a time. A part that has just expired is left out. */
  load<Part extends PartPointer>(parts: readonly Part[]): AsyncGenerator<{ part: Part; payload: Buffer }>;
  /** The same, for a worker to open. Only a part that this process has just archived still has its outline. */
  loadSealed<Part extends PartPointer>(parts: readonly Part[]): AsyncGenerator<{ part: Part } & Contents>;
  open(part: Pick<SealedPart, 'trace_key' | 'sealed'>): Buffer;
}

type PartPointer = Pick<ArchivedPart, 'trace_key' | 'content_hash' | 'size'>;

type Contents = Pick<SealedPart, 'sealed' | 'outline'>;
type NewRow = Omit<ArchiveRow, 'arrived_at' | 'stage' | 'reason' | 'detail'> & Partial<ArchiveRow>;

/** Where the span buffer and the sampler share a process, spans are wanted again within seconds. */
export const RECENT_SPANS_BYTES = 192 * MEGABYTE;

const ONE_READ = { bytes: 64 * MEGABYTE, items: 2000 };

export const partId = (part: Pick<PartPointer, 'trace_key' | 'content_hash'>): string =>
  part.trace_key + part.content_hash;

export function createArchive(database: Database, keys: Keys, { keepsRecentSpans = false } = {}): Archive {
  const identity = createIdentity(keys.identity);
  // Arrival times never repeat within a process, so they keep the order of a file whatever its batches were.
  const nextArrival = createRisingClock();
  /** A cache of payloads. Only the table says which parts a trace has. */
  const recent = new Map<string, SealedPart>();
  let recentBytes = 0;

  const open: Archive['open'] = ({ trace_key, sealed }) => unseal(keys.archive, trace_key, sealed);

  async function write(offered: readonly NewRow[]): Promise<ReadonlySet<string>> {
    if (offered.length === 0) return new Set();
    const { admitted, erased } = await withoutErased(database, keys, offered);
    const rows = admitted.map((row) => ({ stage: '', reason: '', detail: '', ...row, arrived_at: nextArrival() }));
    await insertArchiveRows(database, rows);
    return erased;
  }

  function takeRecent(id: string): SealedPart | undefined {
    const part = recent.get(id);
    recent.delete(id);
    recentBytes -= part?.size ?? 0;
    return part;
  }

  function keepRecent(part: SealedPart): void {
    takeRecent(partId(part));
    recent.set(partId(part), part);
    recentBytes += part.size;
    for (const oldest of recentBytes > RECENT_SPANS_BYTES ? recent.keys() : []) {
      if (recentBytes <= RECENT_SPANS_BYTES) break;
      takeRecent(oldest);
    }
  }

  async function* loadSealed<Part extends PartPointer>(
    parts: readonly Part[],
  ): AsyncGenerator<{ part: Part } & Contents> {
    const missing: Part[] = [];
    for (const part of parts) {
      const held = takeRecent(partId(part));
      if (held) yield { part, sealed: held.sealed, outline: held.outline };
      else missing.push(part);
    }
    for (const group of boundedGroups(missing, (part) => part.size, ONE_READ)) {
      const wanted = new Map(group.map((part) => [partId(part), part]));
      for (const row of await selectSealed(database, group)) {
        const part = wanted.get(partId(row));
        if (part) yield { part, sealed: row.sealed, outline: '' };
      }
    }
  }

  return {
    open,
    loadSealed,
    partsOf: (traceKeys) => selectParts(database, traceKeys),

    async append(parts) {
      const erased = await write(parts);
      for (const part of keepsRecentSpans ? parts : []) {
        if (part.kind === 'spans' && !erased.has(part.trace_key)) keepRecent(part);
      }
      return erased;
    },

    async keepRejected(records) {
      if (records.length === 0) return [];
      const seal = createSealer(keys.archive);
      const rows = records.map(
        ({ stage, rejection: { reason, detail }, trace_key = '', payload, original = payload }) => ({
          trace_key,
          user_key: '',
          kind: 'rejected' as const,
          content_hash: identity.contentHash(
            Buffer.concat([Buffer.from(`${stage} ${reason} ${trace_key} `), original]),
          ),
          stage,
          reason,
          detail,
          size: payload.length,
          sealed: seal(trace_key, payload),
        }),
      );
      await write(rows);
      return rows.map((row) => row.content_hash);
    },

    async *load(parts) {
      for await (const { part, sealed } of loadSealed(parts)) yield { part, payload: open({ ...part, sealed }) };
    },
  };
}
