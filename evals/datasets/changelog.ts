import type { Case } from '../../lib/domain/case.ts';
import type { Changelog, FrozenVersion } from '../../lib/domain/dataset.ts';
import { canonicalJson, isObject } from '../../lib/domain/json.ts';

/** A case as one side of a comparison has it. A manifest, or an erasure, leaves only the hash. */
export interface Side {
  readonly hash: string;
  readonly case?: Case | undefined;
}

export type Sides = ReadonlyMap<string, Side>;

export type Departure = Omit<Changelog['retired'][number], 'id'>;

export function sidesOf({ members, cases }: FrozenVersion): Sides {
  const byId = new Map(cases.map((one) => [one.id, one]));
  return new Map(members.map(({ id, hash }) => [id, { hash, case: byId.get(id) }]));
}

/** Two levels deep, such as `expected.must_mention`. */
function changedFields(before: unknown, after: unknown, path: readonly string[] = []): string[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  if (path.length === 2 || !isObject(before) || !isObject(after)) return [path.join('.')];
  return Object.keys({ ...before, ...after }).flatMap((key) => changedFields(before[key], after[key], [...path, key]));
}

export function changelogOf(before: Sides, after: Sides, whyGone: (id: string) => Departure): Changelog {
  const ids = (sides: Sides): string[] => [...sides.keys()].sort();
  const changed = ids(after).flatMap((id) => {
    const [old, now] = [before.get(id), after.get(id)];
    if (!old || old.hash === now?.hash) return [];
    return { id, fields: old.case && now?.case ? changedFields(old.case, now.case) : [] };
  });
  return {
    added: ids(after).filter((id) => !before.has(id)),
    changed,
    retired: ids(before)
      .filter((id) => !after.has(id))
      .map((id) => ({ id, ...whyGone(id) })),
  };
}
