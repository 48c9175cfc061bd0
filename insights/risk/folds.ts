import { groupBy } from '../../lib/domain/collections.ts';

export interface Grouped {
  readonly failed: boolean;
  /** Two examples that share any of these, such as a cluster or a session, would give each other's answer away. */
  readonly ties: readonly string[];
}

/** The places of the examples, in groups that no tie crosses. */
export function tiedGroups(examples: readonly Grouped[]): number[][] {
  const parents = examples.map((_, place) => place);
  function rootOf(place: number): number {
    let root = place;
    while (parents[root] !== root) root = parents[root] as number;
    parents[place] = root;
    return root;
  }
  const holders = new Map<string, number>();
  for (const [place, { ties }] of examples.entries()) {
    for (const tie of ties) {
      parents[rootOf(place)] = rootOf(holders.get(tie) ?? place);
      holders.set(tie, place);
    }
  }
  return [...groupBy(examples.keys(), rootOf).values()];
}

const FOLDS = 10;

/** The groups are dealt out in order of how often they fail, so that each fold has its share of failures. */
export function foldsOf(examples: readonly Grouped[]): number[][] {
  const failureRate = (group: number[]): number =>
    group.filter((place) => examples[place]?.failed).length / group.length;
  const groups = tiedGroups(examples).sort((a, b) => failureRate(a) - failureRate(b) || b.length - a.length);
  const length = Math.min(FOLDS, groups.length);
  return Array.from({ length }, (_, fold) => groups.filter((_, i) => i % length === fold).flat());
}

export const LEAST_GROUPS = 5;

/** Whether failures and successes each stand in enough groups for a cross-validation. */
export function isSpread(examples: readonly Grouped[]): boolean {
  const groups = tiedGroups(examples);
  return [true, false].every(
    (failed) => groups.filter((group) => group.some((i) => examples[i]?.failed === failed)).length >= LEAST_GROUPS,
  );
}
