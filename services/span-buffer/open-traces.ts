import type { AssemblerConfig } from '../../lib/config/pipeline.ts';
import type { SealedPart } from '../../lib/domain/flow.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';

/** Times are in epoch milliseconds. */
interface OpenTrace {
  readonly key: string;
  readonly openedAt: number;
  touchedAt: number;
  /** It closes when it is quiet: its root span or an error has come, or it was closed once before. */
  ready: boolean;
  /** The store has been asked whether it was closed before. */
  lookedUp: boolean;
  bytes: number;
}

const BATCH_TRACES = 6000;
const BATCH_BYTES = 32 * MEGABYTE;

/** The ids and deadlines of the traces whose spans are archived but not yet passed on, oldest first. */
export class OpenTraces {
  readonly #traces = new Map<string, OpenTrace>();
  /** Closed without their root, so probably still running. Closing them at each pause would read them again and again. */
  readonly #running = new Set<string>();
  #bytes = 0;
  readonly #config: AssemblerConfig;
  readonly #maxBytes: number;

  /** While their spans are more than `maxBytes`, traces that are ready do not wait for quiet. */
  constructor(config: AssemblerConfig, maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#config = config;
  }

  get size(): number {
    return this.#traces.size;
  }

  get isCrowded(): boolean {
    return this.size > this.#config.max_open_traces || this.#bytes > this.#maxBytes;
  }

  get oldest(): number | undefined {
    return this.#traces.values().next().value?.openedAt;
  }

  touch(key: string, { ready, bytes }: Pick<OpenTrace, 'ready' | 'bytes'>, now: number): void {
    const trace = this.#traces.get(key) ?? {
      key,
      openedAt: now,
      touchedAt: now,
      ready,
      lookedUp: this.#running.has(key),
      bytes: 0,
    };
    trace.touchedAt = now;
    trace.ready ||= ready;
    trace.bytes += bytes;
    this.#bytes += bytes;
    this.#traces.set(key, trace);
  }

  #isQuiet(trace: OpenTrace, now: number): boolean {
    return now - trace.touchedAt >= this.#config.quiet_seconds * 1000;
  }

  /** Quiet traces without a root. Some are late spans of a trace that has closed, and need not wait for the time-out. */
  unexplained(now: number): OpenTrace[] {
    return [...this.#traces.values()].filter((trace) => !trace.ready && !trace.lookedUp && this.#isQuiet(trace, now));
  }

  /** Removes and gives the next batch that is due. A span that comes meanwhile opens its trace anew. */
  takeDue(now: number): OpenTrace[] {
    const due: OpenTrace[] = [];
    const tooMany = this.size > this.#config.max_open_traces;
    const tooLarge = this.#bytes > this.#maxBytes;
    let bytes = 0;
    for (const trace of this.#traces.values()) {
      const timedOut = now - trace.openedAt >= this.#config.timeout_seconds * 1000;
      if (!tooMany && !timedOut && !(trace.ready && (tooLarge || this.#isQuiet(trace, now)))) continue;
      this.#traces.delete(trace.key);
      due.push(trace);
      if (trace.ready) this.#running.delete(trace.key);
      else this.#running.add(trace.key);
      bytes += trace.bytes;
      if (due.length >= BATCH_TRACES || bytes >= BATCH_BYTES) break;
    }
    this.#bytes -= bytes;
    if (this.#running.size > this.#config.max_open_traces) this.#running.clear();
    return due;
  }

  /** For traces that could not be passed on. */
  putBack(traces: readonly OpenTrace[]): void {
    const all = [...traces, ...this.#traces.values()].sort((a, b) => a.openedAt - b.openedAt);
    this.#traces.clear();
    this.#bytes = 0;
    for (const trace of all) this.touch(trace.key, trace, trace.openedAt);
  }
}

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

  /** Those of these chunks that the archive holds under the trace's key. */
  among(traceKey: string, ids: string): string[] {
    if (Date.now() - (this.#traces.get(traceKey)?.since ?? Date.now()) > REMEMBERED_MS) this.#forget(traceKey);
    const known = this.#traces.get(traceKey)?.ids;
    return known ? ids.split(',').filter((id) => known.has(id)) : [];
  }

  /** Call once the part is durable. A trace that comes whole in one part is not worth remembering. */
  add({ trace_key: traceKey, ready, chunks }: SealedPart): void {
    const ids = chunks === '' || (ready && !this.#traces.has(traceKey)) ? [] : chunks.split(',');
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
