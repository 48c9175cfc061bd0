import type { PrivacyHit } from '../domain/flow.ts';
import { type Field, fieldName } from './fields.ts';

/** Further fields of one trace are counted under their label. */
const MAX_NAMED_FIELDS = 200;

/** Counts what one pass replaced. */
export class Tally {
  readonly identities = new Set<string>();
  readonly personalKeys = new Set<string>();
  readonly #hits = new Map<Field, Map<string, number>>();

  hit(field: Field, category: string): void {
    const counts = this.#hits.get(field) ?? new Map<string, number>();
    this.#hits.set(field, counts.set(category, (counts.get(category) ?? 0) + 1));
  }

  byName(scannedFields: ReadonlyMap<Field, { count: number }>): {
    hits: PrivacyHit[];
    scanned: Record<string, number>;
  } {
    const scanned: Record<string, number> = {};
    let named = 0;
    for (const [field, { count }] of scannedFields) {
      const name = named++ < MAX_NAMED_FIELDS ? this.#nameOf(field) : field.label;
      scanned[name] = (scanned[name] ?? 0) + count;
    }
    const hits: PrivacyHit[] = [];
    for (const [field, counts] of this.#hits) {
      const name = this.#nameOf(field);
      for (const [category, count] of counts)
        hits.push({ field: name in scanned ? name : field.label, category, count });
    }
    return { hits: sumHits(hits), scanned };
  }

  #nameOf(field: Field): string {
    const isPersonal = (key: string): boolean => this.personalKeys.has(key);
    return this.personalKeys.size > 0 && field.keys.some(isPersonal)
      ? fieldName(field.label, field.keys, isPersonal)
      : field.name;
  }
}

export function sumHits(hits: readonly PrivacyHit[]): PrivacyHit[] {
  const sums = new Map<string, PrivacyHit>();
  for (const hit of hits) {
    const key = `${hit.field} ${hit.category}`;
    sums.set(key, { ...hit, count: hit.count + (sums.get(key)?.count ?? 0) });
  }
  return [...sums.values()];
}
