import { STRATA, type Stratum } from '../../lib/domain/trace.ts';
import type { Delivery } from './traffic.ts';

export interface Balance {
  readonly acknowledged: number;
  readonly missing: number;
  readonly inWrongStratum: number;
  /** In a stratum that is kept whole, and yet no candidate. */
  readonly notKept: number;
  /** Rows of traces that were never sent, and second rows of one trace. */
  readonly surplus: number;
}

const QUERY = `SELECT trace_id, stratum,
  inclusion_probability = 1 AND trace_key NOT IN (SELECT trace_key FROM candidates) AS not_kept FROM trace_facts`;

/** What the server has acknowledged, to hold against its store. */
export class Ledger {
  /** Acknowledged requests, by kind. */
  readonly requests = new Map<string, number>();
  readonly #strata = new Map<string, Stratum>();
  #traces = 0;

  get size(): number {
    return this.#strata.size;
  }

  newTraces(count: number): number[] {
    return Array.from({ length: count }, () => this.#traces++);
  }

  acknowledge({ kind, promises }: Delivery): void {
    this.requests.set(kind, (this.requests.get(kind) ?? 0) + 1);
    for (const [id, stratum] of promises) {
      const earlier = this.#strata.get(id) ?? stratum;
      this.#strata.set(id, STRATA.indexOf(earlier) < STRATA.indexOf(stratum) ? earlier : stratum);
    }
  }

  async balance(sql: (query: string) => AsyncIterable<Record<string, unknown>>): Promise<Balance> {
    const unseen = new Map(this.#strata);
    const faults = { inWrongStratum: 0, notKept: 0, surplus: 0 };
    for await (const { trace_id, stratum, not_kept } of sql(QUERY)) {
      const promised = unseen.get(String(trace_id));
      if (!unseen.delete(String(trace_id))) faults.surplus++;
      else if (stratum !== promised) faults.inWrongStratum++;
      else if (not_kept) faults.notKept++;
    }
    return { acknowledged: this.size, missing: unseen.size, ...faults };
  }
}
