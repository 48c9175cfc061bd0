import { MEGABYTE } from '../../domain/limits.ts';
import { type Archive, partId } from './archive.ts';

export const RECENT_SPANS_BYTES = 192 * MEGABYTE;

/**
 * The same archive, which also keeps the latest spans in memory until they are read back. Where assembler and sampler
 * share a process, that is seconds later. The archive alone still says which parts a trace has.
 */
export function withRecentSpans(archive: Archive): Archive {
  const recent = new Map<string, Uint8Array>();
  let bytes = 0;

  function take(id: string): Uint8Array | undefined {
    const payload = recent.get(id);
    recent.delete(id);
    bytes -= payload?.length ?? 0;
    return payload;
  }

  return {
    ...archive,

    async append(parts) {
      const erased = await archive.append(parts);
      for (const part of parts) {
        if (part.kind !== 'spans' || erased.has(part.trace_key) || recent.has(partId(part))) continue;
        recent.set(partId(part), part.payload);
        bytes += part.payload.length;
      }
      for (const id of recent.keys()) {
        if (bytes <= RECENT_SPANS_BYTES) break;
        take(id);
      }
      return erased;
    },

    async *load(parts) {
      const missing = [];
      for (const part of parts) {
        const payload = take(partId(part));
        if (payload) yield { part, payload: Buffer.from(payload.buffer, payload.byteOffset, payload.length) };
        else missing.push(part);
      }
      yield* archive.load(missing);
    },
  };
}
