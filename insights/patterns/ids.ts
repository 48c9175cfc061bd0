// Gives each group an id that holds while its members come and go.
import { hash } from 'node:crypto';

/** No key of the store goes into it, so two stores with the same traces have the same ids. */
const idOf = (key: string): string => `p-${hash('sha256', key).slice(0, 10)}`;

/** For each group's key, how many of its members each pattern has had so far. An empty id counts the new ones. */
export type Overlaps = ReadonlyMap<string, ReadonlyMap<string, number>>;

/**
 * A group's key changes when a topic gets a new name, or when two wordings prove to be one error. So a group takes
 * over the id of a pattern from which it has half the members or more. One that people have edited comes first.
 */
export function assignIds(overlaps: Overlaps, edited: ReadonlySet<string>): Map<string, string> {
  const pairs = [...overlaps].flatMap(([key, counts]) =>
    [...counts].flatMap(([id, members]) => (id === '' ? [] : { key, id, members })),
  );
  const sizes = new Map<string, number>();
  for (const { id, members } of pairs) sizes.set(id, (sizes.get(id) ?? 0) + members);
  const owners = new Set(pairs.filter(({ key, id }) => idOf(key) === id).map(({ id }) => id));
  const claims = pairs
    .filter(({ key, id, members }) => (owners.has(id) ? idOf(key) === id : 2 * members >= (sizes.get(id) ?? 0)))
    .map((claim) => ({ ...claim, rank: 2 * Number(edited.has(claim.id)) + Number(owners.has(claim.id)) }))
    .sort((a, b) => b.rank - a.rank || b.members - a.members);

  const ids = new Map<string, string>();
  const taken = new Set<string>();
  function give(key: string, id: string): void {
    if (ids.has(key) || taken.has(id)) return;
    ids.set(key, id);
    taken.add(id);
  }
  for (const { key, id } of claims) give(key, id);
  for (const key of overlaps.keys()) {
    for (let salt = ''; !ids.has(key); salt += '+') give(key, idOf(key + salt));
  }
  return ids;
}
