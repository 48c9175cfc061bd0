import { withoutChunks } from '../../lib/formats/spans/payload.ts';

/** Far shorter than the archive's retention, so that a trace that is sent again later is archived whole again. */
const REMEMBERED_MS = 3_600_000;
const MAX_IDS = 500_000;

/**
 * Which chunks of text the archive holds for each trace that is still running, so that a history which every span
 * repeats is archived once. Forgetting costs only space.
 */
export class ArchivedChunks {
  readonly #traces = new Map<string, { ids: Set<string>; since: number }>();
  #count = 0;

  /** The payload to archive, and what to call once it is durable. */
  thin(traceKey: string, given: Uint8Array, isLast: boolean): { payload: Uint8Array; archived(): void } {
    if (Date.now() - (this.#traces.get(traceKey)?.since ?? Date.now()) > REMEMBERED_MS) this.#forget(traceKey);
    const known = this.#traces.get(traceKey)?.ids;
    if (isLast && !known) return { payload: given, archived() {} };
    const { payload, held } = withoutChunks(given, known);
    return { payload, archived: () => this.#add(traceKey, held) };
  }

  #add(traceKey: string, ids: readonly string[]): void {
    if (ids.length === 0) return;
    const trace = this.#traces.get(traceKey) ?? { ids: new Set(), since: Date.now() };
    this.#count -= trace.ids.size;
    for (const id of ids) trace.ids.add(id);
    this.#count += trace.ids.size;
    this.#traces.delete(traceKey);
    this.#traces.set(traceKey, trace);
    for (const oldest of this.#traces.keys()) {
      if (this.#count <= MAX_IDS) break;
      this.#forget(oldest);
    }
  }

  #forget(traceKey: string): void {
    this.#count -= this.#traces.get(traceKey)?.ids.size ?? 0;
    this.#traces.delete(traceKey);
  }
}
