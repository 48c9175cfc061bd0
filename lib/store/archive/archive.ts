import { boundedGroups } from '../../domain/collections.ts';
import type { Identity } from '../../domain/identity.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import type { RejectedRecord } from '../../domain/stage.ts';
import { createRisingClock } from '../../domain/time.ts';
import type { Database } from '../connection/database.ts';
import { withoutErased } from './erased.ts';
import { type ArchivedPart, insertArchiveRows, type PartKind, selectParts, selectSealed } from './rows.ts';
import { sealAll, unseal } from './seal.ts';

export interface NewPart {
  readonly trace_key: string;
  readonly user_key: string;
  readonly kind: PartKind;
  readonly content_hash: string;
  readonly payload: Uint8Array;
}

/** The only way to raw data. Everything is sealed before it leaves this process. */
export interface Archive {
  /** Leaves out what was erased, and gives the keys of those traces. */
  append(parts: readonly NewPart[]): Promise<ReadonlySet<string>>;
  /** Keeps rejected records, and gives the pointer to each. */
  keepRejected(records: readonly RejectedRecord[]): Promise<string[]>;
  /** The distinct parts under these trace keys, without their payloads. */
  partsOf(traceKeys: readonly string[]): Promise<ArchivedPart[]>;
  /** Payloads in no set order, read a bounded amount at a time. A part that has just expired is left out. */
  load<Part extends PartPointer>(parts: readonly Part[]): AsyncGenerator<{ part: Part; payload: Buffer }>;
}

type PartPointer = Pick<ArchivedPart, 'trace_key' | 'content_hash' | 'size'>;

const ONE_READ = { bytes: 64 * MEGABYTE, items: 2000 };

export const partId = (part: Pick<PartPointer, 'trace_key' | 'content_hash'>): string =>
  part.trace_key + part.content_hash;

export function createArchive(database: Database, archiveKey: Buffer, identity: Identity): Archive {
  // Arrival times never repeat within a process, so they keep the order of a file whatever its batches were.
  const nextArrival = createRisingClock();

  async function write(offered: readonly (Omit<NewPart, 'kind'> & RowLabels)[]): Promise<ReadonlySet<string>> {
    if (offered.length === 0) return new Set();
    const { admitted: rows, erased } = await withoutErased(database, identity, offered);
    if (rows.length === 0) return erased;
    const arrivals = rows.map(nextArrival);
    const sealed = await sealAll(
      archiveKey,
      rows.map((row) => ({ traceKey: row.trace_key, payload: row.payload })),
    );
    await insertArchiveRows(
      database,
      rows.map((row, i) => ({
        trace_key: row.trace_key,
        user_key: row.user_key,
        kind: row.kind,
        content_hash: row.content_hash,
        arrived_at: arrivals[i] as number,
        size: row.payload.length,
        stage: row.stage ?? '',
        reason: row.reason ?? '',
        detail: row.detail ?? '',
        sealed: sealed[i] as Buffer,
      })),
    );
    return erased;
  }

  return {
    append: write,

    async keepRejected(records) {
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
          payload,
        }),
      );
      await write(rows);
      return rows.map((row) => row.content_hash);
    },

    partsOf: (traceKeys) => selectParts(database, traceKeys),

    async *load(parts) {
      for (const group of boundedGroups(parts, (part) => part.size, ONE_READ)) {
        const wanted = new Map(group.map((part) => [partId(part), part]));
        for (const row of await selectSealed(database, group)) {
          const part = wanted.get(partId(row));
          if (part) yield { part, payload: unseal(archiveKey, row.trace_key, row.sealed) };
        }
      }
    },
  };
}

interface RowLabels {
  readonly kind: PartKind | 'rejected';
  readonly stage?: string;
  readonly reason?: string;
  readonly detail?: string;
}
